apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: public
spec:
  gatewayClassName: standard
  listeners:
    - {name: http, protocol: HTTP, port: 80}
