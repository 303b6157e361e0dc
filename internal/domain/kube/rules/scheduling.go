package rules

import (
	"math"
	"slices"
	"strings"

	"yisp/internal/domain/kube/manifest"
	"yisp/value"
)

func newSelectorRules() ruleTable {
	// An autoscaler's selectors are for the labels of metrics, which may be any string.
	const autoscaler = "HorizontalPodAutoscaler"
	return ruleTable{
		"meta.v1.LabelSelector": {unlessKind(autoscaler, at("matchLabels", labelMap()))},
		"meta.v1.LabelSelectorRequirement": {unlessKind(autoscaler,
			at("key", qualifiedName), at("operator", oneOf("In NotIn Exists DoesNotExist")), valuesMatchOperator(),
			at("values[]", labelValue),
		)},
	}
}

// valuesMatchOperator requires that a selector requirement has values if and only if its operator takes them.
func valuesMatchOperator() rule {
	return allOf(
		when(fieldIs("operator", "In NotIn Gt Lt"), required("values")),
		when(fieldIs("operator", "Exists DoesNotExist"), forbidden("values")),
	)
}

func newSchedulingRules() ruleTable {
	weight := at("weight", between(1, 100))
	devices := allOf(at("deviceClassName", dnsName), at("count", atLeast(0)),
		at("allocationMode", oneOf("ExactCount All")))
	return ruleTable{
		"core.v1.NodeSelector": {at("nodeSelectorTerms[].matchExpressions[].values[]", labelValue)},
		"core.v1.NodeSelectorTerm": {
			at("matchExpressions[]", at("key", qualifiedName), valuesMatchOperator(),
				when(fieldIs("operator", "Gt Lt"), at("values", maxLength(1)))),
			at("matchFields[]", at("key", oneOf("metadata.name")), at("operator", oneOf("In NotIn")),
				required("values"), at("values", maxLength(1)), at("values[]", dnsName)),
		},
		"core.v1.PreferredSchedulingTerm": {weight},
		"core.v1.WeightedPodAffinityTerm": {weight},
		"core.v1.PodAffinityTerm": {
			at("topologyKey matchLabelKeys[] mismatchLabelKeys[]", qualifiedName), at("namespaces[]", dnsLabel),
			when(lacksField("labelSelector"), forbidden("matchLabelKeys mismatchLabelKeys")),
		},
		"core.v1.TopologySpreadConstraint": {
			notBlank("nodeAffinityPolicy nodeTaintsPolicy"),
			at("maxSkew minDomains", atLeast(1)), at("matchLabelKeys[]", qualifiedName),
			when(fieldIsNot("whenUnsatisfiable", "DoNotSchedule"), forbidden("minDomains")),
			when(lacksField("labelSelector"), forbidden("matchLabelKeys")),
		},
		"core.v1.Toleration": {
			at("key", qualifiedName),
			when(fieldIsNot("operator", "Exists"), required("key")),
			when(fieldIs("operator", "Exists"), forbidden("value")),
			when(fieldIs("operator=Equal", "Equal"), at("value", labelValue)),
			when(hasField("tolerationSeconds"), required("effect"), at("effect", oneOf("NoExecute"))),
		},
		"core.v1.NodeSpec":            {uniqueBy("taints[]", "key effect")},
		"core.v1.Taint":               {at("key", qualifiedName), at("value", labelValue)},
		"scheduling.v1.PriorityClass": {validateUserPriority},
		"resource.v1.DeviceClaim":     {uniqueBy("requests[]", "name")},
		"resource.v1.DeviceRequest": {
			at("name", dnsLabel), exactlyOne("exactly firstAvailable"), uniqueBy("firstAvailable[]", "name"),
		},
		"resource.v1.DeviceSubRequest":          {at("name", dnsLabel), devices},
		"resource.v1.ExactDeviceRequest":        {devices},
		"resource.v1.DeviceSelector":            {required("cel")},
		"resource.v1.ResourceClaimTemplateSpec": {at("metadata", labelsAndAnnotations())},
		"node.v1.RuntimeClass":                  {at("handler", dnsLabel), at("scheduling.nodeSelector", labelMap())},
	}
}

// validateUserPriority reserves the highest priorities, and the prefix "system-", for Kubernetes' own classes.
func validateUserPriority(class node) {
	name := class.lookup("metadata", "name")
	if name.Str() == "system-node-critical" || name.Str() == "system-cluster-critical" {
		return
	}
	name.validateFormat("an unreserved name", "names that start with system- are reserved",
		func(text string) bool { return !strings.HasPrefix(text, "system-") })
	between(math.MinInt32, 1_000_000_000)(class.field("value"))
}

// validateTemplateSelector requires that a workload's selector matches the labels of its template.
func validateTemplateSelector(spec node) {
	selector := spec.field("selector")
	if selector.Kind() == value.Map && selector.Get("matchLabels").Len()+selector.Get("matchExpressions").Len() == 0 {
		selector.reportViolation("cannot be empty")
	}
	spec.validateTemplateLabels(selector.field("matchLabels"))
	labels := spec.lookup("template", "metadata", "labels")
	for requirement := range selector.field("matchExpressions").forEachItem {
		if !requirement.isSatisfiedBy(labels) {
			requirement.reportViolation("does not match the labels of the template").
				AddRelated(labels.pos(), "the labels")
		}
	}
}

// validateTemplateLabels requires that the template in the workload spec n has matchLabels.
func (n node) validateTemplateLabels(matchLabels node) {
	templateLabels := n.Get("template").Get("metadata").Get("labels")
	isUnmatched := func(e value.Entry) bool { return !value.Equal(e.Value, templateLabels.Get(e.Name())) }
	if !slices.ContainsFunc(matchLabels.Entries(), isUnmatched) {
		return
	}
	// The violation is reported at the innermost map that exists.
	labels := n.field("template")
	for _, key := range []string{"metadata", "labels"} {
		if labels.Get(key).Kind() == value.Map {
			labels = labels.field(key)
		}
	}
	if labels.Kind() != value.Map {
		return
	}
	for _, e := range matchLabels.Entries() {
		expected, actual := matchLabels.field(e.Name()), n.lookup("template", "metadata", "labels", e.Name())
		switch {
		case !actual.Exists():
			labels.reportViolation("lacks the label %q, which the selector requires", e.Name()).
				AddRelated(expected.pos(), "the selector")
		case actual.text() != expected.text() && !expected.isEncrypted():
			actual.reportViolation("is %s, but the selector requires %s", actual.redactedPreview(),
				expected.redactedPreview()).
				AddRelated(expected.pos(), "the selector")
		}
	}
}

// isSatisfiedBy reports whether labels satisfy the selector requirement n. It returns true if an encrypted value makes
// that undecidable.
func (n node) isSatisfiedBy(labels node) bool {
	r := manifest.ReadRequirement(n.Value)
	isUnknown := labels.field(r.Key).isEncrypted() || n.field("key").isEncrypted() ||
		r.Operator == manifest.In && n.lookup("values").hasEncryptedItem()
	return isUnknown || manifest.LabelMatcher{Text: value.Value.Str}.Satisfies(labels.Value, r)
}

func (n node) hasEncryptedItem() bool {
	for item := range n.forEachItem {
		if item.isEncrypted() {
			return true
		}
	}
	return false
}
