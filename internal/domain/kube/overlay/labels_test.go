package overlay_test

import (
	"cmp"
	"testing"
)

func TestLabelsAndAnnotations(t *testing.T) {
	const template = "template: {spec: {containers: [{name: a}]}}"
	pool := formatPool("name: a, labels: {k: old, j: old}", "")
	runTransformCases(t, []transformCase{
		{name: "scalars become strings", objects: pool, steps: "!k8s.labels {k: 1.10, j: null, i: true}",
			expected: fieldMap{"0.metadata.labels": "{k: '1.10', i: 'true'}"}},
		{name: "a list", objects: pool, steps: "!k8s.annotations {ports: [1]}", errorText: "ports"},
		{name: "an empty map", objects: pool, steps: "!k8s.annotations {}",
			expected: fieldMap{"0.metadata.annotations": missing}},
		{
			name: "pod templates", steps: "!k8s.annotations {k: v}",
			objects: formatObject("apps/v1", "Deployment", "name: a", "spec: {template: {}}") +
				formatObject("batch/v1", "CronJob", "name: a", "spec: {jobTemplate: {spec: {template: {}}}}") +
				formatObject("v1", "PodTemplate", "name: a", template) +
				formatPool("name: workload", "spec: {"+template+"}") + formatPool("name: b", "spec: {template: {}}"),
			expected: fieldMap{
				"0.spec.template.metadata.annotations.k": "v", "2.template.metadata.annotations.k": "v",
				"1.spec.jobTemplate.spec.template.metadata.annotations.k": "v",
				"3.spec.template.metadata.annotations.k":                  "v", "4.spec.template.metadata": missing,
			},
		},
	})
}

func TestLabelsProtectSelectors(t *testing.T) {
	const change, changeSelectors = "{app: new}", "[{app: new, added: v}, {selectors: true}]"
	formatExpression := func(key, operator, values string) string {
		return "selector: {matchExpressions: [{key: " + key + ", operator: " + operator +
			", values: [" + values + "]}]}"
	}
	var cases []transformCase
	for _, c := range []struct {
		spec, arguments, namespace string
		// expectedSpec is spec if it is empty.
		expectedSpec string
		isRejected   bool
	}{
		{spec: "selector: {matchLabels: {app: web}}", arguments: change, isRejected: true},
		{spec: "selector: {matchLabels: {app: web}}", arguments: "{app: null}", isRejected: true},
		{spec: "selector: {matchLabels: {app: web}}", arguments: "{app: web, added: v}"},
		{spec: "selector: {matchLabels: {app: web}}", arguments: change, namespace: "one", isRejected: true},
		{spec: "selector: {matchLabels: {app: web}}", arguments: change, namespace: "two"},
		{spec: "selector: {matchLabels: {app: web, tier: other}}", arguments: change},
		{spec: "selector: {matchLabels: {tier: a}}", arguments: change},
		{spec: "selector: {matchLabels: {}}", arguments: change},
		{spec: "nodeSelector: {matchLabels: {app: web}}", arguments: change},
		{spec: "namespaceSelector: {matchLabels: {app: web}}", arguments: change},
		{spec: "rules: [{from: {matchLabels: {app: web}}}]", arguments: change, isRejected: true},
		{spec: "rules: [{from: {matchLabels: {app: web, tier: a}}}]", arguments: changeSelectors,
			expectedSpec: "rules: [{from: {matchLabels: {app: new, tier: a}}}]"},
		{spec: "selector: {matchLabels: {app: web}}", arguments: "[{app: null}, {selectors: true}]", isRejected: true},
		{spec: formatExpression("app", "In", "web"), arguments: change, isRejected: true},
		{spec: formatExpression("app", "In", "web"), arguments: changeSelectors, isRejected: true},
		{spec: formatExpression("app", "In", "web, new"), arguments: change},
		{spec: formatExpression("app", "NotIn", "new"), arguments: change, isRejected: true},
		{spec: formatExpression("app", "NotIn", "other"), arguments: change},
		{spec: formatExpression("app", "Exists", ""), arguments: change},
		{spec: formatExpression("app", "Exists", ""), arguments: "{app: null}", isRejected: true},
		{spec: formatExpression("added", "DoesNotExist", ""), arguments: change},
		{spec: formatExpression("added", "DoesNotExist", ""), arguments: "{added: v}", isRejected: true},
	} {
		metadata := "name: selecting"
		if c.namespace != "" {
			metadata += ", namespace: " + c.namespace
		}
		step := transformCase{
			name: c.spec + " " + c.arguments + " " + c.namespace,
			objects: formatPod("name: web, namespace: one, labels: {app: web, tier: a}", "") +
				formatPool(metadata, "spec: {"+c.spec+"}"),
			steps:    "!k8s.labels " + c.arguments,
			expected: fieldMap{"1.spec": cmp.Or(c.expectedSpec, c.spec)},
		}
		if c.isRejected {
			step.errorText = "Pod/web"
		}
		cases = append(cases, step)
	}
	service := formatPod("name: web, labels: {app: web}", "") +
		formatObject("v1", "Service", "name: a", "spec: {selector: {app: web}}")
	runTransformCases(t, append(cases,
		transformCase{name: "a Service", objects: service, steps: "!k8s.labels " + change, errorText: "Service/a"},
		transformCase{name: "a changed Service", objects: service, steps: "!k8s.labels " + changeSelectors,
			expected: fieldMap{"1.spec.selector": change}},
		transformCase{name: "a CRD has no selectors", steps: "!k8s.labels " + change,
			objects: formatObject("apiextensions.k8s.io/v1", "CustomResourceDefinition", "name: a, labels: {app: web}",
				"spec: {default: {matchLabels: {app: web}}}"),
			expected: fieldMap{"0.metadata.labels": change, "0.spec.default.matchLabels.app": "web"}},
		transformCase{name: "a Namespace", steps: "!k8s.labels " + change, errorText: "Namespace/web",
			objects: formatObject("v1", "Namespace", "name: web, labels: {app: web}", "") +
				formatPool("name: a", "spec: {namespaceSelector: {matchLabels: {app: web}}}")}))
}
