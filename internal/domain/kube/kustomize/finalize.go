package kustomize

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"yisp/internal/domain/kube/manifest"
	"yisp/internal/limit"
	"yisp/internal/parallel"
	"yisp/internal/traverse"
	"yisp/value"
)

// finalize runs the steps that Kustomize runs only at the top level, and returns the objects.
func (b *builder) finalize(acc *accumulator, k kustomization) ([]value.Value, error) {
	b.addHashSuffixes(acc)
	if err := b.updateNameReferences(acc); err != nil {
		return nil, err
	}
	if err := b.expandVars(acc); err != nil {
		return nil, err
	}
	var kept []resource
	for _, i := range acc.listIndexes() {
		r := acc.resources[i]
		local := r.object.Get("metadata").Get("annotations").Get("config.kubernetes.io/local-config")
		if local.Exists() && scalarText(local) != "false" {
			b.Origins.RecordDeletedDocument(r.object, local,
				b.NewOp("removed", "local-config", b.Origins.Pos(local)))
			continue
		}
		if err := b.validateUniqueID(acc, i); err != nil {
			return nil, err
		}
		kept = append(kept, r)
	}
	if err := b.sortResources(kept, k.Get("sortOptions")); err != nil {
		return nil, err
	}
	objects := make([]value.Value, len(kept))
	for i, r := range kept {
		if err := b.rejectInternalAnnotations(r.object); err != nil {
			return nil, err
		}
		serialized := b.serializeForOutput(editMetadata(r.object, "annotations", removeBuildAnnotations))
		if serialized.firstRoundedInteger.Exists() {
			b.Warn(b.Origins.Errorf(serialized.firstRoundedInteger,
				"Kustomize does not preserve an integer of over 64 bits").
				Hint("to keep its digits, put it in quotes"))
		}
		objects[i] = serialized.value
	}
	return objects, nil
}

// OutputCache memoizes serializeForOutput for large values. Builds that share one traverse a base's CRDs once and get
// identical values in memory, which lets them share validation and encoding too.
type OutputCache = parallel.Memo[value.Value, serializedValue]

// serializedValue is a value as it appears in Kustomize's output, with the first integer that lost digits, or None.
type serializedValue struct{ value, firstRoundedInteger value.Value }

func (b *builder) serializeForOutput(v value.Value) serializedValue {
	var s serializer
	if b.options.OutputCache == nil || !limit.IsLargeEnoughToCache(v) {
		serialized := s.roundTrip(v, false)
		return serializedValue{value: serialized, firstRoundedInteger: s.firstRoundedInteger}
	}
	return b.options.OutputCache.Get(v, func() serializedValue {
		inFlow := v.Style() == value.Flow
		serialized := traverse.MapChildren(v, func(child value.Value) value.Value {
			if child.Kind() != value.Map || !limit.IsLargeEnoughToCache(child) {
				return s.roundTrip(child, inFlow)
			}
			if inFlow {
				child = child.WithStyle(value.Flow)
			}
			result := b.serializeForOutput(child)
			s.firstRoundedInteger = cmp.Or(s.firstRoundedInteger, result.firstRoundedInteger)
			return result.value
		})
		return serializedValue{value: serialized, firstRoundedInteger: s.firstRoundedInteger}
	})
}

func (b *builder) addHashSuffixes(acc *accumulator) {
	for _, i := range acc.filter("", func(r resource) bool { return r.needsHash }) {
		r := acc.resources[i].withPreviousID()
		b.charge(r.object.ExpandedSize() * walkSteps)
		name := r.object.Get("metadata").Get("name")
		serialized := roundTripWithDefaultStyles(r.object.WithStyle(value.Unstyled))
		hashed := b.newOverlay("generated", "the generator", r.object).AppendHash(name, serialized)
		b.storeResource(acc, i, r, manifest.SetPath(r.object, []string{"metadata", "name"}, hashed))
	}
}

