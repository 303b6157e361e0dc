{{- define "labels" -}}
app: {{ .name }}
team: {{ .team }}
{{- end }}
