# a Service
apiVersion: v1
kind: Service
metadata: {name: a}
spec:
  type: NodePort
  sessionAffinity: None
  externalTrafficPolicy: Local
  internalTrafficPolicy: Local
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{name: a, port: 53, protocol: UDP, targetPort: dns}, {name: b, port: 53, targetPort: 53}]
---
# Endpoints
{apiVersion: v1, kind: Endpoints, metadata: {name: a}, subsets: [{addresses: [{ip: 10.1.0.1}], ports: [{port: 80}]}]}
---
# an EndpointSlice
{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: a}, addressType: IPv4, endpoints: [{addresses: [10.1.0.1], hints: {forZones: [{name: a}], forNodes: [{name: a}]}}]}
---
# an Ingress
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: a}
spec:
  defaultBackend: {resource: {apiGroup: example.com, kind: Bucket, name: a}}
  rules: [{http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: a, port: {number: 80}}}}]}}]
---
# an IngressClass
{apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: a}, spec: {controller: example.com/a, parameters: {kind: A, name: a}}}
---
# a NetworkPolicy
{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: a}, spec: {podSelector: {}, policyTypes: [Ingress], ingress: [{from: [{ipBlock: {cidr: 10.0.0.0/8}}]}]}}
---
# a ConfigMap with a null value and text that looks like other types
{apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {a: no}}, data: {a: null, b: on, c: 2024-01-15, 80: "80"}, binaryData: {d: YQ==}}
---
# a Secret with wrapped base64
{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {a: "YWJj\nZGVm\n", b: ""}, stringData: {c: d}}
---
# a Namespace with a status
{apiVersion: v1, kind: Namespace, metadata: {name: a}, status: {phase: Active}}
---
# a Node
{apiVersion: v1, kind: Node, metadata: {name: a}, spec: {taints: [{key: a, effect: NoSchedule}]}}
---
# a LimitRange
{apiVersion: v1, kind: LimitRange, metadata: {name: a}, spec: {limits: [{type: Container, max: {cpu: 1}}]}}
---
# a ResourceQuota
apiVersion: v1
kind: ResourceQuota
metadata: {name: a}
spec: {hard: {pods: 10}, scopes: [NotTerminating], scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: Exists}]}}
---
# a PersistentVolume
apiVersion: v1
kind: PersistentVolume
metadata: {name: a}
spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], volumeMode: Block, persistentVolumeReclaimPolicy: Retain, csi: {driver: a, volumeHandle: a}}
---
# an iSCSI PersistentVolume
apiVersion: v1
kind: PersistentVolume
metadata: {name: a}
spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], iscsi: {targetPortal: a, iqn: "iqn.2001-04.com.example:a", lun: 1}}
---
# a claim with a source
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: a}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, dataSourceRef: {kind: PersistentVolumeClaim, name: b}}
---
# an Event
{apiVersion: v1, kind: Event, metadata: {name: a}, involvedObject: {namespace: default}}
---
# a Role
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: a}, rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]}
---
# a RoleBinding
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: a}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: a}
subjects: [{kind: ServiceAccount, name: a}]
---
# a PriorityClass
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: a}, value: 1, preemptionPolicy: Never}
---
# a RuntimeClass
{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: a}, handler: a}
---
# a StorageClass
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: a}
provisioner: example.com/a
reclaimPolicy: Retain
volumeBindingMode: Immediate
allowedTopologies: [{matchLabelExpressions: [{key: a, values: [b]}]}]
---
# a CSIDriver
{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: a}, spec: {tokenRequests: [{audience: a}]}}
---
# a CSINode
{apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: a}, spec: {drivers: [{name: a, nodeID: a}]}}
---
# a webhook
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: a}
webhooks:
  - name: a.example.com
    sideEffects: None
    failurePolicy: Ignore
    matchPolicy: Exact
    reinvocationPolicy: Never
    admissionReviewVersions: [v1]
    clientConfig: {caBundle: Cg==, service: {namespace: a, name: a}}
    matchConditions: [{name: a, expression: "true"}]
    rules: [{operations: [CREATE], apiGroups: [example.com], apiVersions: [v1], resources: [as], scope: "*"}]
---
# an admission policy
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: a}
spec:
  matchConstraints: {resourceRules: [{operations: [CREATE], apiGroups: [example.com], apiVersions: [v1], resources: [as]}]}
  variables: [{name: a, expression: "1"}]
  validations: [{expression: "true"}]
  auditAnnotations: [{key: a, valueExpression: "'a'"}]
