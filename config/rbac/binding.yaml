apiVersion: v1
kind: ServiceAccount
metadata: {name: zonegate, namespace: zonegate-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: zonegate}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: zonegate}
subjects:
- {kind: ServiceAccount, name: zonegate, namespace: zonegate-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: zonegate, namespace: zonegate-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: zonegate}
subjects:
- {kind: ServiceAccount, name: zonegate, namespace: zonegate-system}
