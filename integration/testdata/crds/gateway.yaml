# Just enough of the Gateway API for the server to know the kinds that the examples use.
!for
- names: [{kind: Gateway, plural: gateways}, {kind: HTTPRoute, plural: httproutes}]
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata:
    name: !fmt (*names.plural).gateway.networking.k8s.io
    annotations: {api-approved.kubernetes.io: "unapproved, for a test"}
  spec:
    group: gateway.networking.k8s.io
    names: *names
    scope: Namespaced
    versions:
      - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
