kind: Deployment
metadata:
  name: shop
spec:
  replicas: 5
  template:
    spec:
      containers:
        - name: shop
          env:
            - {name: LOG_LEVEL, value: warn}
          resources:
            limits: {memory: 512Mi}
