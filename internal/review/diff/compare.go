package diff

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"yisp/internal/align"
	"yisp/internal/diag"
	"yisp/internal/domain"
	"yisp/internal/format/emit"
	"yisp/internal/patch"
	"yisp/internal/provenance"
	"yisp/internal/review/secrets"
	"yisp/internal/schema"
	"yisp/value"
)

// maxChanges bounds the memory of a diff.
const maxChanges = 250_000

// comparer traverses two builds in parallel, and adds the differences to its Diff.
type comparer struct {
	*Diff
	ctx            context.Context
	abortWithError func(error) // ends the walk with an error
	ignorer        ignoredFieldParser
}

// location is one path in both builds. One of its two values may be None.
type location struct {
	old, new           value.Value
	oldScope, newScope secrets.Scope

	// embedding is set inside a string that is compared as data.
	embedding *embeddedDocument
	ignored   ignoredPaths

	resource, shortAddress string
	path                   patch.Pointer
	schema                 *schema.Schema
	// ancestry links to the ancestors of the values, which may contain the cause of a change.
	ancestry *ancestorChain
}

// child returns the location of the children oldValue and newValue at step.
func (loc location) child(step string, oldValue, newValue value.Value, s *schema.Schema) location {
	key := loc.newScope.RedactKey(loc.new, loc.oldScope.RedactKey(loc.old, step))
	return location{
		old:          oldValue,
		new:          newValue,
		embedding:    loc.embedding,
		shortAddress: loc.shortAddress,
		oldScope:     loc.oldScope.Enter(loc.old, step),
		newScope:     loc.newScope.Enter(loc.new, step),
		resource:     loc.resource,
		path:         append(slices.Clip(loc.path), patch.Segment{Key: key}),
		schema:       s,
		ancestry:     loc.newChildAncestorChain(step),
	}
}

func (c comparer) compareResources() {
	destroyed := map[int][]domain.DestroyedResource{}
	if finder, ok := c.domain.(domain.DestructionFinder); ok {
		for _, resource := range finder.FindDestroyed(c.pairs) {
			destroyed[resource.PairIndex] = append(destroyed[resource.PairIndex], resource)
		}
	}
	for i, p := range c.pairs {
		isSame := value.Equal(p.Old.Value, p.New.Value)
		var ordered [][]string
		if orderer, ok := c.domain.(domain.KeyOrderProvider); ok {
			ordered = orderer.ListOrderedMaps(p.New)
		}
		if isSame && ordered == nil && destroyed[i] == nil {
			continue
		}
		ignored, err := c.ignorer.getPaths(p)
		if err != nil {
			c.abortWithError(err)
			return
		}
		if ignored.matchesCurrentLocation() {
			continue
		}
		loc := location{
			ignored:      ignored,
			shortAddress: cmp.Or(p.New.ShortAddress, p.Old.ShortAddress),
			old:          p.Old.Value,
			new:          p.New.Value,
			oldScope:     c.oldScope.EnterResource(p.Old),
			newScope:     c.newScope.EnterResource(p.New),
			resource:     p.Label,
			schema:       p.New.SchemaOrNil(),
			ancestry:     c.causes.newAncestorChain(p),
		}
		first := len(c.Changes)
		if !loc.new.Exists() {
			c.addChange(loc, Removed, c.causes.findCause(loc))
		} else if !isSame {
			c.compare(loc)
		}
		for _, path := range ordered {
			c.compareKeyOrder(loc, path)
		}
		c.addDestroyed(loc, first, destroyed[i])
	}
}

// addDestroyed attaches destroyed to the resource's first change, whose index is first.
func (c comparer) addDestroyed(loc location, first int, destroyed []domain.DestroyedResource) {
	if destroyed == nil || c.ctx.Err() != nil {
		return
	}
	if len(c.Changes) == first {
		// The resource was only renamed, so it has no change to attach them to.
		c.addChange(loc, Changed, c.causes.findCause(loc))
	}
	c.Changes[first].Destroyed = destroyed
}

