{{- $name := .Values.name | default .Release.Name }}
{{- $metadata := dict "namespace" .Release.Namespace "labels" .Values.labels "annotations" .Values.annotations }}
{{- $_ := required "spec.listenersConfig: give at least one listener" .Values.spec.listenersConfig }}
apiVersion: zonegate.io/v1alpha1
kind: KafkaCluster
metadata: {{- merge (dict "name" $name) $metadata | toYaml | nindent 2 }}
spec: {{- toYaml .Values.spec | nindent 2 }}
{{- range $policy, $spec := .Values.dnsPolicies }}
---
apiVersion: zonegate.io/v1alpha1
kind: DNSPolicy
metadata: {{- merge (dict "name" $policy) $metadata | toYaml | nindent 2 }}
spec: {{- merge (dict "targetRef" (dict "kind" "KafkaCluster" "name" $name)) $spec | toYaml | nindent 2 }}
{{- end }}
