# a misspelt field
{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {replica: 2, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
---
# a field in the wrong case
{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {Replicas: 2, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
---
# a string for an integer
{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {replicas: "2", selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
---
# a fraction for an integer
{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {replicas: 1.5, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
---
# an integer past 32 bits
{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {replicas: 3000000000, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
---
# a word for a boolean
{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {paused: yes, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
---
# a fraction for an integer or string
{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {strategy: {rollingUpdate: {maxSurge: 0.5}}, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
---
# no selector
{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
---
# a field at the wrong depth
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a}], imagePullPolicy: Always}}
---
# a number for a variable
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, env: [{name: A, value: 1}]}]}}
---
# a map for a list
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, env: {A: b}}]}}
---
# a string for a list
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, command: ls}]}}
---
# a number among strings
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, args: [--port, 80]}]}}
---
# an enum in the wrong case
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, imagePullPolicy: always}]}}
---
# a unit that does not exist
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, resources: {limits: {memory: 1GB}}}]}}
---
# an empty quantity
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, resources: {limits: {memory: ""}}}]}}
---
# a boolean for a quantity
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, resources: {limits: {cpu: true}}}]}}
---
# a port with no number
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, ports: [{name: http}]}]}}
---
# a null for a required field
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, ports: [{containerPort: null}]}]}}
---
# a null for a whole container
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [null]}}
---
# a number for a label
{apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {version: 1}}}
---
# a boolean for an annotation
{apiVersion: v1, kind: ConfigMap, metadata: {name: a, annotations: {a: true}}}
---
# a misspelt field of metadata
{apiVersion: v1, kind: ConfigMap, metadata: {name: a, label: {a: b}}}
---
# a time that is not one
{apiVersion: v1, kind: ConfigMap, metadata: {name: a, creationTimestamp: today}}
---
# a map for data
{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: {b: c}}}
---
# a spec where there is none
{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, spec: {}}
---
# data that is not base64
{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {a: "pass word"}}
---
# base64 without its padding
{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {a: YQ}}
---
# a Service type that does not exist
{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {type: Internal, ports: [{port: 80}]}}
---
# a Deployment's selector in a Service
{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {selector: {matchLabels: {a: b}}, ports: [{port: 80}]}}
---
# a field of an older version
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: a}, spec: {defaultBackend: {serviceName: a}}}
---
# a binding with no role
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: a}, subjects: []}
---
# a bad item of a List
{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, date: {}}]}
---
# a CRD with no scope
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: as.example.com}
spec: {group: example.com, names: {kind: A, plural: as}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}
---
# a CRD with a misspelt keyword
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: as.example.com}
spec: {group: example.com, names: {kind: A, plural: as}, scope: Cluster, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {a: {type: string, maxLen: 1}}}}}]}
---
# a CRD with a boolean for required
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: as.example.com}
spec: {group: example.com, names: {kind: A, plural: as}, scope: Cluster, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, required: true}}}]}
