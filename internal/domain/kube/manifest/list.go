package manifest

import (
	"slices"
	"strings"

	"yisp/value"
)

// IsList reports whether v is an object such as a List or a PodList, which expands to its items. A custom kind may end
// in "List" too, but an object of such a kind has a name.
func IsList(v value.Value) bool {
	return strings.HasSuffix(v.Get("kind").Str(), "List") &&
		v.Get("items").Kind() == value.List &&
		IsObject(v) &&
		Identify(v).Name == ""
}

// FlattenLists returns docs with each List replaced by its items.
func FlattenLists(docs []value.Value) []value.Value {
	if !slices.ContainsFunc(docs, IsList) {
		return docs
	}
	var unwrapped []value.Value
	for _, doc := range docs {
		if IsList(doc) {
			unwrapped = append(unwrapped, FlattenLists(listItemsWithKind(doc))...)
		} else {
			unwrapped = append(unwrapped, doc)
		}
	}
	return unwrapped
}

// listItemsWithKind returns the items of a List. The API server omits apiVersion and kind from the items of a typed
// list such as a PodList, so an item that has neither takes them from the list.
func listItemsWithKind(list value.Value) []value.Value {
	items := list.Get("items").Items()
	itemKind := strings.TrimSuffix(list.Get("kind").Str(), "List")
	if itemKind == "" {
		return items
	}
	kind := value.Field("kind", value.NewString(itemKind).At(list.Get("kind").Origin()))
	items = slices.Clone(items)
	for i, item := range items {
		if item.Kind() == value.Map && !item.Get("kind").Exists() && !item.Get("apiVersion").Exists() {
			items[i] = item.With(list.Entry("apiVersion")).With(kind)
		}
	}
	return items
}
