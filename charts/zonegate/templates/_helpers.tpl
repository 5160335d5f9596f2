{{- define "zonegate.name" -}}
{{- contains "zonegate" .Release.Name | ternary .Release.Name (printf "%s-zonegate" .Release.Name) | trunc 50 | trimSuffix "-" -}}
{{- end }}

{{/* Each takes a list: the root context and a component. */}}
{{- define "zonegate.selector" -}}
app.kubernetes.io/name: zonegate
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "zonegate.labels" -}}
{{ include "zonegate.selector" . }}
app.kubernetes.io/version: {{ (first .).Chart.AppVersion | replace "+" "_" | quote }}
{{- end }}

{{- define "zonegate.spread" -}}
- topologyKey: topology.kubernetes.io/zone
  maxSkew: 1
  whenUnsatisfiable: ScheduleAnyway
  matchLabelKeys: [pod-template-hash]
  labelSelector:
    matchLabels: {{- include "zonegate.selector" . | nindent 6 }}
{{- end }}

{{- define "zonegate.pod" -}}
enableServiceLinks: false
{{- range $key := list "imagePullSecrets" "nodeSelector" "tolerations" "priorityClassName" }}
{{- with get $.Values $key }}
{{ $key }}: {{ toJson . }}
{{- end }}
{{- end }}
{{- with .Values.podSecurityContext }}
securityContext: {{ toJson . }}
{{- end }}
{{- end }}

{{- define "zonegate.restricted" -}}
runAsNonRoot: true
allowPrivilegeEscalation: false
readOnlyRootFilesystem: true
capabilities: {drop: [ALL]}
seccompProfile: {type: RuntimeDefault}
{{- end }}
