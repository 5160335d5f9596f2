{{- /* Templates, because Helm never upgrades what is in crds/. Kept, because deleting a CRD deletes every ingress. */}}
{{- if .Values.crds.install }}
{{- range $path, $_ := .Files.Glob "generated/zonegate.io_*.yaml" }}
{{- $crd := $.Files.Get $path | fromYaml }}
{{- $_ := set $crd.metadata.annotations "helm.sh/resource-policy" "keep" }}
---
{{ toYaml $crd }}
{{- end }}
{{- end }}