// compareKeyOrder reports the map at path below loc if its common keys are in a different order.
func (c comparer) compareKeyOrder(loc location, path []string) {
	for _, step := range path {
		loc = loc.child(step, loc.old.Child(step), loc.new.Child(step), nil)
	}
	oldKeys, newKeys := listCommonKeys(loc.old, loc.new), listCommonKeys(loc.new, loc.old)
	if value.Equal(oldKeys, newKeys) {
		return
	}
	cause := c.causes.findCause(loc)
	loc.old = oldKeys
	loc.new = newKeys
	c.reordersKeys = true
	c.addChange(loc, Reordered, cause)
}

// listCommonKeys returns, as a list, the keys of m that other has too.
func listCommonKeys(m, other value.Value) value.Value {
	var keys []value.Value
	for _, name := range m.Names() {
		if other.Get(name).Exists() {
			keys = append(keys, value.NewString(name))
		}
	}
	return value.NewList(keys).At(m.Origin())
}

// compare reports the differences at and below loc, whose new value must exist.
func (c comparer) compare(loc location) {
	if c.ctx.Err() != nil {
		return
	}
	switch {
	case !loc.old.Exists():
		c.addChange(loc, Added, c.causes.findCause(loc))
	case loc.old.Kind() == value.Map && loc.new.Kind() == value.Map:
		c.compareMaps(loc)
	case loc.old.Kind() == value.List && loc.new.Kind() == value.List:
		c.compareLists(loc)
	default:
		if !c.compareEmbedded(loc) {
			c.addChange(loc, Changed, c.causes.findCause(loc))
		}
	}
}

// compareChild compares two children of the collections at parent. Either may be None.
func (c comparer) compareChild(parent location, step string, oldValue, newValue value.Value, s *schema.Schema) {
	if c.ctx.Err() != nil || value.Equal(oldValue, newValue) {
		return
	}
	loc := parent.child(step, oldValue, newValue, s)
	if newValue.Exists() {
		loc.ignored = parent.ignored.descend(parent.new, step, newValue)
	} else {
		loc.ignored = parent.ignored.descend(parent.old, step, oldValue)
	}
	if loc.isIgnored() {
		return
	}
	if newValue.Exists() {
		c.compare(loc)
	} else {
		c.addChange(loc, Removed, c.causes.findCause(loc))
	}
}

func (c comparer) compareMaps(loc location) {
	for _, e := range loc.old.Entries() {
		if !loc.new.Get(e.Name()).Exists() {
			c.compareChild(loc, e.Name(), e.Value, value.Value{}, nil)
		}
	}
	for _, e := range loc.new.Entries() {
		c.compareChild(loc, e.Name(), loc.old.Get(e.Name()), e.Value, loc.schema.Field(e.Name()))
	}
}

// compareLists pairs items by key if all keys are unique, and otherwise by sequence alignment.
func (c comparer) compareLists(loc location) {
	_, keys := loc.schema.Strategy()
	if keys == nil {
		keys = []string{value.NameField}
	}
	oldList, oldIsKeyed := newKeyedList(loc.old, loc.schema.Items(), keys)
	newList, newIsKeyed := newKeyedList(loc.new, loc.schema.Items(), keys)
	if oldIsKeyed && newIsKeyed {
		c.compareKeyedLists(loc, oldList, newList, keys[0])
		return
	}
	for _, m := range align.DiffItems(loc.old.Items(), loc.new.Items()) {
		c.compareChild(loc, strconv.Itoa(m.Index()), loc.old.Item(m.Old), loc.new.Item(m.New), loc.schema.Items())
	}
}

// keyedList is a list whose items all have distinct identities.
type keyedList struct {
	order []string
	items map[string]value.Value
}

