package kustomize

// Kustomize stores resourceBuildAnnotations among an object's annotations, where a transformer can drop or copy them.

import (
	"slices"

	"yisp/value"
)

// dropBuildAnnotations returns r without its resourceBuildAnnotations, which Kustomize loses when a patch replaces all
// annotations.
func (b *builder) dropBuildAnnotations(r resource, cause value.Value) resource {
	if r.needsHash || r.matchesPreviousID(func(id resourceID) bool { return id.name != r.id.name }) {
		b.Warn(b.Origins.Errorf(cause, "this replaces the annotations in which Kustomize tracks %s", r).
			Hint("its name gets no hash, and references to its old names are not updated"))
	}
	r.resourceBuildAnnotations = resourceBuildAnnotations{}
	return r
}

// isAnnotationsPath reports whether segments selects an object's annotations, or its whole metadata.
func isAnnotationsPath(segments []string) bool {
	return slices.Equal(segments, []string{"metadata"}) || slices.Equal(segments, []string{"metadata", "annotations"})
}

// hasBuildAnnotations reports whether Kustomize would have internal annotations on r.
func (r resource) hasBuildAnnotations() bool { return r.previousIDs != nil || r.isGenerated }

// warnIfCopyingBuildAnnotations warns at cause if copying segments from r would copy Kustomize's internal annotations.
func (b *builder) warnIfCopyingBuildAnnotations(r resource, segments []string, cause value.Value) {
	if r.hasBuildAnnotations() && isAnnotationsPath(segments) {
		b.Warn(b.Origins.Errorf(cause, "Kustomize would also copy the annotations in which it tracks %s", r).
			Hint("yisp copies only the object's own; to get the same output from both, copy them individually"))
	}
}
