package builtins

import (
	"yisp/internal/limit"
	"yisp/value"
)

// The functions in this file traverse and build values for builtins, and charge that work against the build's limits.

// withInputScanCost charges one pass over the first argument before it calls run.
func withInputScanCost(run runFunc) runFunc {
	return func(c call) (result, error) {
		if err := c.Meter.Charge(c.Args[0].ExpandedSize()); err != nil {
			return fail(err)
		}
		return run(c)
	}
}

// reserveItems charges a list of n items against the limits.
func reserveItems(c call, n int) error {
	if err := limit.CheckItemCount(int64(n)); err != nil {
		return err
	}
	return c.Meter.Charge(limit.ItemSteps * int64(n))
}

// buildList returns a list that has one item for each element of from.
func buildList[T any](c call, from []T, each func(i int, element T) (result, error)) (result, error) {
	if err := reserveItems(c, len(from)); err != nil {
		return fail(err)
	}
	items := make([]value.Value, len(from))
	for i, element := range from {
		item, err := each(i, element)
		if err != nil {
			return fail(err)
		}
		items[i] = item
	}
	return value.NewList(items), nil
}

func newStringList(c call, parts []string) (result, error) {
	return buildList(c, parts, func(_ int, part string) (result, error) { return c.NewString(part), nil })
}

// transformItems maps the items of the first argument. If that is a stream, so is the result.
func transformItems(c call, each func(i int, item value.Value) (result, error)) (result, error) {
	list := c.Args[0]
	mapped, err := buildList(c, list.Items(), each)
	if err != nil {
		return fail(err)
	}
	return c.WithFirstArgPos(mapped.AsStream(list.IsStream())), nil
}

// retainItems filters the items of the first argument with keep, which returns the item or None. If the argument is a
// stream, so is the result.
func retainItems(c call, keep func(item value.Value) (result, error)) (result, error) {
	list := c.Args[0]
	var kept []value.Value
	for _, item := range list.Items() {
		filtered, err := keep(item)
		if err != nil {
			return fail(err)
		}
		if filtered.Exists() {
			kept = append(kept, filtered)
		}
	}
	return c.WithFirstArgPos(value.NewList(kept).AsStream(list.IsStream())), reserveItems(c, len(kept))
}

// forEachLeaf calls visit with each value in v that is not a list, at any depth.
func forEachLeaf(c call, v value.Value, visit func(value.Value) error) error {
	if v.Kind() != value.List {
		return visit(v)
	}
	if err := c.Meter.Charge(int64(v.Len())); err != nil {
		return err
	}
	for _, item := range v.Items() {
		if err := forEachLeaf(c, item, visit); err != nil {
			return err
		}
	}
	return nil
}
