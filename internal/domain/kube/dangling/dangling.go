// Package dangling warns about references that the API server accepts but that the build itself shows to be broken.
//
// A build is seldom all that a cluster contains, so a target that is merely absent is not an error. Every warning has
// evidence at a second position in the build: the object that lacks a key or a port, or a near match of the name.
package dangling

import (
	"strings"

	"yisp/internal/diag"
	"yisp/internal/domain/kube/manifest"
	"yisp/internal/domain/kube/refs"
	"yisp/internal/domain/kube/schemas"
	"yisp/internal/provenance"
	"yisp/internal/schema"
	"yisp/value"
)

// object is a Kubernetes object of the build.
type object struct {
	manifest.ID
	value value.Value
	pods  []refs.PodSpec
}

// name returns the object's name as a value with its position.
func (o *object) name() value.Value { return o.value.Get("metadata").Get("name") }

// isCustom reports whether o is a custom resource, from which an operator derives pods or other objects.
func (o *object) isCustom() bool {
	return strings.Contains(o.Group, ".") && !strings.HasSuffix(o.Group, ".k8s.io")
}

// referenceChecker checks the references in one build. It is not safe for concurrent use.
type referenceChecker struct {
	origins *provenance.Origins
	targets *targetIndex
	pods    *podIndex
	// subPathCache belongs to the pod whose volumes were checked last.
	subPathCache subPathIndex
	// candidatesByField caches the ports of Services and the listeners of Gateways, which many references may look up.
	candidatesByField map[listItemField]candidateSet

	warnings diag.List
	// reported limits a typo in a template to one warning, however many objects the template produced.
	reported map[warningKey]bool
}

// warningKey identifies a warning by the position and the text of its value.
type warningKey struct {
	pos  diag.Pos
	text string
}

// Find returns a warning for each broken reference among a build's documents. The objects need not be valid.
func Find(registry *schemas.Registry, origins *provenance.Origins, docs []value.Value) diag.List {
	docs = manifest.FlattenLists(docs)
	objects := make([]object, 0, len(docs))
	for _, doc := range docs {
		if manifest.IsObject(doc) {
			id := manifest.Identify(doc)
			objects = append(objects, object{ID: id, value: doc, pods: findPodSpecs(id, doc)})
		}
	}
	f := referenceChecker{
		origins:           origins,
		targets:           newTargetIndex(registry.WithCRDs(origins, docs), objects),
		pods:              newPodIndex(objects),
		candidatesByField: map[listItemField]candidateSet{},
		reported:          map[warningKey]bool{},
	}
	var references []refs.Reference
	for i := range objects {
		if len(f.warnings) >= schema.MaxViolations {
			break
		}
		referrer := &objects[i]
		references = refs.AppendReferences(references[:0], referrer.ID, referrer.value, referrer.pods)
		for _, ref := range references {
			f.checkReference(referrer, ref)
		}
		for _, pod := range referrer.pods {
			f.checkProbes(referrer, pod.Spec)
		}
		f.checkSelector(referrer)
	}
	return f.warnings
}

// findPodSpecs is refs.PodSpecs, without its search of the whole object for the most common kinds.
func findPodSpecs(id manifest.ID, doc value.Value) []refs.PodSpec {
	switch {
	case id.Group == "apps":
		path := []string{"spec", "template", "spec"}
		return []refs.PodSpec{{Spec: manifest.GetPath(doc, path), Path: path}}
	case id.Group == "" && (id.Kind == "Service" || id.Kind == "ConfigMap" || id.Kind == "Secret"):
		return nil
	}
	return refs.PodSpecs(doc)
}

func (f *referenceChecker) checkReference(referrer *object, ref refs.Reference) {
	if ref.Parent.Get("optional").Bool() {
		return
	}
	target, scopes := f.targets.resolve(referrer, ref)
	if target == nil {
		f.checkName(referrer, ref, scopes)
		return
	}
	switch {
	case target.Group == "" && (target.Kind == "ConfigMap" || target.Kind == "Secret"):
		f.checkKeys(referrer, ref, target)
	case target.Group == "" && target.Kind == "Service":
		f.checkServicePort(referrer, ref, target)
	case target.Kind == "Gateway":
		f.checkGatewayListener(referrer, ref, target)
	}
}

// warn records a warning at source in referrer, and returns it for adding hints and related positions.
func (f *referenceChecker) warn(referrer *object, source value.Value, format string, args ...any) *diag.Error {
	warning := f.origins.Errorf(source, format, args...)
	warning.Message = referrer.ShortString() + ": " + warning.Message
	if !f.isSuppressed(source) {
		f.reported[f.newWarningKey(source)] = true
		f.warnings = append(f.warnings, warning)
	}
	return warning
}

// isSuppressed reports whether a warning about v would be a duplicate, exceed the limit, or concern a placeholder.
func (f *referenceChecker) isSuppressed(v value.Value) bool {
	return len(f.warnings) >= schema.MaxViolations || f.reported[f.newWarningKey(v)] || isPlaceholder(v)
}

// isPlaceholder reports whether another tool will replace v before it is applied, as Flux does with ${NAME} and SOPS
// with ENC[…]. No name, key or label can have these characters.
func isPlaceholder(v value.Value) bool { return strings.ContainsAny(v.Str(), "${[") }

func (f *referenceChecker) newWarningKey(v value.Value) warningKey {
	return warningKey{pos: f.origins.Pos(v), text: manifest.ScalarText(v)}
}
