# an unknown field
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {colour: red}}
---
# a value outside the enum
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {mode: quick}}
---
# an empty string outside the enum
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {mode: ""}}
---
# a string for an integer
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {size: "1"}}
---
# a number below the minimum
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {size: 0}}
---
# a number at an exclusive maximum
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {ratio: 1}}
---
# a string against the pattern
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {code: A}}
---
# a string too long
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {code: abcde}}
---
# a boolean for an integer or string
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {port: true}}
---
# a date for a time
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {since: 2024-01-15}}
---
# a range with no length
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {range: 10.0.0.0}}
---
# an address that is none
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {ip: ten}}
---
# a default chooses a branch that fails
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {address: {value: ten}}}
---
# too many items
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {tags: [a, b, c]}}
---
# a repeat in a set
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {tags: [a, a]}}
---
# a null item
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {tags: [null]}}
---
# a bad value of a map
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {limits: {a: b}}}
---
# a field in an object that has none
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {empty: {a: 1}}}
---
# a bad known field among kept ones
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {free: {known: a}}}
---
# an embedded object with no kind
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {object: {apiVersion: v1}}}
---
# both branches
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {source: {git: a, url: b}}}
---
# neither branch
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {source: {}}}
---
# an item without its key
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {parts: [{side: left}]}}
---
# items with the same keys, by a default
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {parts: [{name: a}, {name: a, side: left}]}}
---
# no spec
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}}
---
# a number for a label
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a, labels: {a: 1}}, spec: {}}
---
# an unknown field at the top
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {}, data: {}}
---
# a typo in embedded metadata
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {object: {apiVersion: v1, kind: A, metadata: {lables: {a: b}}}}}
---
# a bad label in embedded metadata
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {template: {apiVersion: v1, kind: A, metadata: {labels: {a: b c}}}}}
---
# an unknown field below a known one, in a list that keeps unknown fields
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {loose: [{known: {a: 1}}]}}
---
# null for a nullable enum
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {level: null}}
---
# null for a nullable enum that lists it
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {grade: null}}
---
# empty bytes
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {key: ""}}
---
# a nested key where any field is allowed
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {flat: {a: [{b: 1}]}}}
---
# a name with a capital
{apiVersion: example.com/v1, kind: Widget, metadata: {name: A}, spec: {}}
