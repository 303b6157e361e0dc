!chain
- !include [config.yaml, deployment.yaml, service.yaml, gateway.yaml, route.yaml, probe.yaml]
- !k8s.containers
  securityContext:
    runAsNonRoot: true
    allowPrivilegeEscalation: false
    readOnlyRootFilesystem: true
- !k8s.patch
  kind: Deployment
  metadata: {name: shop}
  spec:
    template:
      spec:
        containers:
          - name: cache
            securityContext: {readOnlyRootFilesystem: false}
