apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: shop
spec:
  parentRefs:
    - name: !ref gateway.yaml#metadata.name
  hostnames: [shop.example.com]
  rules:
    - backendRefs:
        - name: !ref service.yaml#metadata.name
          port: !ref service.yaml#spec.ports.0.port
