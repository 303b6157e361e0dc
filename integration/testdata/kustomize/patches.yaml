# a scalar
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec: {replicas: 0}
---
# labels merge, and null deletes one
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop, labels: {tier: null, team: pay}}
---
# null deletes a map
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec: {template: {spec: {containers: [{name: shop, resources: null}]}}}
---
# a nested map
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec: {template: {spec: {containers: [{name: shop, resources: {limits: {cpu: 2}, requests: {cpu: 1}}}]}}}
---
# a new container
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec: {template: {spec: {containers: [{name: log, image: log}]}}}
---
# a deleted container
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec: {template: {spec: {containers: [{name: proxy, $patch: delete}]}}}
---
# variables merge by name
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec: {template: {spec: {containers: [{name: shop, env: [{name: B, value: c}, {name: C, value: d}]}]}}}
---
# a variable changes its source
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec: {template: {spec: {containers: [{name: shop, env: [{name: A, value: null, valueFrom: {secretKeyRef: {name: a, key: a}}}]}]}}}
---
# a keyed list is replaced on request
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec: {template: {spec: {containers: [{name: shop, env: [{$patch: replace}, {name: C, value: d}]}]}}}
---
# a map is replaced on request
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec: {strategy: {$patch: replace, type: Recreate}}
---
# a map is deleted on request
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec: {strategy: {$patch: delete}}
---
# a list of scalars is replaced
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec: {template: {spec: {containers: [{name: shop, args: [work]}]}}}
---
# a list with no key is replaced
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec: {template: {spec: {tolerations: [{key: b, operator: Exists}]}}}
---
# an empty list replaces a list with no key
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec: {template: {spec: {containers: [{name: shop, args: []}]}}}
---
# an empty list leaves a keyed list
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec: {template: {spec: {containers: [{name: shop, env: [], tty: true}]}}}
---
# finalizers take the union
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop, finalizers: [example.com/a, example.com/b]}
---
# mounts merge by path
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec: {template: {spec: {containers: [{name: shop, volumeMounts: [{mountPath: /data, name: data, readOnly: true}, {mountPath: /more, name: data}]}]}}}
---
# ports merge by number and protocol
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec: {template: {spec: {containers: [{name: shop, ports: [{containerPort: 80, protocol: TCP, name: http}, {containerPort: 53, protocol: UDP}]}]}}}
---
# a volume changes its source
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec: {template: {spec: {volumes: [{name: data, emptyDir: null, persistentVolumeClaim: {claimName: a}}]}}}
---
# a Service's port
apiVersion: v1
kind: Service
metadata: {name: shop}
spec: {ports: [{port: 80, protocol: TCP, targetPort: 8080}]}
---
# a deleted object
apiVersion: v1
kind: Service
metadata: {name: shop}
$patch: delete
---
# a kind with no schema
apiVersion: example.com/v1
kind: Gadget
metadata: {name: shop}
spec: {size: null, zones: [b], tuning: {depth: 2}}
---
# under a target, the identity is a placeholder
target: {name: shop}
patch: {apiVersion: v1, kind: Any, metadata: {name: any, annotations: {a: b}}}
---
# operations
target: {kind: Deployment}
patch:
  - {op: add, path: /spec/template/spec/containers/0/args/-, value: --debug}
  - {op: remove, path: /spec/template/spec/containers/1}
  - {op: move, from: /metadata/labels/tier, path: /metadata/labels/example.com~1tier}
