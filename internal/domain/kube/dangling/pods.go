package dangling

import (
	"yisp/internal/domain/kube/manifest"
	"yisp/value"
)

// pod is a Pod, or a template of pods.
type pod struct {
	owner          *object
	metadata, spec value.Value
	// ports is nil until portNames has read them.
	ports *candidateSet
}

func (p *pod) labels() value.Value { return p.metadata.Get("labels") }

// portNames returns the names of the ports of all the pod's containers.
func (p *pod) portNames() *candidateSet {
	if p.ports == nil {
		p.ports = new(candidateSet)
		for container := range listContainers(p.spec) {
			p.ports.addFromItems(container.Get("ports"), "name")
		}
	}
	return p.ports
}

// mayHaveInjectedPorts reports whether an operator or a sidecar injector may add containers to the pod.
func (p *pod) mayHaveInjectedPorts() bool {
	return p.owner.isCustom() || hasMetadataKeyContaining(p.metadata, "inject", "sidecar")
}

// findUnmatchedLabels returns the entries of selector that the pod's labels do not match.
func (p *pod) findUnmatchedLabels(selector []value.Entry) []value.Entry {
	var unmatched []value.Entry
	labels, matcher := p.labels(), manifest.LabelMatcher{Text: manifest.ScalarText}
	for _, expected := range selector {
		if !matcher.HasLabels(labels, expected) {
			unmatched = append(unmatched, expected)
		}
	}
	return unmatched
}

// label is a key and a value among the pods of one namespace.
type label struct {
	namespace, key, value string
}

func newLabel(namespace string, entry value.Entry) label {
	return label{namespace: namespace, key: entry.Name(), value: manifest.ScalarText(entry.Value)}
}

func (l label) String() string { return l.key + "=" + l.value }

// podIndex finds the pods of a build by their labels.
type podIndex struct {
	all     []pod
	byLabel map[label][]*pod

	// These are nil until a selector matches no pod.
	typoIndexes map[string]typoIndex // the labels in each namespace
	byOwner     map[manifest.ID]*pod // by the namespace and the name of a built-in workload
}

func newPodIndex(objects []object) *podIndex {
	x := new(podIndex)
	for i := range objects {
		owner := &objects[i]
		for _, spec := range owner.pods {
			if len(spec.Path) == 0 {
				continue
			}
			template := manifest.GetPath(owner.value, spec.Path[:len(spec.Path)-1])
			x.all = append(x.all, pod{owner: owner, metadata: template.Get("metadata"), spec: spec.Spec})
		}
	}
	x.byLabel = make(map[label][]*pod, len(x.all))
	for i := range x.all {
		p := &x.all[i]
		for _, entry := range p.labels().Entries() {
			l := newLabel(p.owner.Namespace, entry)
			x.byLabel[l] = append(x.byLabel[l], p)
		}
	}
	return x
}

// selectPods returns the pods that match selector, which must not be empty. To keep the time linear, it returns false
// if each of the labels is on more than maxCandidates pods.
func (x *podIndex) selectPods(namespace string, selector []value.Entry) (pods []*pod, known bool) {
	const maxCandidates = 100
	candidates := x.byLabel[newLabel(namespace, selector[0])]
	for _, entry := range selector[1:] {
		if others := x.byLabel[newLabel(namespace, entry)]; len(others) < len(candidates) {
			candidates = others
		}
	}
	if len(candidates) > maxCandidates {
		return nil, false
	}
	for _, p := range candidates {
		if len(p.findUnmatchedLabels(selector)) == 0 {
			pods = append(pods, p)
		}
	}
	return pods, true
}

// buildTypoIndexes fills the indexes that are needed only when a selector matches no pod.
func (x *podIndex) buildTypoIndexes() {
	if x.typoIndexes != nil {
		return
	}
	x.typoIndexes = map[string]typoIndex{}
	x.byOwner = map[manifest.ID]*pod{}
	labelsIn := map[string][]string{}
	for i := range x.all {
		p := &x.all[i]
		if p.owner.Group == "apps" || p.owner.Group == "" {
			x.byOwner[manifest.ID{Namespace: p.owner.Namespace, Name: p.owner.Name}] = p
		}
		for _, entry := range p.labels().Entries() {
			l := newLabel(p.owner.Namespace, entry)
			if x.byLabel[l][0] == p {
				labelsIn[l.namespace] = append(labelsIn[l.namespace], l.String())
			}
		}
	}
	for namespace, labels := range labelsIn {
		x.typoIndexes[namespace] = newTypoIndex(labels)
	}
}
