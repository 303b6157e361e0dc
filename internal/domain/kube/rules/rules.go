// Package rules implements the API server's validation of an object beyond its published schema.
//
// The rules are tables, keyed by the name of a schema type, so one row serves every kind that contains the type. A rule
// rejects only what every supported version rejects. A field behind a feature gate is validated as if the gate were on.
package rules

import (
	"maps"
	"strings"
	"sync"

	"yisp/internal/diag"
	"yisp/internal/domain"
	"yisp/internal/schema"
	"yisp/value"
)

// rule reports the violations in one node. It skips a value of the wrong type, because schema validation reports that.
type rule func(node)

// ruleTable maps a schema type, named GROUP.VERSION.TYPE, to its rules.
type ruleTable map[string][]rule

var rulesByType = sync.OnceValue(func() ruleTable {
	all := ruleTable{}
	for _, part := range []ruleTable{
		newSelectorRules(), newPodRules(), newContainerRules(), newVolumeRules(), newSchedulingRules(),
		newWorkloadRules(),
		newScalingRules(), newServiceRules(), newNetworkRules(), newConfigAndQuotaRules(), newStorageRules(),
		newRBACRules(), newExtensionRules(),
	} {
		maps.Copy(all, part)
	}
	return all
})

// Validator applies the rules for a schema checker, and reports through it. It is not safe for concurrent use.
type Validator struct {
	Checker *schema.Checker
	// Cache is nil unless other builds may contain the same values.
	Cache *domain.ValidationCache
	// Object is the whole object that is being validated.
	Object value.Value

	// locations is the arena for the locations of the nodes under the current root, so that a node has a path without
	// an allocation.
	locations []location
	// reasons describes the conditions under which the current rule applies, outermost first.
	reasons         []string
	violationCount  int
	lastValidLabels value.Value
}

// ValidateType applies the rules of definition, such as io.k8s.api.core.v1.Container, to v in a built-in object.
func (validator *Validator) ValidateType(definition string, v value.Value) {
	validator.apply(rulesByType()[shortTypeName(definition)], v)
}

// shortTypeName returns definition without the path of its Go module, as GROUP.VERSION.TYPE.
func shortTypeName(definition string) string {
	if name, found := strings.CutPrefix(definition, "io.k8s.api."); found {
		return name
	}
	_, name, _ := strings.Cut(definition, ".pkg.apis.")
	return name
}

func (validator *Validator) apply(rules []rule, v value.Value) {
	if len(rules) == 0 {
		return
	}
	validator.newRoot(v).apply(rules)
}

// newRoot returns the root node for v. It invalidates all earlier nodes.
func (validator *Validator) newRoot(v value.Value) node {
	validator.locations = validator.locations[:0]
	return node{Value: v, location: validator.newLocation()}
}

func (validator *Validator) newLocation() *location {
	validator.locations = append(validator.locations, location{})
	p := &validator.locations[len(validator.locations)-1]
	p.validator = validator
	return p
}

func (validator *Validator) report(n node, message string) *diag.Error {
	validator.violationCount++
	if len(validator.reasons) > 0 {
		message += ", since " + strings.Join(validator.reasons, " and ")
	}
	return validator.Checker.Report(n.path(), n.Value, message)
}