// newKeyedList reports false unless every item has a unique identity.
func newKeyedList(list value.Value, s *schema.Schema, keys []string) (keyedList, bool) {
	keyed := keyedList{items: make(map[string]value.Value, list.Len())}
	for _, item := range list.Items() {
		identity, missing := s.GetItemKey(item, keys)
		if missing != "" || keyed.items[identity].Exists() || !item.Get(keys[0]).Exists() {
			return keyedList{}, false
		}
		keyed.order = append(keyed.order, identity)
		keyed.items[identity] = item
	}
	return keyed, true
}

// listCommonKeys returns the identities that the other list has too, in this list's order.
func (l keyedList) listCommonKeys(other keyedList) []string {
	lacks := func(identity string) bool { return !other.items[identity].Exists() }
	return slices.DeleteFunc(slices.Clone(l.order), lacks)
}

// listFieldValues returns field of each item in identities, as a list.
func (l keyedList) listFieldValues(identities []string, field string) value.Value {
	fields := make([]value.Value, len(identities))
	for i, identity := range identities {
		fields[i] = l.items[identity].Get(field)
	}
	return value.NewList(fields)
}

// compareKeyedLists compares lists whose items are named in a path by the given field.
func (c comparer) compareKeyedLists(loc location, oldList, newList keyedList, field string) {
	step := func(item value.Value) string { return field + "=" + item.Get(field).CanonicalText() }
	for _, identity := range oldList.order {
		if item := oldList.items[identity]; !newList.items[identity].Exists() {
			c.compareChild(loc, step(item), item, value.Value{}, nil)
		}
	}
	for _, identity := range newList.order {
		item := newList.items[identity]
		c.compareChild(loc, step(item), oldList.items[identity], item, loc.schema.Items())
	}

	// Order matters: it decides how $(VAR) resolves, and when init containers run.
	oldOrder, newOrder := oldList.listCommonKeys(newList), newList.listCommonKeys(oldList)
	if slices.Equal(oldOrder, newOrder) {
		return
	}
	cause := c.causes.findCause(loc)
	loc.old = oldList.listFieldValues(oldOrder, field).InheritFrom(loc.old)
	loc.new = newList.listFieldValues(newOrder, field).InheritFrom(loc.new)
	c.addChange(loc, Reordered, cause)
}

func (c comparer) addChange(loc location, kind Kind, cause diag.Position) {
	if len(c.Changes) == maxChanges {
		c.abortWithError(diag.Errorf(0, "the diff exceeds the limit of %d changes", maxChanges))
	}
	if loc.embedding != nil {
		cause = loc.embedding.findCause(c, loc)
	}
	loc.oldScope, loc.newScope = secrets.PairScopes(loc.oldScope, loc.old, loc.newScope, loc.new)
	c.hasRedactedChange = c.hasRedactedChange || slices.Contains(loc.path, patch.Segment{Key: diag.RedactedPlaceholder})
	c.Changes = append(c.Changes, Change{
		Resource:     loc.resource,
		shortAddress: loc.shortAddress,
		Path:         loc.path.FormatDotted(),
		Pointer:      loc.path.String(),
		Kind:         kind,
		Old:          c.newSide(c.old.Origins, loc.old, loc.oldScope),
		New:          c.newSide(c.new.Origins, loc.new, loc.newScope),
		Cause:        cause,
	})
}

// newSide returns nil if v is None.
func (c comparer) newSide(origins *provenance.Origins, v value.Value, scope secrets.Scope) *Side {
	if !v.Exists() {
		return nil
	}
	// No two functions are equal, so any function in the output appears as a change.
	if err := emit.ValidateSerializable(origins, v); err != nil {
		c.abortWithError(c.policy.Report(origins, err))
	}
	redacted := scope.Redact(v)
	if redacted != v {
		c.hasRedactedChange = true
	}
	return &Side{Position: origins.Position(v), value: redacted, original: v.Str(), origins: origins}
}