// isBuildAnnotation reports whether key is an annotation that tools like Kustomize add and remove during a build.
func isBuildAnnotation(key string) bool {
	switch strings.TrimPrefix(key, "internal.") {
	case "config.kubernetes.io/path", "config.kubernetes.io/index", "config.kubernetes.io/id", "config.k8s.io/id",
		"config.kubernetes.io/seqindent", "config.kubernetes.io/origin", "alpha.config.kubernetes.io/transformations",
		"config.kubernetes.io/annotations-migration-resource-id":
		return true
	}
	return false
}

func (b *builder) rejectInternalAnnotations(object value.Value) error {
	for _, e := range object.Get("metadata").Get("annotations").Entries() {
		if strings.HasPrefix(e.Name(), "internal.config.kubernetes.io/") && !isBuildAnnotation(e.Name()) {
			return b.newUnsupportedError(e.Key, "Kustomize's internal annotation "+e.Name())
		}
	}
	return nil
}

func removeBuildAnnotations(annotations value.Value) value.Value {
	for _, e := range annotations.Entries() {
		if isBuildAnnotation(e.Name()) {
			annotations = annotations.Without(e.Name())
		}
	}
	return stringifyValues(annotations)
}

// kindOrder maps the kinds that sort first to negative ranks, and those that sort last to positive ones.
type kindOrder map[string]int

func newKindOrder(first, last []string) kindOrder {
	r := kindOrder{}
	for i, kind := range first {
		r[kind] = i - len(first)
	}
	for i, kind := range last {
		r[kind] = i + 1
	}
	return r
}

var defaultKindOrder = sync.OnceValue(func() kindOrder {
	const first = "Namespace ResourceQuota StorageClass CustomResourceDefinition ServiceAccount PodSecurityPolicy " +
		"Role ClusterRole RoleBinding ClusterRoleBinding ConfigMap Secret Endpoints Service LimitRange PriorityClass " +
		"PersistentVolume PersistentVolumeClaim Deployment StatefulSet CronJob PodDisruptionBudget"
	return newKindOrder(strings.Fields(first),
		[]string{"MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"})
})

// compare orders kinds by rank, and then by a string in which a missing group, version or kind sorts last.
func (r kindOrder) compare(a, b gvk) int {
	if a == b {
		return 0
	}
	if order := cmp.Compare(r[a.kind], r[b.kind]); order != 0 {
		return order
	}
	text := func(g gvk) string {
		return cmp.Or(g.group, "~G") + "_" + cmp.Or(g.version, "~V") + "_" + cmp.Or(g.kind, "~K")
	}
	return strings.Compare(text(a), text(b))
}

func (b *builder) sortResources(resources []resource, options value.Value) error {
	order, custom := options.Get("order"), options.Get("legacySortOptions")
	switch {
	case order.Str() == "fifo" && custom.Exists():
		return b.Origins.Errorf(custom, "legacySortOptions needs order: legacy")
	case order.Str() == "fifo":
		return nil
	case options.Exists() && order.Str() != "legacy":
		return b.Origins.Errorf(options, "order must be fifo or legacy")
	}
	byKind := defaultKindOrder()
	if custom.Exists() {
		byKind = newKindOrder(toStringSlice(custom.Get("orderFirst")), toStringSlice(custom.Get("orderLast")))
	}
	sortKey := func(r resource) string {
		return cmp.Or(manifest.ScalarText(r.object.Get("metadata").Get("namespace")), "~X") + "|" + r.id.name
	}
	slices.SortStableFunc(resources, func(x, y resource) int {
		if x.id.gvk == y.id.gvk {
			return strings.Compare(sortKey(x), sortKey(y))
		}
		if x.id.kind == "Namespace" && y.id.kind == "Namespace" && (x.id.group == "" || y.id.group == "") {
			return byKind.compare(y.id.gvk, x.id.gvk) // The core group's Namespaces sort before any other's.
		}
		return byKind.compare(x.id.gvk, y.id.gvk)
	})
	return nil
}

func toStringSlice(list value.Value) []string {
	texts := make([]string, list.Len())
	for i, item := range list.Items() {
		texts[i] = item.Str()
	}
	return texts
}
