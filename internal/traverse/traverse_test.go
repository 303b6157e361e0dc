package traverse_test

import (
	"slices"
	"strconv"
	"testing"

	"yisp/internal/traverse"
	"yisp/value"
)

// newDocument returns {a: [1, 2], b: {c: x}}, in which the list is a stream with an origin.
func newDocument() value.Value {
	list := value.NewStream([]value.Value{value.NewInt(1), value.NewInt(2)}).At(7)
	return value.NewMap(value.Field("a", list), value.Field("b", value.NewMap(value.Field("c", value.NewString("x")))))
}

func TestChildrenYieldsKeysAndIndexes(t *testing.T) {
	var actual []string
	for key, child := range traverse.Children(newDocument()) {
		for step, leaf := range traverse.Children(child) {
			actual = append(actual, key+"."+step+"="+leaf.Text())
		}
		for range traverse.Children(child) {
			break // The runtime panics if the iterator continues.
		}
	}
	if expected := []string{"a.0=1", "a.1=2", "b.c=x"}; !slices.Equal(actual, expected) {
		t.Errorf("actual %q, expected %q", actual, expected)
	}
}

func TestVisitLeavesSkipsKeysAndCollections(t *testing.T) {
	actual := ""
	traverse.VisitLeaves(newDocument(), func(leaf value.Value) { actual += leaf.Preview() })
	if actual != `12"x"` {
		t.Errorf("visited %s", actual)
	}
}

func TestMapLeavesCopiesOnlyChangedSubtrees(t *testing.T) {
	doc := newDocument()
	mapped := traverse.MapLeaves(doc, func(leaf value.Value) value.Value {
		if leaf.Int() == 2 {
			return value.NewInt(3)
		}
		return leaf
	})
	if mapped.Preview() != `{a: [1, 3], b: {c: "x"}}` || doc.Preview() != newDocument().Preview() {
		t.Errorf("the result is %s, and the input is now %s", mapped.Preview(), doc.Preview())
	}
	if list := mapped.Get("a"); !list.IsStream() || list.Origin() != 7 {
		t.Error("the changed list lost its stream flag or its origin")
	}
	if mapped.Get("b") != doc.Get("b") {
		t.Error("an unchanged map was copied")
	}
}

func TestMapKeysAndChildrenAppliesAChangeToKeysAlone(t *testing.T) {
	moveKey := func(key value.Value) value.Value { return key.At(9) }
	mapped := traverse.MapKeysAndChildren(newDocument(), moveKey, func(v value.Value) value.Value { return v })
	if origin := mapped.Entry("b").Key.Origin(); origin != 9 {
		t.Errorf("the key has the origin %d, expected 9", origin)
	}
}

func TestMapKeysAndChildrenIndexesRenamedKeysOfALargeMap(t *testing.T) {
	m := value.NewMap()
	for i := range 100 {
		m = m.With(value.Field(strconv.Itoa(i), value.NewInt(int64(i))))
	}
	rename := func(key value.Value) value.Value { return value.NewString("k" + key.Str()) }
	mapped := traverse.MapKeysAndChildren(m, rename, func(v value.Value) value.Value { return v })
	if mapped.Get("k50").Int() != 50 || mapped.Get("50").Exists() {
		t.Errorf("the result is %s", mapped.Preview())
	}
}
