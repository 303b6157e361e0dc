!chain
- !include [../../base, budget.yaml]
- !k8s.namespace shop-production
- !k8s.labels {env: production}
- !k8s.patch [!include patches/*.yaml]
