!chain
- !helm.template
  chart: chart
  release: mail
  values: {replicas: 2}
- !k8s.patch
  kind: Deployment
  metadata: {name: mail-relay}
  spec:
    template:
      spec:
        nodeSelector: {pool: egress} # the chart has no value for this
