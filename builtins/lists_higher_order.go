package builtins

import (
	"math/bits"
	"slices"

	"yisp/eval"
	"yisp/internal/limit"
	"yisp/value"
)

func higherOrderListBuiltins() []builtin {
	list := arg("LIST", value.Lists)
	fn := arg("FN", value.Funcs)
	return []builtin{
		{
			Name:    "lists.map",
			Params:  params{list, fn},
			Doc:     "Calls a function with each item, and returns the results.",
			Example: "!lists.map [[a, b], strings.toUpper]",
			Result:  "[A, B]",
			Run:     mapItems,
		},
		{
			Name:    "lists.filter",
			Params:  params{list, fn},
			Doc:     "Keeps the items for which a predicate is true.",
			Example: "!lists.filter [[1, 2, 3], !lambda [[n], !gt [*n, 1]]]",
			Result:  "[2, 3]",
			Run:     filterItems,
		},
		{
			Name:    "lists.reduce",
			Params:  params{list, fn, optional("START", value.Any)},
			Doc:     "Folds a list from the left, from START or else its first item.",
			Example: "!lists.reduce [[{a: 1}, {b: 2}], maps.merge]",
			Result:  "{a: 1, b: 2}",
			Run:     reduceList,
		},
		{
			Name:    "lists.find",
			Params:  params{list, fn},
			Doc:     "Returns the first item for which a predicate is true, or null.",
			Example: "!lists.find [[1, 2, 3], !lambda [[n], !gt [*n, 1]]]",
			Result:  "2",
			Run:     func(c call) (result, error) { return findItemByPredicate(c, true) },
		},
		{
			Name:   "lists.any",
			Params: params{list, optional("FN", value.Funcs)},
			Doc: "Reports whether a predicate is true for any item. Without a predicate, the items are the " +
				"conditions.",
			Example: "!lists.any [[1, 2], !lambda [[n], !gt [*n, 1]]]",
			Result:  "true",
			Run:     isTrueForAny,
		},
		{
			Name:   "lists.all",
			Params: params{list, optional("FN", value.Funcs)},
			Doc: "Reports whether a predicate is true for every item. Without a predicate, the items are the " +
				"conditions.",
			Example: "!lists.all [[1, 2], !lambda [[n], !gt [*n, 1]]]",
			Result:  "false",
			Run:     isTrueForAll,
		},
		{
			Name:   "lists.sort",
			Params: params{list, optional("KEY-FN", value.Funcs)},
			Doc: "Sorts by the items, or by what a function returns for each: numbers, strings, or lists of them. " +
				"The sort is stable.",
			Example: "!lists.sort [[ccc, a, bb], strings.length]",
			Result:  "[a, bb, ccc]",
			Run:     sortList,
		},
		{
			Name:    "lists.group-by",
			Params:  params{list, fn},
			Doc:     "Groups the items into a map, by the key that a function returns for each.",
			Example: "!lists.group-by [[a, bb, c], strings.length]",
			Result:  "{1: [a, c], 2: [bb]}",
			Run:     groupItems,
		},
	}
}

// applyCallback calls the function in the second argument with args. If there is no second argument, it returns
// args[0].
func applyCallback(c call, args ...value.Value) (result, error) {
	if len(c.Args) < 2 {
		return args[0], c.Meter.Charge(1)
	}
	mapped, err := c.Apply(c.Args[1], args...)
	c.RecordCallbackResult(mapped)
	return mapped, err
}

// keepItemIfMatches returns item if the callback's truth value for args is expected, and otherwise None.
func keepItemIfMatches(c call, item value.Value, expected bool, args ...value.Value) (result, error) {
	condition, err := applyCallback(c, args...)
	if err != nil {
		return fail(err)
	}
	isTrue, err := eval.IsTruthy(condition)
	if err != nil {
		return fail(err)
	}
	item = c.RecordPredicate(item, condition, isTrue)
	if isTrue != expected {
		return result{}, nil
	}
	return item, nil
}

func mapItems(c call) (result, error) {
	return transformItems(c, func(_ int, item value.Value) (result, error) { return c.Apply(c.Args[1], item) })
}

