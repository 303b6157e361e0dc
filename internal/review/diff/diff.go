// Package diff compares two builds as data, and finds the line that caused each change.
package diff

import (
	"context"
	"slices"

	"yisp/internal/diag"
	"yisp/internal/domain"
	"yisp/internal/format/emit"
	"yisp/internal/patch"
	"yisp/internal/provenance"
	"yisp/internal/review/secrets"
	"yisp/value"
)

// Kind is a kind of change.
type Kind string

// The kinds of change.
const (
	Added     Kind = "added"
	Removed   Kind = "removed"
	Changed   Kind = "changed"
	Reordered Kind = "reordered" // the same items of a keyed list, or keys of an ordered map, in another order
)

// Change is one difference.
type Change struct {
	Resource string // the object, block or document, as its domain names it
	Path     string // within the resource, in the syntax of explain
	Pointer  string // the same as a JSON Pointer
	Kind     Kind
	Old      *Side // nil for an addition
	New      *Side // nil for a removal
	// Cause is the line of the input that differs, or of the removal. It is zero if that is uncertain.
	Cause diag.Position
	// Destroyed is what applying the new build would destroy. It is set only on a resource's first change.
	Destroyed []domain.DestroyedResource
	// IsFile is set for a file that the backend reads directly. Resource is then its name, and both sides are nil.
	IsFile bool

	shortAddress string // identifies the resource in any environment
}

// Side is one redacted version of a value, with its position.
type Side struct {
	diag.Position
	value value.Value
	// original is the string before redaction. It only decides which lines differ.
	original string
	origins  *provenance.Origins
}

// JSON returns the value as JSON.
func (s *Side) JSON() []byte { return emit.FormatLenientJSON(context.Background(), s.origins, s.value) }

// Diff is the differences between two builds.
type Diff struct {
	Changes []Change
	// UnreadFiles are the changed configuration files that neither build read.
	UnreadFiles []string
	// Warnings are those of the new build.
	Warnings []diag.Problem

	old, new domain.Build
	domains  domain.Set
	policy   *secrets.Policy
	// oldScope and newScope are the scopes of the two builds' documents.
	oldScope, newScope secrets.Scope
	pairs              []domain.Pair
	domain             domain.Domain
	causes             *causeFinder
	// isPartial is set when fields are ignored, which a patch would still contain.
	isPartial bool
	// hasRedactedChange is set when a changed value is redacted, so that no patch can be shown.
	hasRedactedChange bool
	// reordersKeys is set when a significant key order differs, which no patch can express.
	reordersKeys bool
}

// Options configure a comparison.
type Options struct {
	// Ignore lists the fields to omit.
	Ignore []string
	// IsUnchanged is set if the builds are of two revisions. It reports whether both have the same file at a path.
	IsUnchanged func(path string) bool
}

// Compare finds the differences between two recording builds, whose documents must be within the size limit.
func Compare(
	ctx context.Context, oldBuild, newBuild domain.Build, domains domain.Set,
	oldPolicy, policy *secrets.Policy, o Options,
) (*Diff, error) {
	// Both sides use the same domain, even if one of them is empty.
	detected := domains.Detect(slices.Concat(oldBuild.Docs, newBuild.Docs))
	d := &Diff{
		old:       oldBuild,
		new:       newBuild,
		domains:   domains,
		policy:    policy,
		oldScope:  oldPolicy.NewRootScope(oldBuild.Origins, oldBuild.Docs),
		newScope:  policy.NewRootScope(newBuild.Origins, newBuild.Docs),
		domain:    detected,
		causes:    newCauseFinder(oldBuild, newBuild, detected, o.IsUnchanged),
		isPartial: len(o.Ignore) > 0,
		pairs:     detected.PairResources(detected.ListResources(oldBuild), detected.ListResources(newBuild)),
	}
	secrets.PairBuilds(d.oldScope, d.newScope)
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	c := comparer{Diff: d, ctx: ctx, abortWithError: stop}
	c.ignorer = ignoredFieldParser{fields: o.Ignore, domain: detected, parsed: map[string]patch.Pointer{}}
	c.compareResources()
	return d, context.Cause(ctx)
}
