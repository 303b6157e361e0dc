# a pod without a header's value, a preference, a sysctl's value, seconds, a lun or a secretRef
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  containers: [{name: a, image: a, livenessProbe: {httpGet: {port: 80, httpHeaders: [{name: A}]}}, lifecycle: {preStop: {sleep: {}}}}]
  affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1}]}}
  securityContext: {sysctls: [{name: net.ipv4.tcp_syncookies}]}
  volumes: [{name: a, iscsi: {targetPortal: a, iqn: "iqn.2001-04.com.example:a"}}, {name: b, scaleIO: {gateway: a, system: a, volumeName: a}}]
---
# a volume without a lun
{apiVersion: v1, kind: PersistentVolume, metadata: {name: a}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], iscsi: {targetPortal: a, iqn: "iqn.2001-04.com.example:a"}}}
---
# a volume without a secretRef
{apiVersion: v1, kind: PersistentVolume, metadata: {name: a}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], scaleIO: {gateway: a, system: a, volumeName: a}}}
---
# a StatefulSet without a serviceName
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: a}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
---
# a ControllerRevision without a revision
{apiVersion: apps/v1, kind: ControllerRevision, metadata: {name: a}, data: {}}
---
# a failure policy without rules
{apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {podFailurePolicy: {}, template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}
---
# a pod condition without a status
{apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: A}]}]}, template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}
---
# a LimitRange without limits
{apiVersion: v1, kind: LimitRange, metadata: {name: a}, spec: {}}
---
# an Event without an object
{apiVersion: v1, kind: Event, metadata: {name: a}}
---
# an EndpointSlice without endpoints
{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: a}, addressType: IPv4}
---
# a zone without a name
{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: a}, addressType: IPv4, endpoints: [{addresses: [10.1.0.1], hints: {forZones: [{}]}}]}
---
# a NetworkPolicy without a podSelector
{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: a}, spec: {}}
---
# a roleRef without an apiGroup
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: a}, roleRef: {kind: Role, name: a}}
---
# a PriorityClass without a value
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: a}}
---
# a CSIDriver without a spec
{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: a}}
---
# a token request without an audience
{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: a}, spec: {tokenRequests: [{}]}}
---
# a CSINode without a spec
{apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: a}}
---
# a CSINode without drivers
{apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: a}, spec: {}}
---
# a DeviceClass without a spec
{apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: a}}
---
# a ResourceClaim without a spec
{apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: a}}
---
# a claim template without a spec
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: a}}
---
# a claim template without a claim's spec
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: a}, spec: {}}
---
# a ResourceSlice without a generation or values
{apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: a}, spec: {driver: a.example.com, allNodes: true, pool: {name: a, resourceSliceCount: 1}, sharedCounters: [{name: a, counters: {a: {}}}], devices: [{name: a, capacity: {a: {}}}]}}
---
# a StorageVersion without a spec or a status
{apiVersion: internal.apiserver.k8s.io/v1alpha1, kind: StorageVersion, metadata: {name: example.com.widgets}}
---
# a version of a CRD without served or storage
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: as.example.com}
spec:
  group: example.com
  names: {kind: A, plural: as}
  scope: Cluster
  versions:
    - {name: v1, schema: {openAPIV3Schema: {type: object}}}
    - {name: v2, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
