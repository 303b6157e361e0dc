{{- range .Values.apps }}
{{- $config := printf "port=%v\nlog.level=%s\n" .port .logLevel }}
{{- $configName := printf "%s-%s" .name (sha256sum $config | trunc 10) }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $configName }}
  namespace: {{ .team }}
  labels:
    {{- include "labels" . | nindent 4 }}
data:
  app.properties: {{ quote $config }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .name }}
  namespace: {{ .team }}
  labels:
    {{- include "labels" . | nindent 4 }}
spec:
  replicas: {{ .replicas }}
  selector:
    matchLabels:
      {{- include "labels" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "labels" . | nindent 8 }}
    spec:
      containers:
        - name: app
          image: {{ .team }}/{{ .name }}:{{ .version }}
          ports:
            - containerPort: {{ .port }}
          env:
            {{- range $key, $value := .env }}
            - name: {{ $key }}
              value: {{ quote $value }}
            {{- end }}
          volumeMounts:
            - name: config
              mountPath: /etc/app
      volumes:
        - name: config
          configMap:
            name: {{ $configName }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ .name }}
  namespace: {{ .team }}
  labels:
    {{- include "labels" . | nindent 4 }}
spec:
  type: {{ if .public }}LoadBalancer{{ else }}ClusterIP{{ end }}
  selector:
    {{- include "labels" . | nindent 4 }}
  ports:
    - port: 80
      targetPort: {{ .port }}
{{- end }}
