package secrets

import (
	"math"
	"slices"
	"strconv"

	"yisp/internal/diag"
	"yisp/internal/domain"
	"yisp/value"
)

// scalarMapper replaces the scalars in a value.
type scalarMapper struct {
	replace func(scalar value.Value, c keyContext) value.Value
	// redactsKey, if set, reports whether the key of an entry is replaced with the placeholder.
	redactsKey func(*domain.ParentMap, value.Entry, keyContext) bool
	// remainingVisits is the number of values that may still be visited. Those after it are omitted.
	remainingVisits int
}

// visitScalars calls visit for each scalar in v, whose context is c.
func visitScalars(v value.Value, c keyContext, visit func(value.Value, keyContext)) {
	mapper := scalarMapper{remainingVisits: math.MaxInt, replace: func(scalar value.Value, c keyContext) value.Value {
		visit(scalar, c)
		return scalar
	}}
	mapper.mapValue(v, c)
}

// mapValue returns v, whose context is c, with its scalars replaced. It returns v itself if nothing changes.
func (m *scalarMapper) mapValue(v value.Value, c keyContext) value.Value {
	m.remainingVisits--
	if c.level == public && v.Len() > 0 && c.isReadAsCredential != nil && c.isReadAsCredential(v) {
		c.level = nearCredential
	}
	switch v.Kind() {
	case value.Map:
		parent := c.newParentMap(v)
		redactedCount := 0
		entries, isChanged := mapChildren(m, v.Entries(), func(_ int, e value.Entry) value.Entry {
			mapped := value.Entry{Key: e.Key, Value: m.mapValue(e.Value, c.enterField(parent, e.Name()))}
			if m.redactsKey != nil && m.redactsKey(parent, e, c) {
				mapped.Key = newPlaceholder(e.Key)
				if redactedCount++; redactedCount > 1 { // The keys of a map must differ.
					mapped.Key = value.NewString(diag.RedactedPlaceholder + strconv.Itoa(redactedCount)).
						At(e.Key.Origin())
				}
			}
			return mapped
		})
		if isChanged {
			return value.NewMap(entries...).At(v.Origin())
		}
	case value.List:
		items, isChanged := mapChildren(m, v.Items(), func(index int, item value.Value) value.Value {
			return m.mapValue(item, c.enterItem(v, index))
		})
		if isChanged {
			return value.NewList(items).InheritFrom(v)
		}
	case value.Tagged:
		tag, inner := v.Tag()
		if c.level != secret && isReferenceTag(tag) {
			break
		}
		if mapped := m.mapValue(inner, c); mapped != inner {
			return value.NewTagged(tag, mapped).At(v.Origin())
		}
	case value.None, value.Func, value.Type:
	default:
		return m.replace(v, c)
	}
	return v
}

// mapChildren applies replace to children. It copies them only if one changes.
func mapChildren[Child comparable](
	m *scalarMapper, children []Child, replace func(int, Child) Child,
) (mapped []Child, isChanged bool) {
	mapped = children[:min(len(children), max(0, m.remainingVisits))]
	for index, child := range mapped {
		if replacement := replace(index, child); replacement != child {
			if !isChanged {
				mapped, isChanged = slices.Clone(mapped), true
			}
			mapped[index] = replacement
		}
	}
	return slices.Clip(mapped), isChanged || len(mapped) < len(children)
}

// isReferenceTag reports whether another tool's tag marks the name of a value, as in !Ref DBPassword.
func isReferenceTag(tag string) bool { return tag == "!Ref" || tag == "!GetAtt" }
