# a required field that has a default
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {}}
---
# values within bounds
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {mode: slow, size: 1, ratio: 0.5, code: abc, tags: [a, b], limits: {a: 1}, empty: {}}}
---
# an integer for a number, and a whole float for an integer
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {ratio: 0, size: 2.0}}
---
# an integer where a string has a pattern
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {port: 80}}
---
# a string for an integer or string
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {port: http}}
---
# nulls, which the server drops
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {mode: null, size: null, note: null, limits: {a: null}}}
---
# a null item that has a default
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {modes: [null]}}
---
# formats
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {since: 2024-01-15T10:00:00.5+01:00, wait: 2 days, range: 10.0.0.0/8, key: YQ==}}
---
# an address that only its format tells from another
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {ip: 10.0.0.1}}
---
# a format that only the server knows chooses the branch
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {id: a@example.com}}
---
# a default chooses the branch
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {address: {value: 10.0.0.1}}}
---
# a null does not choose a branch
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {source: {git: a, url: null}}}
---
# a default counts as a field
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {tuning: {}}}
---
# unknown fields where they are kept
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {free: {known: 1, other: [1]}}}
---
# an embedded object
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {object: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: b}}}}
---
# items that differ in one key
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {parts: [{name: a}, {name: a, side: right}]}}
---
# a status that the server ignores
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {}, status: {phase: Ready}}
---
# an integer past 32 bits
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {size: 3000000000}}
---
# an address with leading zeros
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {ip: 010.0.0.1, range: 010.0.0.0/8}}
---
# the metadata of an embedded object
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {template: {apiVersion: v1, kind: A, metadata: {name: a, labels: {a: b}}}}}
---
# unknown fields in the items of a list that keeps them
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {loose: [{other: {a: 1}}]}}
---
# any text for a quantity
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {amount: plenty}}
---
# scalars where any field is allowed
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {flat: {a: 1, b: [c], d: {}}}}
