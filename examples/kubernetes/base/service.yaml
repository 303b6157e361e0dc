apiVersion: v1
kind: Service
metadata:
  name: shop
spec:
  selector: !ref deployment.yaml#spec.selector.matchLabels
  ports:
    - {name: http, port: 80, targetPort: http}
