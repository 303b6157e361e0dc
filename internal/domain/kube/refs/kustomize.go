package refs

import "strings"

// Rule is a name reference in Kustomize's form. Kinds have the form [[group/]version/]Kind, in which an empty or
// missing part matches anything.
type Rule struct {
	To, From string
	// Path selects a name, a list of names, or maps with a name and a namespace.
	Path string
}

// KustomizeRules returns the name references that Kustomize updates.
func KustomizeRules() []Rule {
	var rules []Rule
	add := func(spec fieldSpec, pathIn func(from string) string) {
		for to := range strings.FieldsSeq(spec.targetKinds) {
			for from := range strings.FieldsSeq(spec.kustomizeKinds) {
				rules = append(rules, Rule{To: formatKustomizeGVK(to), From: from, Path: pathIn(from)})
			}
		}
	}
	for _, spec := range podFieldSpecs() {
		add(spec, func(from string) string { return PodSpecPath(from) + "/" + spec.path })
	}
	for _, spec := range objectFieldSpecs() {
		add(spec, func(string) string {
			if spec.flags&kustomizeMatchesParent != 0 {
				return strings.TrimSuffix(spec.path, "/name")
			}
			return spec.path
		})
	}
	return rules
}

// PodSpecPath returns the path of the pod spec in a workload of the given kind.
func PodSpecPath(kind string) string {
	switch kind[strings.LastIndexByte(kind, '/')+1:] {
	case "Pod":
		return "spec"
	case "PodTemplate":
		return "template/spec"
	case "CronJob":
		return "spec/jobTemplate/spec/template/spec"
	}
	return "spec/template/spec"
}

// formatKustomizeGVK qualifies kind with the group and version that Kustomize compares.
func formatKustomizeGVK(kind string) string {
	switch group := defaultGroup(kind); {
	case group == "apps", kind == "ReplicationController":
		return kind
	case group == rbacGroup, group == admissionGroup:
		return group + "//" + kind
	default:
		return group + "/v1/" + kind
	}
}
