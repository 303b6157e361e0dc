apiVersion: platform.example.com/v1
kind: Probe
metadata:
  name: shop
spec:
  service: !ref service.yaml#metadata.name
  configMap: !ref config.yaml#metadata.name
