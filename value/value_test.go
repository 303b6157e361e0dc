package value_test

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"yisp/internal/testbed/gen"
	"yisp/value"
)

func makeKey(n int) string { return strings.Repeat("k", n%40) + strconv.Itoa(n) }

// drawChild generates a value that is usually a string, sometimes nested, and sometimes so large that ExpandedSize
// saturates.
func drawChild(t *rapid.T, n int) value.Value {
	v := value.NewString(makeKey(n))
	switch variant := rapid.IntRange(0, 40).Draw(t, "variant"); variant {
	case 20:
		for range 40 {
			v = value.NewList([]value.Value{v, v})
		}
	case 21, 22, 23, 24:
		for range variant - 20 {
			v = value.NewMap(value.Field("in", v))
		}
	}
	return v
}

// checkSizeAndDepth compares the stored size and depth of v with those computed from its children.
func checkSizeAndDepth(t *rapid.T, v value.Value) {
	size, depth := int64(1), 1
	children := v.Items()
	for _, e := range v.Entries() {
		size += int64(len(e.Name()) / value.BytesPerStep)
		children = append(children, e.Value)
	}
	for _, c := range children {
		size += c.ExpandedSize()
		depth = max(depth, 1+c.Depth())
	}
	size = min(size, math.MaxUint32)
	if v.ExpandedSize() != size || v.Depth() != depth {
		t.Fatalf("size %d and depth %d, expected %d and %d", v.ExpandedSize(), v.Depth(), size, depth)
	}
}

// Any edit of any earlier version matches the same edit of a slice, and changes no other version.
func TestListsArePersistent(t *testing.T) {
	gen.Check(t, "200", func(t *rapid.T) {
		next := 0
		drawItems := func(n int) (items []value.Value) {
			for range n {
				next++
				items = append(items, drawChild(t, next))
			}
			return items
		}
		models := [][]value.Value{drawItems(rapid.IntRange(0, 100).Draw(t, "start"))}
		lists := []value.Value{value.NewList(slices.Clone(models[0]))}
		for range 80 {
			v := len(lists) - 1 - rapid.IntRange(0, len(lists)-1).Draw(t, "age")
			list, model, added := lists[v], slices.Clone(models[v]), drawItems(1)
			from := rapid.IntRange(0, len(model)).Draw(t, "from")
			to := rapid.IntRange(from, len(model)).Draw(t, "to")
			switch op := rapid.IntRange(0, 5).Draw(t, "op"); {
			case op == 0 && from < len(model):
				list, model[from] = list.WithItem(from, added[0]), added[0]
			case op == 1:
				list, model = list.Slice(from, to), model[from:to]
			case op == 2:
				list, model = list.Splice(from, to, added...), slices.Replace(model, from, to, added...)
			case op == 3 && len(model) < 500:
				list, model = list.Concat(lists[v/2]), append(model, models[v/2]...)
			default:
				list, model = list.Append(added[0]), append(model, added...)
			}
			lists, models = append(lists, list), append(models, model)
		}
		for v, list := range lists {
			if !slices.Equal(list.Items(), models[v]) {
				t.Fatalf("version %d is %s", v, list.Preview())
			}
			checkSizeAndDepth(t, list)
			for i, item := range models[v] {
				if list.Item(i) != item {
					t.Fatalf("item %d of version %d is %s", i, v, list.Item(i).Preview())
				}
			}
		}
	})
}

func TestMapsArePersistent(t *testing.T) {
	const keys = 70
	gen.Check(t, "200", func(t *rapid.T) {
		var first []value.Entry
		for i := range rapid.IntRange(0, keys).Draw(t, "start") {
			first = append(first, value.Field(makeKey(i), drawChild(t, i)))
		}
		maps, models := []value.Value{value.NewMap(slices.Clone(first)...)}, [][]value.Entry{first}
		for n := range 150 {
			v := len(maps) - 1 - rapid.IntRange(0, len(maps)-1).Draw(t, "age")
			m, model := maps[v], slices.Clone(models[v])
			e := value.Field(makeKey(rapid.IntRange(0, keys).Draw(t, "key")), drawChild(t, n))
			hasSameKey := func(old value.Entry) bool { return old.Name() == e.Name() }
			switch i := slices.IndexFunc(model, hasSameKey); {
			case rapid.Bool().Draw(t, "remove"):
				m, model = m.Without(e.Name()), slices.DeleteFunc(model, hasSameKey)
			case i >= 0:
				m, model[i] = m.With(e), e
			default:
				m, model = m.With(e), append(model, e)
			}
			maps, models = append(maps, m), append(models, model)
		}
		for v, m := range maps {
			expected := value.NewMap(models[v]...)
			if !slices.Equal(m.Entries(), models[v]) || m.Len() != expected.Len() {
				t.Fatalf("version %d is %s", v, m.Preview())
			}
			checkSizeAndDepth(t, m)
			for key := range keys + 1 {
				if name := makeKey(key); m.Get(name) != expected.Get(name) {
					t.Fatalf("key %s of version %d is %s", name, v, m.Get(name).Preview())
				}
			}
		}
	})
}

func TestSetAgreesWithEqual(t *testing.T) {
	gen.Check(t, "2000", func(t *rapid.T) {
		a, b := gen.SmallValue().Draw(t, "a"), gen.SmallValue().Draw(t, "b")
		var set value.Set
		same := set.Intern(a) == set.Intern(b)
		if same != value.Equal(a, b) || same != gen.EqualJSON(a, gen.MarshalJSON(b)) {
			t.Fatalf("%s and %s", a.Preview(), b.Preview())
		}
	})
}

// Among this many keys, a 32-bit hash collision is almost certain.
func TestAHugeMapBuiltByEditsFindsEveryKey(t *testing.T) {
	const keys = 300_000
	m := value.NewMap()
	for i := range int64(keys) {
		m = m.With(value.Field(strconv.FormatInt(i, 10), value.NewInt(i)))
	}
	for i := range int64(keys) {
		if actual := m.Get(strconv.FormatInt(i, 10)); !actual.Same(value.NewInt(i)) {
			t.Fatalf("key %d has the value %s", i, actual.Preview())
		}
	}
}
