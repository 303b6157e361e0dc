package dangling

import (
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/domain/kube/manifest"
	"yisp/value"
)

// checkSelector warns if referrer's selector nearly matches some pods, or if a Service's pods lack its ports.
func (f *referenceChecker) checkSelector(referrer *object) {
	selector := findPodSelector(referrer).Entries()
	if len(selector) == 0 {
		return
	}
	selected, known := f.pods.selectPods(referrer.Namespace, selector)
	if !known {
		return
	}
	isService := referrer.Kind == "Service"
	if len(selected) > 0 {
		if isService {
			f.checkTargetPorts(referrer, selected)
		}
		return
	}
	f.pods.buildTypoIndexes()
	if !f.checkLabelTypo(referrer, selector) && isService {
		f.checkSameNameWorkload(referrer, selector)
	}
}

// findPodSelector returns the labels by which o selects pods that it does not create, or None.
func findPodSelector(o *object) value.Value {
	switch {
	case o.Kind == "Service" && o.Group == "":
		if spec := o.value.Get("spec"); spec.Get("type").Str() != "ExternalName" {
			return spec.Get("selector")
		}
	case o.Kind == "PodDisruptionBudget" && o.Group == "policy":
		return o.value.Get("spec").Get("selector").Get("matchLabels")
	case o.Kind == "NetworkPolicy" && o.Group == "networking.k8s.io":
		return o.value.Get("spec").Get("podSelector").Get("matchLabels")
	}
	return value.Value{}
}

// checkLabelTypo warns, and returns true, if fixing one typo in selector would make it match pods.
func (f *referenceChecker) checkLabelTypo(referrer *object, selector []value.Entry) bool {
	// A label that some pod has was not mistyped.
	i := slices.IndexFunc(selector, func(entry value.Entry) bool {
		return f.pods.byLabel[newLabel(referrer.Namespace, entry)] == nil
	})
	if i < 0 {
		return false
	}
	corrected := slices.Clone(selector)
	for intended := range f.pods.typoIndexes[referrer.Namespace].findNearMatches(newLabel(referrer.Namespace,
		selector[i]).String()) {
		key, text, _ := strings.Cut(intended, "=")
		corrected[i] = value.Field(key, value.NewString(text))
		if selected, _ := f.pods.selectPods(referrer.Namespace, corrected); len(selected) > 0 {
			f.warnUnmatchedLabel(referrer, selector[i], selected[0], key).Hint("did you mean %q?", key+": "+text)
			return true
		}
	}
	return false
}

// checkSameNameWorkload warns if exactly one label of selector does not match the workload with the name of service.
func (f *referenceChecker) checkSameNameWorkload(service *object, selector []value.Entry) {
	workloadPod := f.pods.byOwner[manifest.ID{Namespace: service.Namespace, Name: service.Name}]
	if workloadPod == nil {
		return
	}
	unmatched := workloadPod.findUnmatchedLabels(selector)
	if len(unmatched) != 1 || isRuntimeLabelKey(unmatched[0].Name()) {
		return
	}
	key := unmatched[0].Name()
	actual := workloadPod.labels().Get(key)
	if isPlaceholder(actual) {
		return
	}
	warning := f.warnUnmatchedLabel(service, unmatched[0], workloadPod, key)
	if actual.Exists() {
		warning.Hint("did you mean %q?", key+": "+manifest.ScalarText(actual))
	} else {
		warning.Hint("those pods have no label %q", key)
	}
}

// isRuntimeLabelKey reports whether key looks like a label that a controller adds to a pod, such as to mark a leader.
func isRuntimeLabelKey(key string) bool {
	const words = "pod-name pod-index -hash role leader master primary active"
	return slices.ContainsFunc(strings.Fields(words), func(word string) bool { return strings.Contains(key, word) })
}

// warnUnmatchedLabel warns that the selector label requested does not match nearestPod, whose closest label is key.
func (f *referenceChecker) warnUnmatchedLabel(
	referrer *object, requested value.Entry, nearestPod *pod, key string,
) *diag.Error {
	source := requested.Value
	if requested.Name() != key {
		source = requested.Key
	}
	match := nearestPod.labels().Get(key)
	if !match.Exists() {
		match = nearestPod.owner.name()
	}
	warning := f.warn(referrer, source,
		"the selector matches no pod in the build, and differs from the pods of %s in %q",
		nearestPod.owner.ShortString(), requested.Name()+": "+manifest.ScalarText(requested.Value))
	return warning.AddRelated(f.origins.Pos(match), "the closest match")
}
