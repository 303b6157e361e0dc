package builtins

import (
	"math"
	"slices"

	"yisp/internal/limit"
	"yisp/value"
)

func (l *library) listBuiltins() []builtin {
	list := arg("LIST", value.Lists)
	return []builtin{
		{
			Name:    "lists.length",
			Params:  params{list},
			Doc:     "Counts the items.",
			Example: "!lists.length [[a, b]]",
			Result:  "2",
			Run:     countChildren,
		},
		{
			Name:       "lists.at",
			Params:     params{list, arg("INDEX", value.Ints)},
			Doc:        "Returns an item. A negative index counts from the end.",
			Example:    "!lists.at [[a, b, c], -1]",
			Result:     "c",
			Run:        getItem,
			IsSelector: true,
		},
		{
			Name:    "lists.car",
			Params:  params{list},
			Doc:     "Returns the first item.",
			Example: "!lists.car [[a, b]]",
			Result:  "a",
			Run:     getFirstItem,
		},
		{
			Name:    "lists.cdr",
			Params:  params{list},
			Doc:     "Returns all but the first item.",
			Example: "!lists.cdr [[a, b, c]]",
			Result:  "[b, c]",
			Run:     dropFirstItem,
		},
		{
			Name:    "lists.cons",
			Params:  params{arg("ITEM", value.Any), list},
			Doc:     "Prepends an item to a list.",
			Example: "!lists.cons [a, [b, c]]",
			Result:  "[a, b, c]",
			Run:     prependItem,
		},
		{
			Name:    "lists.concat",
			Params:  params{zeroOrMore("LIST", value.Lists|value.Nulls)},
			Doc:     "Concatenates lists. Null counts as an empty list.",
			Example: "!lists.concat [[a], null, [b, [c]]]",
			Result:  "[a, b, [c]]",
			Run:     concatLists,
		},
		{
			Name:    "lists.flatten",
			Params:  params{zeroOrMore("X", value.Any)},
			Doc:     "Concatenates its arguments, and flattens nested lists by one level.",
			Example: "!lists.flatten [[a, [b]], c]",
			Result:  "[a, b, c]",
			Run:     l.flattenLists,
		},
		{
			Name:    "lists.slice",
			Params:  params{list, arg("FROM", value.Ints), optional("TO", value.Ints)},
			Doc:     "Returns the items from FROM up to TO. A negative index counts from the end.",
			Example: "!lists.slice [[a, b, c, d], 1, -1]",
			Result:  "[b, c]",
			Run:     sliceList,
		},
		{
			Name:    "lists.iota",
			Params:  params{arg("COUNT", value.Ints), optional("START", value.Ints)},
			Doc:     "Returns COUNT integers, from START or 0.",
			Example: "!lists.iota [3, 1]",
			Result:  "[1, 2, 3]",
			Run:     generateIntegers,
		},
		{
			Name:    "lists.contains",
			Params:  params{list, arg("ITEM", value.Any)},
			Doc:     "Reports whether any item equals a value.",
			Example: "!lists.contains [[dev, prod], prod]",
			Result:  "true",
			Run:     containsItem,
		},
		{
			Name:    "lists.reverse",
			Params:  params{list},
			Doc:     "Returns the items in reverse order.",
			Example: "!lists.reverse [[a, b]]",
			Result:  "[b, a]",
			Run:     reverseList,
		},
		{
			Name:    "lists.uniq",
			Params:  params{list},
			Doc:     "Removes duplicate items, keeping the first occurrence.",
			Example: "!lists.uniq [[b, a, b]]",
			Result:  "[b, a]",
			Run:     withInputScanCost(deduplicateItems),
		},
		{
			Name:    "lists.zip",
			Params:  params{oneOrMore("LIST", value.Lists)},
			Doc:     "Pairs the items of lists, which must have the same length.",
			Example: "!lists.zip [[a, b], [1, 2]]",
			Result:  "[[a, 1], [b, 2]]",
			Run:     zipLists,
		},
		{
			Name:    "lists.enumerate",
			Params:  params{list},
			Doc:     "Returns {index, value} for each item.",
			Example: "!lists.enumerate [[a]]",
			Result:  "[{index: 0, value: a}]",
			Run:     enumerateItems,
		},
		{
			Name:       "lists.pluck",
			Params:     params{list, arg("PATH", value.Strings|value.Ints)},
			Doc:        "Returns the field at a dotted path of each item.",
			Example:    "!lists.pluck [[{a: {b: 1}}, {a: {b: 2}}], a.b]",
			Result:     "[1, 2]",
			Run:        pluckField,
			IsSelector: true,
		},
	}
}

// countChildren counts the items of a list, or the entries of a map.
func countChildren(c call) (result, error) { return value.NewInt(int64(c.Args[0].Len())), nil }

func getItem(c call) (result, error) {
	list, index := c.Args[0], c.Args[1].Int()
	count := int64(list.Len())
	if index < -count || index >= count {
		return fail(c.Errorf(1, "a list of length %d has no index %d", count, index))
	}
	return list.Item(clampIndex(list, index)), nil
}

// clampIndex counts a negative index from the end of list, and clamps the result to [0, list.Len()].
func clampIndex(list value.Value, index int64) int {
	count := int64(list.Len())
	if index < 0 {
		return int(max(0, count+index))
	}
	return int(min(count, index))
}

func getFirstItem(c call) (result, error) {
	if err := requireNonEmpty(c); err != nil {
		return fail(err)
	}
	return c.Args[0].Item(0), nil
}

