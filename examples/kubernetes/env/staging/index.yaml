!chain
- !include [../../base]
- !k8s.namespace shop-staging
- !k8s.labels {env: staging}
- !k8s.images {registry.example.com/shop: "registry.example.com/shop:1.5.0-rc.1"}
- !k8s.patch
  target: HTTPRoute/shop
  patch:
    - {op: replace, path: /spec/hostnames/0, value: staging.example.com}
