apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  names: {kind: Widget, plural: widgets}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            status:
              type: object
              required: [phase]
              properties: {phase: {type: string, enum: [Ready]}}
            spec:
              type: object
              required: [mode]
              properties:
                mode: {type: string, enum: [fast, slow], default: fast}
                size: {type: integer, format: int32, minimum: 1}
                ratio: {type: number, maximum: 1, exclusiveMaximum: true}
                code: {type: string, pattern: "^[a-z]+$", maxLength: 4}
                port: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}], pattern: "^[a-z]+$"}
                note: {type: string, nullable: true}
                since: {type: string, format: date-time}
                wait: {type: string, format: duration}
                range: {type: string, format: cidr}
                key: {type: string, format: byte}
                ip: {type: string, oneOf: [{format: ipv4}, {format: ipv6}]}
                id: {type: string, oneOf: [{format: uuid}, {format: email}]}
                tags: {type: array, maxItems: 2, x-kubernetes-list-type: set, items: {type: string}}
                modes: {type: array, items: {type: string, default: fast}}
                limits: {type: object, additionalProperties: {type: integer}}
                empty: {type: object}
                free: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {known: {type: integer}}}
                object: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
                template:
                  type: object
                  x-kubernetes-embedded-resource: true
                  properties: {apiVersion: {type: string}, kind: {type: string}, metadata: {type: object}}
                loose: {type: array, x-kubernetes-preserve-unknown-fields: true, items: {type: object, properties: {known: {type: object}}}}
                amount: {type: string, format: quantity}
                level: {type: string, nullable: true, enum: [low]}
                grade: {type: string, nullable: true, enum: [low, null]}
                flat: {type: object, additionalProperties: true}
                tuning: {type: object, minProperties: 1, properties: {level: {type: integer, default: 1}}}
                source:
                  type: object
                  properties: {git: {type: string}, url: {type: string}}
                  oneOf: [{required: [git]}, {required: [url]}]
                # A default chooses the branch, as in a Gateway's addresses.
                address:
                  type: object
                  properties: {type: {type: string, default: IPAddress}, value: {type: string}}
                  oneOf:
                    - properties: {type: {enum: [IPAddress]}, value: {anyOf: [{format: ipv4}, {format: ipv6}]}}
                    - properties: {type: {not: {enum: [IPAddress]}}}
                parts:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name, side]
                  items:
                    type: object
                    required: [name]
                    properties: {name: {type: string}, side: {type: string, default: left}, count: {type: integer}}
    - name: v1beta1
      served: true
      storage: false
      schema: {openAPIV3Schema: {type: object, properties: {status: {type: object, properties: {phase: {type: string, enum: [Ready]}}}}}}
    - {name: v1alpha1, served: false, storage: false, schema: {openAPIV3Schema: {type: object}}}
