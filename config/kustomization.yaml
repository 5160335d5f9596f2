# kubectl apply --server-side -k config
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- crd/zonegate.io_dnspolicies.yaml
- crd/zonegate.io_kafkaclusters.yaml
- operator/operator.yaml
- rbac/role.yaml
- rbac/binding.yaml