func dropFirstItem(c call) (result, error) {
	if err := requireNonEmpty(c); err != nil {
		return fail(err)
	}
	return sliceFirstArg(c, 1, c.Args[0].Len())
}

// requireNonEmpty returns an error if the first argument is empty.
func requireNonEmpty(c call) error {
	if c.Args[0].Len() == 0 {
		return c.Errorf(0, "%s needs a non-empty list", c.Name())
	}
	return nil
}

func prependItem(c call) (result, error) {
	item, list := c.Args[0], c.Args[1]
	joined, err := c.Concat(value.NewList([]value.Value{item}), list)
	if err != nil {
		return fail(err)
	}
	return joined.AsStream(list.IsStream()), nil
}

func concatLists(c call) (result, error) {
	all := value.NewList(nil)
	for _, list := range c.Args {
		joined, err := c.Concat(all, list)
		if err != nil {
			return fail(err)
		}
		all = joined
	}
	return all.AsStream(slices.ContainsFunc(c.Args, value.Value.IsStream)), nil
}

func (l *library) flattenLists(c call) (result, error) {
	isStream := slices.ContainsFunc(c.Args, value.Value.IsStream)
	stillNested := false
	all, err := flatMapArgs(c, l.lastFlattened, func(items []value.Value, item value.Value) []value.Value {
		if item.Kind() != value.List {
			return append(items, item)
		}
		nestedItems := item.Items()
		isStream = isStream || item.IsStream()
		stillNested = stillNested || slices.ContainsFunc(nestedItems, func(v value.Value) bool {
			return v.Is(value.Lists)
		})
		return append(items, nestedItems...)
	})
	if err != nil {
		return fail(err)
	}
	all = all.AsStream(isStream)
	// A result with no lists in it needs no second pass when a fold passes it back. The fold's body may flatten small
	// lists too, and those must not evict the one that is growing.
	if !stillNested && all.Len() >= l.lastFlattened.Len()/2 {
		l.lastFlattened = all
	}
	return all, nil
}

func sliceList(c call) (result, error) {
	list := c.Args[0]
	from := clampIndex(list, c.Args[1].Int())
	to := list.Len()
	if len(c.Args) > 2 {
		to = max(from, clampIndex(list, c.Args[2].Int()))
	}
	return sliceFirstArg(c, from, to)
}

// sliceFirstArg returns the items [from, to) of the first argument. The result shares the list's items, so the only
// work is to measure the smaller of it and the rest.
func sliceFirstArg(c call, from, to int) (result, error) {
	list := c.Args[0]
	kept := to - from
	dropped := list.Len() - kept
	return c.WithFirstArgPos(list.Slice(from, to)), c.Meter.Charge(int64(min(kept, dropped)))
}

func generateIntegers(c call) (result, error) {
	count, start := c.Args[0].Int(), c.Arg(1).Int()
	if count < 0 {
		return fail(c.Errorf(0, "lists.iota needs a count of 0 or more, not %d", count))
	}
	if count > 0 && start > math.MaxInt64-(count-1) {
		return fail(errOverflow)
	}
	// Empty structs take no memory, so a count beyond the limits is rejected before any allocation.
	return buildList(c, make([]struct{}, count), func(i int, _ struct{}) (result, error) {
		return c.WithCallOrigin(value.NewInt(start + int64(i))), nil
	})
}

func containsItem(c call) (result, error) {
	list, target := c.Args[0], c.Args[1]
	for i := range list.Len() {
		same, err := meteredEqual(c, list.Item(i), target)
		if err != nil {
			return fail(err)
		}
		if same {
			return value.NewBool(true), nil
		}
	}
	return value.NewBool(false), nil
}

func reverseList(c call) (result, error) {
	items := c.Args[0].Items()
	return transformItems(c, func(i int, _ value.Value) (result, error) { return items[len(items)-1-i], nil })
}

func deduplicateItems(c call) (result, error) {
	var seen value.Set
	return retainItems(c, func(item value.Value) (result, error) {
		if earlier := seen.Add(item); earlier.Exists() {
			item = result{}
		}
		return item, c.Meter.Charge(limit.EntrySteps)
	})
}

func zipLists(c call) (result, error) {
	count := c.Args[0].Len()
	for i, list := range c.Args {
		if list.Len() != count {
			return fail(c.Errorf(i, "lists.zip needs lists of equal length, not %d and %d", count, list.Len()).
				Hint("truncate the longer list with lists.slice"))
		}
	}
	return transformItems(c, func(i int, _ value.Value) (result, error) {
		row, err := buildList(c, c.Args, func(_ int, list value.Value) (result, error) { return list.Item(i), nil })
		return c.WithCallOrigin(row), err
	})
}

func enumerateItems(c call) (result, error) {
	return transformItems(c, func(i int, item value.Value) (result, error) {
		index := c.WithCallOrigin(value.NewInt(int64(i)))
		pair := value.NewMap(value.Field("index", index), value.Field("value", item))
		return c.WithCallOrigin(pair), c.Meter.Charge(2 * limit.EntrySteps)
	})
}

func pluckField(c call) (result, error) {
	return transformItems(c, func(_ int, item value.Value) (result, error) {
		path := toPathString(item, c.Args[1])
		// A key may contain dots, so the whole path is tried as one key first.
		if field := item.Child(path); field.Exists() {
			return field, nil
		}
		return followDottedPath(c, item, "the item", path, false)
	})
}
