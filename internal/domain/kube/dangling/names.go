package dangling

import (
	"iter"

	"yisp/internal/diag"
	"yisp/internal/domain/kube/refs"
	"yisp/value"
)

// checkName warns if the target of ref, which is in none of scopes, is one typo away from a known name.
func (f *referenceChecker) checkName(referrer *object, ref refs.Reference, scopes []nameScope) {
	known := f.targets.collectKnownNames()
	name := ref.Target.Name
	warnNearMatch := func(match value.Value) *diag.Error {
		warning := f.warn(referrer, ref.Name, "the build has no %s %q", ref.Target.Kind, name)
		return warning.AddRelated(f.origins.Pos(match), "the closest match")
	}
	for _, s := range scopes {
		match := known.nameValues[s.id(name)]
		if !match.Exists() {
			continue
		}
		// An operator creates the object, or else a generator has appended a hash to its name.
		if match.Text() != name && !ref.Optional {
			warnNearMatch(match).Hint("did you mean %q, with its hash?", match.Text())
		}
		return
	}
	if f.checkNamespace(referrer, ref, scopes[0]) || known.typoExemptNames[name] {
		return
	}
	for _, s := range scopes {
		// An object without a namespace may be applied to this one.
		if known.nameValues[nameScope{group: s.group, kind: s.kind}.id(name)].Exists() {
			return
		}
		for prefix, suffix := range listAffixes(referrer.Name, name) {
			intended, match := known.findNearMatch(s, prefix+name+suffix)
			if !match.Exists() || !sharesAffixes(prefix+name+suffix, intended, len(prefix), len(suffix)) {
				continue
			}
			warnNearMatch(match).Hint("did you mean %q?", intended[len(prefix):len(intended)-len(suffix)])
			return
		}
	}
}

// checkNamespace warns, and returns true, if the namespace in ref is one typo away from its target's.
func (f *referenceChecker) checkNamespace(referrer *object, ref refs.Reference, s nameScope) bool {
	if !ref.Namespace.Exists() {
		return false
	}
	known := f.targets.collectKnownNames()
	actual := s.namespace
	for intended := range known.namespaces.findNearMatches(actual) {
		s.namespace = intended
		if match := known.nameValues[s.id(ref.Target.Name)]; match.Exists() {
			f.warn(referrer, ref.Namespace, "the build has no %s %q in %q", s.kind, ref.Target.Name, actual).
				AddRelated(f.origins.Pos(match), "the closest match").
				Hint("did you mean the namespace %q?", intended)
			return true
		}
	}
	return false
}

// listAffixes yields the prefixes and suffixes that an overlay may have added to the names of referrer and of its
// target, starting with none. An overlay updates a reference only if it finds the target, so a mistyped one lacks them.
func listAffixes(referrer, name string) iter.Seq2[string, string] {
	// A short name is too likely to be a near match of a part of another name by chance.
	const minNameLength = 6
	return func(yield func(prefix, suffix string) bool) {
		if !yield("", "") || len(name) < minNameLength || len(referrer) > maxWordLength {
			return
		}
		for i := range len(referrer) {
			if referrer[i] == '-' && (!yield(referrer[:i+1], "") || !yield("", referrer[i:])) {
				return
			}
		}
	}
}

// sharesAffixes reports whether a and b have the same first start bytes and the same last end bytes.
func sharesAffixes(a, b string, start, end int) bool {
	return start+end < len(b) && a[:start] == b[:start] && a[len(a)-end:] == b[len(b)-end:]
}
