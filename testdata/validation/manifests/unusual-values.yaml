# any text in a metric's selector
{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: a}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 2, metrics: [{type: External, external: {metric: {name: "a|b", selector: {matchLabels: {"a|b": c/d}}}, target: {type: Value, value: 1}}}]}}
---
# one port twice in a template on the host's network
{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: a}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {hostNetwork: true, containers: [{name: a, image: " ", ports: [{containerPort: 80}, {containerPort: 80}]}]}}}}
---
# one variable twice, with an odd name
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, env: [{name: "1 a.b", value: a}, {name: "1 a.b", value: "", valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]}]}}
---
# nulls and zeros that count as unset
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, ports: [{containerPort: 80, hostPort: 0, name: ""}], resources: {limits: {cpu: null}}, livenessProbe: null, volumeMounts: [{name: a, mountPath: a, subPath: ""}]}], volumes: [{name: a, emptyDir: null, secret: {secretName: a}}], nodeSelector: {a: null}, nodeName: "", tolerations: [], affinity: {}, imagePullSecrets: [{name: ""}]}}
---
# a request that rounds to its limit
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, resources: {requests: {cpu: 1000m, memory: 1e3}, limits: {cpu: 999999u, memory: 1k}}}]}}
---
# a divisor that is spelt in another way
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1024Ki}}}, {name: B, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: "0"}}}]}]}}
---
# a resource of Kubernetes with a domain
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, resources: {requests: {kubernetes.io/batch-cpu: 0.5}}}]}}
---
# an init container on a container's host port
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, ports: [{name: a, containerPort: 80, hostPort: 80}]}], initContainers: [{name: b, image: a, ports: [{name: a, containerPort: 80, hostPort: 80}]}]}}
---
# a negative grace, and any topology key
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a}], terminationGracePeriodSeconds: -1, topologySpreadConstraints: [{maxSkew: 1, topologyKey: "a b", whenUnsatisfiable: ScheduleAnyway}]}}
---
# a token on the path of another file
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a}], serviceAccountName: a, volumes: [{name: a, projected: {sources: [{}, {configMap: {name: A_b}}]}}, {name: b, configMap: {name: A_b, items: [{key: "a b", path: a}, {key: b, path: a}]}}]}}
---
# a volume that a claim template replaces
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: a}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}], volumes: [{name: a, emptyDir: {}}]}}, volumeClaimTemplates: [{metadata: {name: a, labels: {a: "b c"}}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}]}}
---
# any labels on a CronJob's template of Jobs
{apiVersion: batch/v1, kind: CronJob, metadata: {name: a}, spec: {schedule: "@every 1h", jobTemplate: {metadata: {name: A_b, labels: {a: "b c"}}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}}}
---
# a surge above the whole
{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {strategy: {rollingUpdate: {maxSurge: 200%}}, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
---
# a rolling update with OnDelete
{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: a}, spec: {updateStrategy: {type: OnDelete, rollingUpdate: {maxSurge: 1}}, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
---
# an indexed Job with no counts
{apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {completionMode: Indexed, template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}
---
# an empty selector for a Job
{apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {selector: {}, template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}
---
# a Service that starts with a digit
{apiVersion: v1, kind: Service, metadata: {name: 1a}, spec: {ports: [{port: 80}]}}
---
# an empty target port, and settings for no affinity
{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {sessionAffinityConfig: {clientIP: {timeoutSeconds: 0}}, ports: [{port: 80, targetPort: "", nodePort: 0}]}}
---
# a traffic policy with an external address
{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {externalTrafficPolicy: Local, externalIPs: [192.0.2.1], ports: [{port: 80}]}}
---
# a headless Service that says so only in clusterIP
{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {clusterIP: None}}
---
# an empty rule, and TLS without a Secret
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: a}, spec: {tls: [{}], rules: [{}]}}
---
# a NetworkPolicy without a spec
{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: a}}
---
# a budget with any name and no spec
{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: A_b}}
---
# a LimitRange without a name
{apiVersion: v1, kind: LimitRange, metadata: {}}
---
# a quota of counts and classes
{apiVersion: v1, kind: ResourceQuota, metadata: {name: a}, spec: {hard: {count/jobs.batch: 1, requests.nvidia.com/gpu: 1, hugepages-2Mi: 2Mi, a.storageclass.storage.k8s.io/requests.storage: 1Gi}}}
---
# any namespace on a cluster-scoped object
{apiVersion: v1, kind: Namespace, metadata: {name: a, namespace: A_b}}
---
# any finalizer on a custom resource
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a, finalizers: [keep]}, spec: {}}
---
# any namespace for a subject
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: a}, roleRef: {kind: Role, name: a, apiGroup: ""}, subjects: [{kind: ServiceAccount, name: a, namespace: $(NS)}]}