---
# its binding
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: a}
spec: {policyName: a, validationActions: [Deny], paramRef: {name: a, parameterNotFoundAction: Deny}}
---
# an APIService
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.a.example.com}
spec: {group: a.example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 100}
---
# a FlowSchema
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {name: a}
spec:
  priorityLevelConfiguration: {name: a}
  distinguisherMethod: {type: ByUser}
  rules:
    - subjects: [{kind: ServiceAccount, serviceAccount: {namespace: a, name: a}}, {kind: Group, group: {name: a}}]
      resourceRules: [{verbs: [get], apiGroups: [""], resources: [pods], clusterScope: true}]
      nonResourceRules: [{verbs: [get], nonResourceURLs: [/a]}]
---
# a priority level
{apiVersion: flowcontrol.apiserver.k8s.io/v1, kind: PriorityLevelConfiguration, metadata: {name: a}, spec: {type: Limited, limited: {limitResponse: {type: Reject}}}}
---
# a DeviceClass
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: a}
spec: {selectors: [{cel: {expression: "true"}}], config: [{opaque: {driver: a.example.com, parameters: {any: thing}}}]}
---
# a ResourceClaim
{apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: a}, spec: {devices: {requests: [{name: a, exactly: {deviceClassName: a}}]}}}
---
# a ResourceClaimTemplate
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: a}, spec: {spec: {}}}
---
# a ResourceSlice
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: a}
spec:
  driver: a.example.com
  allNodes: true
  sharedCounters: [{name: a, counters: {a: {value: 1}}}]
  pool: {name: a, generation: 1, resourceSliceCount: 1}
  devices: [{name: a, capacity: {memory: {value: 1Gi}}, taints: [{key: a, effect: NoSchedule}]}]
---
# a CRD with two versions and a webhook
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: as.example.com}
spec:
  group: example.com
  names: {kind: A, plural: as}
  scope: Cluster
  conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {namespace: a, name: a}}}}
  versions:
    - {name: v1, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}
    - name: v2
      served: true
      storage: true
      additionalPrinterColumns: [{name: a, type: string, jsonPath: .a}]
      selectableFields: [{jsonPath: .a}]
      subresources: {status: {}, scale: {specReplicasPath: .spec.a, statusReplicasPath: .status.a}}
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-validations: [{rule: "true", reason: FieldValueInvalid}]
          properties: {a: {type: string, default: b, enum: [b]}, b: {type: array, items: {type: number, maximum: 1}}}
status: {acceptedNames: {kind: "", plural: ""}, conditions: [], storedVersions: null}
---
# a CRD with an unknown keyword under items, where the server is not strict
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: as.example.com}
spec: {group: example.com, names: {kind: A, plural: as}, scope: Cluster, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {a: {type: array, items: {type: string, readOnly: true}}}}}}]}
---
# a VolumeAttachment
{apiVersion: storage.k8s.io/v1, kind: VolumeAttachment, metadata: {name: a}, spec: {attacher: a, nodeName: a, source: {persistentVolumeName: a}}}
---
# a CSIStorageCapacity
{apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, metadata: {name: a}, storageClassName: a}
---
# a VolumeAttributesClass
{apiVersion: storage.k8s.io/v1, kind: VolumeAttributesClass, metadata: {name: a}, driverName: a, parameters: {a: b}}
---
# an IPAddress
{apiVersion: networking.k8s.io/v1, kind: IPAddress, metadata: {name: 10.1.0.1}, spec: {parentRef: {resource: services, name: a}}}
---
# a LeaseCandidate
{apiVersion: coordination.k8s.io/v1beta1, kind: LeaseCandidate, metadata: {name: a}, spec: {leaseName: a, binaryVersion: 1.0.0, emulationVersion: 1.0.0, strategy: OldestEmulationVersion}}
---
# a DeviceTaintRule
{apiVersion: resource.k8s.io/v1alpha3, kind: DeviceTaintRule, metadata: {name: a}, spec: {taint: {key: a, effect: NoSchedule}}}
---
# a StorageVersion
{apiVersion: internal.apiserver.k8s.io/v1alpha1, kind: StorageVersion, metadata: {name: example.com.widgets}, spec: {}, status: {}}
---
# an Event of the newer group
apiVersion: events.k8s.io/v1
kind: Event
metadata: {name: a}
eventTime: 2024-01-15T10:00:00.000000Z
series: {count: 2, lastObservedTime: 2024-01-15T10:00:00.000000Z}
type: Normal
action: a
reason: a
reportingController: example.com/a
reportingInstance: a
