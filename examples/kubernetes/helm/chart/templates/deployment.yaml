apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-relay
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {app: relay}
  template:
    metadata:
      labels: {app: relay}
    spec:
      containers:
        - name: relay
          image: {{ .Values.image }}
