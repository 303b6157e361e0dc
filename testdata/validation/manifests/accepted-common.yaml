# a Deployment as people write it
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop.web
  namespace: default
  labels: {app.kubernetes.io/name: shop, empty: ""}
  annotations: {Example.com/Note: any text}
  finalizers: [example.com/keep]
  ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: a, uid: "1", controller: true}]
spec:
  replicas: 2
  minReadySeconds: 5
  progressDeadlineSeconds: 60
  revisionHistoryLimit: 3
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}}
  selector:
    matchLabels: {app: shop}
    matchExpressions: [{key: tier, operator: In, values: [web]}, {key: old, operator: DoesNotExist}]
  template:
    metadata: {labels: {app: shop, tier: web}, annotations: {a: b}}
    spec:
      serviceAccountName: shop
      hostname: shop
      subdomain: web
      restartPolicy: Always
      terminationGracePeriodSeconds: 30
      nodeSelector: {kubernetes.io/os: linux}
      os: {name: linux}
      imagePullSecrets: [{name: registry}]
      dnsPolicy: None
      dnsConfig: {nameservers: [192.0.2.1], searches: [example.com.], options: [{name: ndots, value: "2"}]}
      hostAliases: [{ip: 192.0.2.2, hostnames: [db]}]
      securityContext: {runAsUser: 1000, fsGroup: 1000, supplementalGroups: [5], seccompProfile: {type: Localhost, localhostProfile: a.json}}
      tolerations: [{key: a, operator: Equal, value: b, effect: NoExecute, tolerationSeconds: 5}, {operator: Exists}]
      topologySpreadConstraints: [{maxSkew: 1, minDomains: 2, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: shop}}, matchLabelKeys: [hash]}]
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{matchExpressions: [{key: a, operator: In, values: [b]}, {key: c, operator: Gt, values: ["1"]}], matchFields: [{key: metadata.name, operator: In, values: [a]}]}]
          preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {matchExpressions: [{key: a, operator: In, values: [b]}]}}]
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - {weight: 100, podAffinityTerm: {topologyKey: zone, namespaces: [a], labelSelector: {matchExpressions: [{key: a, operator: NotIn, values: [b]}]}}}
      initContainers:
        - {name: init, image: a, volumeMounts: [{name: config, mountPath: /a}]}
        - {name: sidecar, image: a, restartPolicy: Always, startupProbe: {tcpSocket: {port: 80}}}
      containers:
        - name: app
          image: shop:1
          ports: [{name: http, containerPort: 8080, hostPort: 8080}, {containerPort: 53, protocol: UDP}]
          env:
            - {name: A, value: b}
            - {name: B, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: "metadata.labels['app']"}}}
            - {name: C, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Mi}}}
            - {name: D, valueFrom: {secretKeyRef: {name: a, key: b}}}
          envFrom: [{prefix: A_, configMapRef: {name: a}}]
          resources: {requests: {cpu: 0.07, memory: 1024Mi}, limits: {cpu: 70m, memory: 1Gi, example.com/gpu: 1}}
          livenessProbe: {httpGet: {path: /, port: http, httpHeaders: [{name: X-A, value: b}]}, successThreshold: 1, periodSeconds: 5}
          readinessProbe: {exec: {command: [a]}, successThreshold: 2}
          lifecycle: {preStop: {sleep: {seconds: 5}}}
          securityContext: {allowPrivilegeEscalation: false, privileged: false, runAsGroup: 1, appArmorProfile: {type: Localhost, localhostProfile: a}}
          volumeMounts: [{name: config, mountPath: /a, subPath: a, readOnly: true, recursiveReadOnly: Enabled}, {name: all, mountPath: /b}]
      volumes:
        - {name: config, configMap: {name: a, defaultMode: 420, items: [{key: a, path: a, mode: 256}]}}
        - {name: secret, secret: {secretName: a}}
        - {name: scratch, emptyDir: {sizeLimit: 1Gi}}
        - {name: host, hostPath: {path: /a}}
        - {name: claim, persistentVolumeClaim: {claimName: a}}
        - name: all
          projected:
            sources:
              - serviceAccountToken: {path: token, expirationSeconds: 3600}
              - secret: {name: a, items: [{key: a, path: b}]}
              - downwardAPI: {items: [{path: labels, fieldRef: {fieldPath: metadata.labels}}]}
---
# a StatefulSet that mounts its claim
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  serviceName: db
  replicas: 1
  revisionHistoryLimit: 1
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      hostname: db
      subdomain: db
      containers: [{name: db, image: a, volumeMounts: [{name: data, mountPath: /data}, {name: b, mountPath: /b}]}]
      volumes: [{name: b, secret: {secretName: b}}]
  volumeClaimTemplates: [{metadata: {name: data, labels: {a: b}}, spec: {accessModes: [ReadWriteOnce], storageClassName: fast, resources: {requests: {storage: 1Gi}}}}]
