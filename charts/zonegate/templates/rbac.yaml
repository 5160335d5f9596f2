{{- /* Takes a list: the root context, a name, a namespace ("" for the whole cluster) and rules. */}}
{{- define "zonegate.role" }}
{{- $root := index . 0 }}{{ $name := index . 1 }}{{ $namespace := index . 2 }}
{{- $kind := empty $namespace | ternary "ClusterRole" "Role" }}
{{- $metadata := dict "name" $name "labels" (include "zonegate.labels" (list $root "operator") | fromYaml) }}
{{- if $namespace }}{{ $_ := set $metadata "namespace" $namespace }}{{ end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata: {{- toYaml $metadata | nindent 2 }}
rules: {{- toYaml (index . 3) | nindent 0 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata: {{- toYaml $metadata | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ $name }}}
subjects:
- {kind: ServiceAccount, name: {{ include "zonegate.name" $root }}, namespace: {{ quote $root.Release.Namespace }}}
{{- end }}

{{- $name := include "zonegate.name" . }}
{{- $namespaced := list }}{{ $nodes := list }}{{ $leader := list }}
{{- range .Files.Get "generated/role.yaml" | splitList "---\n" | compact }}
{{- $role := fromYaml . }}
{{- range $role.rules }}
{{- if eq $role.kind "Role" }}{{ $leader = append $leader . }}
{{- else if has "nodes" .resources }}{{ $nodes = append $nodes . }}
{{- else }}{{ $namespaced = append $namespaced . }}{{ end }}
{{- end }}
{{- end }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "zonegate.labels" (list . "operator") | nindent 4 }}
{{- include "zonegate.role" (list . (print $name "-leader") .Release.Namespace $leader) }}
{{- /* Beyond its own namespace a role carries that namespace's name, so that two releases do not collide. */}}
{{- $wide := printf "%s-%s" $name .Release.Namespace }}
{{- range .Values.watchNamespaces }}
{{- include "zonegate.role" (list $ $wide . $namespaced) }}
{{- else }}
{{- include "zonegate.role" (list $ $wide "" (concat $namespaced $nodes)) }}
{{- end }}
{{- if and .Values.watchNamespaces .Values.rbac.readNodes }}
{{- include "zonegate.role" (list . $wide "" $nodes) }}
{{- end }}
