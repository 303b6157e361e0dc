# a removed version
{apiVersion: batch/v1beta1, kind: CronJob, metadata: {name: a}}
---
# a retired group
{apiVersion: extensions/v1beta1, kind: Ingress, metadata: {name: a}}
---
# a removed kind
{apiVersion: policy/v1beta1, kind: PodSecurityPolicy, metadata: {name: a}}
---
# a misspelt group
{apiVersion: app/v1, kind: Deployment, metadata: {name: a}}
---
# a group without its domain
{apiVersion: rbac.authorization/v1, kind: Role, metadata: {name: a}}
---
# a version without its group
{apiVersion: v1, kind: Role, metadata: {name: a}}
---
# a group without its version
{apiVersion: apps, kind: Deployment, metadata: {name: a}}
---
# a kind in lower case
{apiVersion: v1, kind: configmap, metadata: {name: a}}
---
# a label that is too long
{apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {a: !strings.repeat [a, 64] }}}
---
# annotations that are too large
{apiVersion: v1, kind: ConfigMap, metadata: {name: a, annotations: {a: !strings.repeat [a, 262144] }}}
---
# data that is too large
{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: !strings.repeat [a, 1048577] }}
---
# a key in both maps
{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: a}, binaryData: {a: eA==}}
---
# two controllers
{apiVersion: v1, kind: ConfigMap, metadata: {name: a, ownerReferences: [{apiVersion: v1, kind: A, name: a, uid: a, controller: true}, {apiVersion: v1, kind: A, name: b, uid: b, controller: true}]}}
---
# a dot in a Namespace
{apiVersion: v1, kind: Namespace, metadata: {name: a.b}}
---
# a level of pod security that does not exist
{apiVersion: v1, kind: Namespace, metadata: {name: a, labels: {pod-security.kubernetes.io/enforce: strict}}}
---
# a version of pod security without its v
{apiVersion: v1, kind: Namespace, metadata: {name: a, labels: {pod-security.kubernetes.io/warn-version: "1.30"}}}
---
# basic authentication with no key
{apiVersion: v1, kind: Secret, metadata: {name: a}, type: kubernetes.io/basic-auth}
---
# value and valueFrom
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, env: [{name: A, value: a, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]}]}}
---
# two sources of a variable
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, env: [{name: A, valueFrom: {secretKeyRef: {name: a, key: a}, configMapKeyRef: {name: a, key: a}}}]}]}}
---
# two sources in envFrom
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, envFrom: [{secretRef: {name: a}, configMapRef: {name: a}}]}]}}
---
# an equals sign in a variable
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, env: [{name: A=b}]}]}}
---
# a divisor of bytes for cpu
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1Mi}}}]}]}}
---
# two handlers in a probe
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, livenessProbe: {exec: {command: [a]}, tcpSocket: {port: 80}}}]}}
---
# a quoted port
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, livenessProbe: {tcpSocket: {port: "80"}}}]}}
---
# a long name for a port
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, ports: [{name: prometheus-metrics, containerPort: 80}]}]}}
---
# a request above its limit
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, resources: {requests: {memory: 1Gi}, limits: {memory: 1G}}}]}}
---
# a GPU without a limit
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, resources: {requests: {example.com/gpu: 1}}}]}}
---
# a GPU request below its limit
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, resources: {requests: {example.com/gpu: 1}, limits: {example.com/gpu: 2}}}]}}
---
# half a GPU
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, resources: {limits: {example.com/gpu: 0.5}}}]}}
---
# huge pages alone
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, resources: {limits: {hugepages-2Mi: 2Mi}}}]}}
---
# a part of a huge page
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, resources: {limits: {cpu: 1, hugepages-2Mi: 3Mi}}}]}}
---
# a container's limit above its pod's
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, resources: {limits: {cpu: 2}}}], resources: {limits: {cpu: 1}}}}
---
# subPath and subPathExpr
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, volumeMounts: [{name: a, mountPath: /a, subPath: a, subPathExpr: a}]}], volumes: [{name: a}]}}
---
# a volume as a mount and as a device
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, volumeMounts: [{name: a, mountPath: /a}], volumeDevices: [{name: a, devicePath: /b}]}], volumes: [{name: a, persistentVolumeClaim: {claimName: a}}]}}
---
# a device that is no claim
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, volumeDevices: [{name: a, devicePath: /b}]}], volumes: [{name: a, emptyDir: {}}]}}
---
# two sources of a volume
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a}], volumes: [{name: a, emptyDir: {}, secret: {secretName: a}}]}}
---
# a mode written in decimal
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a}], volumes: [{name: a, secret: {secretName: a, defaultMode: 644}}]}}
---
# an init container with a container's name
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a}], initContainers: [{name: a, image: a}]}}
---
# a probe in an init container
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a}], initContainers: [{name: b, image: a, readinessProbe: {tcpSocket: {port: 80}}}]}}
---
# a shared process namespace and the host's
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a}], shareProcessNamespace: true, hostPID: true}}
---
# a user id on Windows
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a}], os: {name: windows}, securityContext: {runAsUser: 1}}}
---
# root on Windows
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a}], os: {name: windows}, securityContext: {runAsUser: 0}}}
---
# Windows options on Linux
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a}], os: {name: linux}, securityContext: {windowsOptions: {}}}}
---
# a host process without the host's network
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a}], securityContext: {windowsOptions: {hostProcess: true}}}}
---
# an unmasked proc with the host's users
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, securityContext: {procMount: Unmasked}}]}}
---
# four name servers
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a}], dnsConfig: {nameservers: [192.0.2.1, 192.0.2.2, 192.0.2.3, 192.0.2.4]}}}
---
# a value for Exists
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a}], tolerations: [{key: a, operator: Exists, value: b}]}}
---
# an ephemeral container
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a}], ephemeralContainers: [{name: b, image: a}]}}
---
# a node and a scheduling gate
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a}], nodeName: a, schedulingGates: [{name: a}]}}
---
# a profile for a container that is not there
{apiVersion: v1, kind: Pod, metadata: {name: a, annotations: {container.apparmor.security.beta.kubernetes.io/b: unconfined}}, spec: {containers: [{name: a, image: a}]}}
---
# a sleep past the default grace
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, lifecycle: {preStop: {sleep: {seconds: 31}}}}]}}
---
# a Deployment that never restarts
{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}
---
# a deadline for the pods of a Deployment
{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}], activeDeadlineSeconds: 5}}}}
---
# a rolling update with Recreate
{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {strategy: {type: Recreate, rollingUpdate: {maxSurge: 1}}, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
---
# more than all unavailable
{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {strategy: {rollingUpdate: {maxUnavailable: 101%}}, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
---
# a quoted count
{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {strategy: {rollingUpdate: {maxSurge: "1"}}, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
---
# ready only after the default deadline
{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {minReadySeconds: 600, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
---
# a dot in a StatefulSet
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: a.b}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
---
# a partition with OnDelete
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: a}, spec: {updateStrategy: {type: OnDelete, rollingUpdate: {partition: 1}}, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
---
# a Job that always restarts
{apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {template: {spec: {restartPolicy: Always, containers: [{name: a, image: a}]}}}}
---
# a long name for a Job
{apiVersion: batch/v1, kind: Job, metadata: {name: !strings.repeat [a, 64] }, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}
---
# a Job's selector without manualSelector
{apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {selector: {matchLabels: {a: b}}, template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}
---
# a failure policy with restarts
{apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {podFailurePolicy: {rules: [{action: Ignore, onExitCodes: {operator: In, values: [1]}}]}, template: {spec: {restartPolicy: OnFailure, containers: [{name: a, image: a}]}}}}
---
# FailIndex without a limit for each index
{apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {podFailurePolicy: {rules: [{action: FailIndex, onExitCodes: {operator: In, values: [1]}}]}, template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}
---
# a long name for a CronJob
{apiVersion: batch/v1, kind: CronJob, metadata: {name: !strings.repeat [a, 53] }, spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}}}
---
# a schedule with six fields
{apiVersion: batch/v1, kind: CronJob, metadata: {name: a}, spec: {schedule: "0 0 * * * *", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}}}
---
# a schedule with Sunday as 7
{apiVersion: batch/v1, kind: CronJob, metadata: {name: a}, spec: {schedule: "0 0 * * 7", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}}}
---
# a schedule with a range that runs backwards
{apiVersion: batch/v1, kind: CronJob, metadata: {name: a}, spec: {schedule: "0 5-1 * * *", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}}}
---
# a schedule with a step of zero
{apiVersion: batch/v1, kind: CronJob, metadata: {name: a}, spec: {schedule: "*/0 * * * *", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}}}
---
# a schedule with a zone
{apiVersion: batch/v1, kind: CronJob, metadata: {name: a}, spec: {schedule: "TZ=UTC 0 0 * * *", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}}}
---
# a zone in no area
{apiVersion: batch/v1, kind: CronJob, metadata: {name: a}, spec: {schedule: "@daily", timeZone: Europa/Paris, jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}}}
---
# a dot in a Service
{apiVersion: v1, kind: Service, metadata: {name: a.b}, spec: {ports: [{port: 80}]}}
---
# two ports without names
{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 80}, {port: 81}]}}
---
# a node port on a ClusterIP
{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 80, nodePort: 30080}]}}
---
# one node port twice
{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {type: NodePort, ports: [{name: a, port: 80, nodePort: 30080}, {name: b, port: 81, nodePort: 30080}]}}
---
# a headless load balancer
{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {type: LoadBalancer, clusterIP: None, ports: [{port: 80}]}}
---
# a traffic policy on a ClusterIP
{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {externalTrafficPolicy: Local, ports: [{port: 80}]}}
---
# none in lower case
{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {clusterIP: none, ports: [{port: 80}]}}
---
# two families on a single stack
{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ipFamilyPolicy: SingleStack, ipFamilies: [IPv4, IPv6], ports: [{port: 80}]}}
---
# a loopback address
{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {externalIPs: [127.0.0.1], ports: [{port: 80}]}}
---
# source ranges in an annotation of a ClusterIP
{apiVersion: v1, kind: Service, metadata: {name: a, annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: 10.0.0.0/8}}, spec: {ports: [{port: 80}]}}
---
# an address for a host
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: a}, spec: {rules: [{host: 192.0.2.1}]}}
---
# a port by name and by number
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: a}, spec: {defaultBackend: {service: {name: a, port: {name: a, number: 80}}}}}
---
# two slashes in a path
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: a}, spec: {rules: [{http: {paths: [{path: /a//b, pathType: Prefix, backend: {service: {name: a, port: {number: 80}}}}]}}]}}
---
# two classes
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: a, annotations: {kubernetes.io/ingress.class: b}}, spec: {ingressClassName: a, defaultBackend: {service: {name: a, port: {number: 80}}}}}
---
# a block and a selector
{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: a}, spec: {ingress: [{from: [{podSelector: {}, ipBlock: {cidr: 10.0.0.0/8}}]}]}}
---
# an exception outside its block
{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: a}, spec: {ingress: [{from: [{ipBlock: {cidr: 10.0.0.0/8, except: [11.0.0.0/16]}}]}]}}
---
# a range from a named port
{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: a}, spec: {ingress: [{ports: [{port: http, endPort: 90}]}]}}
---
# ReadWriteOncePod and another mode
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a}, spec: {accessModes: [ReadWriteOncePod, ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
---
# a unit without a number
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: Gi}}}}
---
# a snapshot without its group
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, dataSource: {kind: PersistentVolumeClaim, name: a}, dataSourceRef: {kind: VolumeSnapshot, name: a}}}
---
# two sources of data that differ
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, dataSource: {kind: PersistentVolumeClaim, name: a}, dataSourceRef: {kind: PersistentVolumeClaim, name: b}}}
---
# a local volume without a node
{apiVersion: v1, kind: PersistentVolume, metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, local: {path: /a}}}
---
# a URL in a Role
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: a}, rules: [{nonResourceURLs: [/a], verbs: [get]}]}
---
# a Role in a ClusterRoleBinding
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: a}, roleRef: {kind: Role, name: a}}
---
# a group for a ServiceAccount
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: a}, roleRef: {kind: Role, name: a}, subjects: [{kind: ServiceAccount, name: a, apiGroup: rbac.authorization.k8s.io}]}
---
# a minimum above the maximum
{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: a}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 2, minReplicas: 3}}
---
# no pods and no outside metric
{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: a}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 2, minReplicas: 0}}
---
# two targets
{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: a}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 2, metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 1, averageValue: 1}}}]}}
---
# both bounds of a budget
{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: a}, spec: {minAvailable: 0, maxUnavailable: 1}}
---
# a reserved name for a priority
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: system-a}, value: 1}