---
# a DaemonSet on the host's network
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      hostNetwork: true
      hostPID: true
      containers:
        - name: a
          image: a
          ports: [{containerPort: 80, hostPort: 80}, {containerPort: 81}]
          securityContext: {privileged: true}
          volumeMounts: [{name: a, mountPath: /a, mountPropagation: Bidirectional}]
      volumes: [{name: a, hostPath: {path: /}}]
---
# a ReplicaSet
{apiVersion: apps/v1, kind: ReplicaSet, metadata: {generateName: a-}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
---
# a ReplicationController
{apiVersion: v1, kind: ReplicationController, metadata: {name: a}, spec: {replicas: 1, selector: {a: b}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
---
# an indexed Job
{apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {completionMode: Indexed, completions: 3, parallelism: 2, backoffLimitPerIndex: 1, maxFailedIndexes: 2, ttlSecondsAfterFinished: 1, activeDeadlineSeconds: 9, template: {spec: {restartPolicy: Never, activeDeadlineSeconds: 5, containers: [{name: a, image: a}]}}}}
---
# a Job with its own selector
{apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {manualSelector: true, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {restartPolicy: OnFailure, containers: [{name: a, image: a}]}}}}
---
# a CronJob with names in its schedule
{apiVersion: batch/v1, kind: CronJob, metadata: {name: a}, spec: {schedule: "*/5 1-3,7 ? JAN-mar sun", timeZone: Etc/UTC, startingDeadlineSeconds: 1, failedJobsHistoryLimit: 1, jobTemplate: {metadata: {labels: {a: b}}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}}}
---
# a load balancer
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  type: LoadBalancer
  selector: {app: shop}
  externalTrafficPolicy: Local
  healthCheckNodePort: 30999
  allocateLoadBalancerNodePorts: true
  loadBalancerClass: example.com/a
  loadBalancerSourceRanges: [192.0.2.0/24]
  externalIPs: [192.0.2.1]
  trafficDistribution: PreferClose
  sessionAffinity: ClientIP
  sessionAffinityConfig: {clientIP: {timeoutSeconds: 60}}
  ports: [{name: http, port: 80, targetPort: http, nodePort: 30080, appProtocol: http}, {name: dns, port: 80, protocol: UDP, targetPort: 53}]
---
# a headless Service
{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {type: ClusterIP, clusterIP: None, clusterIPs: [None], ipFamilies: [IPv4]}}
---
# an external name
{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {type: ExternalName, externalName: example.com., ports: [{port: 80}]}}
---
# an Ingress with TLS
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: web}
spec:
  ingressClassName: nginx
  tls: [{hosts: ["*.example.com"], secretName: tls}]
  rules:
    - host: shop.example.com
      http:
        paths:
          - {path: /a, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}
          - {path: /b(.*), pathType: ImplementationSpecific, backend: {service: {name: web, port: {name: http}}}}
---
# a NetworkPolicy with blocks and ranges
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: a}
spec:
  podSelector: {matchLabels: {a: b}}
  policyTypes: [Ingress, Egress]
  ingress: [{from: [{namespaceSelector: {}, podSelector: {}}], ports: [{port: http}]}]
  egress: [{to: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}], ports: [{port: 80, endPort: 90}]}]
---
# a ConfigMap with both maps
{apiVersion: v1, kind: ConfigMap, metadata: {name: a, finalizers: [orphan]}, data: {.a_B-c: x}, binaryData: {b: eA==}}
---
# a TLS Secret
{apiVersion: v1, kind: Secret, metadata: {name: a}, type: kubernetes.io/tls, data: {tls.crt: eA==}, stringData: {tls.key: x}}
---
# a registry's Secret
{apiVersion: v1, kind: Secret, metadata: {name: a}, type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: "{}"}}
---
# a token's Secret
{apiVersion: v1, kind: Secret, metadata: {name: a, annotations: {kubernetes.io/service-account.name: a}}, type: kubernetes.io/service-account-token}
---
# a claim
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a}, spec: {accessModes: [ReadWriteOncePod], storageClassName: "", volumeName: a, selector: {matchLabels: {a: b}}, resources: {requests: {storage: 1Gi}}}}
---
# a ServiceAccount
{apiVersion: v1, kind: ServiceAccount, metadata: {name: a}, imagePullSecrets: [{name: a}]}
---
# a ClusterRole
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: "system:A"}, aggregationRule: {clusterRoleSelectors: [{matchLabels: {a: b}}]}, rules: [{nonResourceURLs: [/a], verbs: [get]}, {apiGroups: [""], resources: [pods], verbs: [get]}]}
---
# a ClusterRoleBinding
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: a, namespace: ignored}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects: [{kind: ServiceAccount, name: a, namespace: a}, {kind: Group, name: "A:b", apiGroup: rbac.authorization.k8s.io}]
---
# an autoscaler of the first version
{apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {name: a}, spec: {minReplicas: 2, maxReplicas: 3, targetCPUUtilizationPercentage: 50, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}}}
---
# a budget with a percentage
{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: a}, spec: {maxUnavailable: 50%, selector: {matchLabels: {a: b}}}}
