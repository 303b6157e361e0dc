apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  replicas: 1
  selector:
    matchLabels: &labels
      app: shop
  template:
    metadata:
      labels: *labels
    spec:
      containers:
        - name: shop
          image: registry.example.com/shop:1.4.0
          ports:
            - {name: http, containerPort: 8080}
          env:
            - {name: LOG_LEVEL, value: info}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
          volumeMounts:
            - {name: config, mountPath: /etc/shop}
        - name: cache
          image: registry.example.com/cache:7.2
      volumes:
        - name: config
          configMap:
            name: !ref config.yaml#metadata.name