func filterItems(c call) (result, error) {
	return retainItems(c, func(item value.Value) (result, error) { return keepItemIfMatches(c, item, true, item) })
}

// findItemByPredicate returns the first item whose predicate result is expected, or None.
func findItemByPredicate(c call, expected bool) (result, error) {
	list := c.Args[0]
	for i := range list.Len() {
		item := list.Item(i)
		found, err := keepItemIfMatches(c, item, expected, item)
		if err != nil || found.Exists() {
			return found, err
		}
	}
	return result{}, nil
}

func isTrueForAny(c call) (result, error) {
	example, err := findItemByPredicate(c, true)
	return value.NewBool(example.Exists()), err
}

func isTrueForAll(c call) (result, error) {
	counterexample, err := findItemByPredicate(c, false)
	return value.NewBool(!counterexample.Exists()), err
}

func reduceList(c call) (result, error) {
	items := c.Args[0].Items()
	total := c.Arg(2)
	if !total.Exists() {
		if len(items) == 0 {
			return fail(c.Errorf(0, "lists.reduce of an empty list needs a START"))
		}
		total = items[0]
		items = items[1:]
	}
	for _, item := range items {
		next, err := c.Apply(c.Args[1], total, item)
		if err != nil {
			return fail(err)
		}
		total = next
	}
	return total, nil
}

// A sortKey is what an item is sorted by. The item's index breaks ties, which keeps
// equal items in order without the extra moves of a stable sort.
type sortKey struct {
	key   value.Value
	index int
}

// A keySorter compares sort keys. A sort cannot be aborted, so the sorter keeps the first error, and from then on does
// no work and treats all keys as equal.
type keySorter struct {
	call call
	err  error
}

func (s *keySorter) compare(a, b sortKey) int {
	if sign := s.compareValues(a.key, b.key); sign != 0 {
		return sign
	}
	return a.index - b.index
}

func (s *keySorter) compareValues(a, b value.Value) int {
	if s.err != nil {
		return 0
	}
	if a.Kind() == value.List && b.Kind() == value.List {
		s.err = s.call.Meter.Charge(int64(a.Len()))
		return slices.CompareFunc(a.Items(), b.Items(), s.compareValues)
	}
	sign, err := meteredCompare(s.call, a, b)
	s.err = err
	return sign
}

func sortList(c call) (result, error) {
	items := c.Args[0].Items()
	comparisons := len(items) * bits.Len(uint(len(items)))
	if err := c.Meter.Charge(int64(comparisons)); err != nil {
		return fail(err)
	}
	keys := make([]sortKey, len(items))
	for i, item := range items {
		key, err := applyCallback(c, item)
		if err != nil {
			return fail(err)
		}
		keys[i] = sortKey{key: key, index: i}
	}
	sorter := keySorter{call: c}
	slices.SortFunc(keys, sorter.compare)
	if sorter.err != nil {
		return fail(sorter.err)
	}
	return transformItems(c, func(i int, _ value.Value) (result, error) { return items[keys[i].index], nil })
}

func groupItems(c call) (result, error) {
	list := c.Args[0]
	// The items of entry i collect in groups[i], and become its value at the end.
	var grouped value.MapBuilder
	var groups [][]value.Value
	for _, item := range list.Items() {
		key, err := computeGroupKey(c, item)
		if err != nil {
			return fail(err)
		}
		i := grouped.Find(key.Str())
		if i < 0 {
			i = len(groups)
			groups = append(groups, nil)
			grouped.Add(value.Entry{Key: key})
		}
		groups[i] = append(groups[i], item)
	}
	for i, group := range groups {
		grouped.Entries[i].Value = c.WithCallOrigin(value.NewList(group).AsStream(list.IsStream()))
	}
	return grouped.Map(), nil
}

// computeGroupKey returns the map key of the group of item.
func computeGroupKey(c call, item value.Value) (result, error) {
	scalar, err := applyCallback(c, item)
	if err != nil {
		return fail(err)
	}
	key, err := toMapKey(c, 1, scalar)
	if err != nil {
		return fail(err)
	}
	return key, c.Meter.Charge(limit.EntrySteps)
}
