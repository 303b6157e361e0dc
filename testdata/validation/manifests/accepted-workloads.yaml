# a pod with every kind of probe, hook and variable
apiVersion: v1
kind: Pod
metadata:
  name: a
  creationTimestamp: null
  ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: a, uid: a}]
spec:
  os: {name: linux}
  restartPolicy: Never
  dnsPolicy: Default
  hostAliases: [{ip: 10.0.0.1, hostnames: [a]}]
  readinessGates: [{conditionType: example.com/ready}]
  schedulingGates: [{name: a}]
  resourceClaims: [{name: gpu, resourceClaimName: gpu}]
  tolerations: [{key: a, operator: Exists, effect: NoSchedule}]
  securityContext:
    sysctls: [{name: net.ipv4.tcp_syncookies, value: "1"}]
    seccompProfile: {type: RuntimeDefault}
    appArmorProfile: {type: RuntimeDefault}
    fsGroupChangePolicy: Always
    supplementalGroupsPolicy: Merge
  containers:
    - name: a
      image: a
      imagePullPolicy: Always
      terminationMessagePolicy: File
      ports: [{containerPort: 53, protocol: UDP}, {containerPort: 53}]
      resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]
      restartPolicy: Never
      restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [1]}}]
      resources: {limits: {cpu: 0.5, memory: 1e9}, requests: {cpu: 100m, memory: 1.5Mi}, claims: [{name: gpu}]}
      livenessProbe: {httpGet: {port: http, scheme: HTTP, httpHeaders: [{name: A, value: b}]}}
      readinessProbe: {tcpSocket: {port: 80}}
      startupProbe: {grpc: {port: 80}}
      lifecycle: {preStop: {sleep: {seconds: 5}}, stopSignal: SIGTERM}
      securityContext: {procMount: Default}
      env:
        - {name: A, value: null}
        - {name: B, valueFrom: {configMapKeyRef: {name: a, key: a}}}
        - {name: C, valueFrom: {secretKeyRef: {name: a, key: a}}}
        - {name: D, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
        - {name: E, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}
---
# a pod with scheduling rules
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  containers: [{name: a, image: a}]
  topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, nodeAffinityPolicy: Honor}]
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Exists}]}]}
      preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {}}]
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
        - {weight: 1, podAffinityTerm: {topologyKey: zone, labelSelector: {matchExpressions: [{key: a, operator: Exists}]}}}
---
# a pod with volumes
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  serviceAccountName: a
  containers:
    - {name: a, image: a, volumeMounts: [{name: a, mountPath: /a, mountPropagation: None}], volumeDevices: [{name: c, devicePath: /c}]}
  volumes:
    - {name: a, configMap: {name: a, defaultMode: 0644, items: [{key: a, path: a}]}}
    - {name: b, hostPath: {path: /b, type: Directory}}
    - {name: c, persistentVolumeClaim: {claimName: c}}
    - {name: d, downwardAPI: {items: [{path: a, fieldRef: {fieldPath: metadata.name}}]}}
    - {name: e, projected: {sources: [{serviceAccountToken: {path: a}}, {clusterTrustBundle: {name: a, path: b}}]}}
    - {name: f, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}
    - {name: g, nfs: {server: a, path: /a}}
    - {name: h, csi: {driver: a}}
    - {name: i, iscsi: {targetPortal: a, iqn: "iqn.2001-04.com.example:a", lun: 1}}
    - {name: j, azureDisk: {diskName: a, diskURI: /subscriptions/a, kind: Managed, cachingMode: None}}
    - {name: k, azureFile: {secretName: a, shareName: a}}
    - {name: l, awsElasticBlockStore: {volumeID: a}}
    - {name: m, gcePersistentDisk: {pdName: a}}
    - {name: o, scaleIO: {gateway: a, system: a, volumeName: a, secretRef: {name: a}}}
    - {name: p, rbd: {monitors: [a], image: a}}
    - {name: q, cephfs: {monitors: [a]}}
---
# a Deployment with a whole float, an empty enum and an exported status
apiVersion: apps/v1
kind: Deployment
metadata: {name: a, annotations: null}
spec:
  replicas: 2.0
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 1}}
  selector: {matchLabels: {a: b}}
  template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a, imagePullPolicy: "", args: null}]}}
status: {conditions: [{type: Available}]}
---
# a StatefulSet
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: a}
spec:
  serviceName: a
  podManagementPolicy: Parallel
  selector: {matchLabels: {a: b}}
  template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}
  volumeClaimTemplates:
    - metadata: {name: a}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
      status: {phase: Pending}
---
# a ControllerRevision
{apiVersion: apps/v1, kind: ControllerRevision, metadata: {name: a}, revision: 1, data: {any: thing}}
---
# a CronJob with policies
apiVersion: batch/v1
kind: CronJob
metadata: {name: a}
spec:
  schedule: "@daily"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      completionMode: Indexed
      completions: 2
      parallelism: 1
      podReplacementPolicy: Failed
      successPolicy: {rules: [{succeededCount: 1}]}
      template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}
      podFailurePolicy:
        rules:
          - {action: FailJob, onExitCodes: {operator: In, values: [1]}}
          - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}
---
# an autoscaler with every kind of metric
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: a}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}
  maxReplicas: 3
  behavior: {scaleDown: {policies: [{type: Pods, value: 1, periodSeconds: 60}]}}
  metrics:
    - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}
    - {type: ContainerResource, containerResource: {name: cpu, container: a, target: {type: AverageValue, averageValue: 1}}}
    - {type: Pods, pods: {metric: {name: a}, target: {type: AverageValue, averageValue: 1k}}}
    - {type: External, external: {metric: {name: a}, target: {type: Value, value: 1}}}
    - {type: Object, object: {describedObject: {apiVersion: v1, kind: Service, name: a}, metric: {name: a}, target: {type: Value, value: 1}}}
---
# a disruption budget
{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: a}, spec: {minAvailable: 50%, unhealthyPodEvictionPolicy: AlwaysAllow}}
