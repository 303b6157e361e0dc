package dangling

import (
	"yisp/internal/diag"
	"yisp/internal/domain/kube/manifest"
	"yisp/value"
)

// candidateSet contains the keys, ports or listeners of a target. The zero value is empty.
type candidateSet struct {
	texts  []string
	values map[string]value.Value
	// hasPlaceholder is set if a candidate is a placeholder, which may be replaced by any value.
	hasPlaceholder bool
}

// add adds v, unless it is empty or not a scalar.
func (c *candidateSet) add(v value.Value) {
	if manifest.ScalarText(v) == "" {
		return
	}
	text := v.CanonicalText()
	if c.values[text].Exists() {
		return
	}
	if c.values == nil {
		c.values = map[string]value.Value{}
	}
	c.texts = append(c.texts, text)
	c.values[text] = v
	c.hasPlaceholder = c.hasPlaceholder || isPlaceholder(v)
}

// addFromItems adds field of each item of list.
func (c *candidateSet) addFromItems(list value.Value, field string) {
	for _, item := range list.Items() {
		c.add(item.Get(field))
	}
}

// isKnownAbsent reports whether the scalar requested is known not to be in the set.
func (c *candidateSet) isKnownAbsent(requested value.Value) bool {
	return !c.hasPlaceholder && !c.values[requested.CanonicalText()].Exists()
}

// findNearMatch returns the candidate of which requested is most likely a typo, or None.
func (c *candidateSet) findNearMatch(requested value.Value) value.Value {
	return c.values[diag.FindNearMatch(requested.CanonicalText(), c.texts)]
}

// listItemField is a field of the items of a list in an object's spec.
type listItemField struct {
	owner       *object
	list, field string
}

// collectCandidates returns the values of the field key, which it caches.
func (f *referenceChecker) collectCandidates(key listItemField) candidateSet {
	c, isCached := f.candidatesByField[key]
	if !isCached {
		c.addFromItems(key.owner.value.Get("spec").Get(key.list), key.field)
		f.candidatesByField[key] = c
	}
	return c
}

// addSuggestions adds to warning the near match of requested in c, at its position, or else all of c, at ownerName.
func (f *referenceChecker) addSuggestions(
	warning *diag.Error, requested value.Value, c candidateSet, ownerName value.Value,
) {
	if near := c.findNearMatch(requested); near.Exists() {
		warning.AddRelated(f.origins.Pos(near), "the closest match").Hint("did you mean %s?", near.Preview())
		return
	}
	warning.AddRelated(f.origins.Pos(ownerName), "the target")
	if len(c.texts) > 0 {
		warning.Hint("it has %s", diag.FormatNames(c.texts))
	}
}
