# a version that is not served
{apiVersion: example.com/v1alpha1, kind: Widget, metadata: {name: a}}
---
# a version that the CRD lacks
{apiVersion: example.com/v2, kind: Widget, metadata: {name: a}}
---
# a bad status, with no status subresource
{apiVersion: example.com/v1beta1, kind: Widget, metadata: {name: a}, status: {phase: Other}}
