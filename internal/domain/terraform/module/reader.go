package module

import (
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/domain/terraform/language"
	"yisp/internal/format"
	"yisp/internal/format/hcl"
	"yisp/internal/provenance"
	"yisp/value"
)

// newReader returns the reader of one file in the native syntax. It returns a document for each top-level block, in the
// JSON form. moduleLoader merges them.
func newReader() format.Reader {
	return format.Reader{Name: "HCL", Extensions: []string{".tf", ".tofu"}, Decode: decodeFile}
}

// grammar implements hcl.Grammar for a scope.
type grammar language.Scope

func (g grammar) Attribute(name string) hcl.AttributeSyntax {
	syntax := hcl.AttributeSyntax{Mode: language.Scope(g).StringMode(name)}
	if syntax.Mode == language.Static {
		syntax.BareKey = language.AliasesKey
	}
	return syntax
}

func (g grammar) Block(name string) hcl.Grammar {
	blockType, _ := language.Scope(g).Block(name)
	return grammar(blockType.Scope)
}

func decodeFile(file *diag.File, origins *provenance.Origins) ([]value.Value, error) {
	items, err := hcl.Read(file, origins, grammar(language.Root))
	if err != nil {
		return nil, err
	}
	c := converter{origins: origins}
	docs := make([]value.Value, len(items))
	for i, item := range items {
		if item.Keys[0].Str() == "locals" {
			item = c.moveHeadCommentInside(item)
		}
		docs[i] = c.convertBody([]hcl.Item{item}, language.Root).At(value.Origin(origins.Pos(item.Keys[0])))
	}
	return docs, c.errs.Err()
}

// converter turns the items of the native syntax into the JSON form.
type converter struct {
	origins *provenance.Origins
	errs    diag.List
}

// moveHeadCommentInside moves the comment above a locals block to its first value, since all such blocks are merged
// into one map.
func (c *converter) moveHeadCommentInside(locals hcl.Item) hcl.Item {
	outer := c.origins.Comments(locals.Keys[0])
	if outer == nil || len(locals.Body) == 0 {
		return locals
	}
	first := &locals.Body[0].Keys[0]
	var inner provenance.Comments
	if own := c.origins.Comments(*first); own != nil {
		inner = *own
	}
	lines := slices.DeleteFunc([]string{outer.Head, outer.Line, inner.Head}, func(s string) bool { return s == "" })
	inner.Head = strings.Join(lines, "\n")
	*first = c.origins.WithComments(*first, &inner)
	locals.Keys[0] = c.origins.WithComments(locals.Keys[0], nil)
	return locals
}

func (c *converter) convertBody(items []hcl.Item, scope language.Scope) value.Value {
	convertedItems := make([]bodyItem, 0, len(items))
	firstByName := map[string]hcl.Item{}
	for _, item := range items {
		name := item.Keys[0].Str()
		if _, seen := firstByName[name]; !seen {
			firstByName[name] = item
		}
		if err := c.validateItem(item, firstByName[name], scope); err != nil {
			c.errs = append(c.errs, err)
			continue
		}
		convertedItem := bodyItem{keys: item.Keys, value: item.Value}
		if item.IsBlock {
			blockType, _ := scope.Block(name)
			convertedItem.value = c.convertBody(item.Body, blockType.Scope).InheritFrom(item.Value)
		}
		convertedItems = append(convertedItems, convertedItem)
	}
	return buildBody(c.origins, convertedItems)
}

// validateItem rejects what Terraform would reject but could not detect in the JSON form, where labels, blocks and maps
// are indistinguishable. first is the body's first item with the same name.
func (c *converter) validateItem(item, first hcl.Item, scope language.Scope) *diag.Error {
	key := item.Keys[0]
	name := key.Str()
	blockType, isBlockType := scope.Block(name)
	_, isArgument := scope.Argument(name)
	labels := len(item.Keys) - 1
	onlyArguments := scope == language.Locals || scope == language.Module || scope == language.RequiredProviders
	switch {
	case scope == language.Root && !item.IsBlock:
		return c.origins.Errorf(key, "%s is an argument, and only blocks are allowed at the top level of a file", name).
			Hint("values for variables go in a .tfvars file")
	case scope == language.Root && !isBlockType:
		return newUnknownTypeError(c.origins, key)
	case isBlockType && !item.IsBlock:
		return c.origins.Errorf(key, "%s is a block, not an argument", name).Hint("remove the =")
	case item.IsBlock && !isBlockType && (isArgument || onlyArguments):
		return c.origins.Errorf(key, "%s is an argument here, not a block", name).Hint("write %s = { … }", name)
	case isBlockType && labels != blockType.LabelCount:
		return c.origins.Errorf(key, "each %s block takes %s, not %d", name,
			diag.FormatCount(blockType.LabelCount, "label"),
			labels)
	case item.IsBlock != first.IsBlock:
		return c.origins.Errorf(key, "%s is both an argument and a block", name).
			AddRelated(c.origins.Pos(first.Keys[0]), "first defined here")
	case len(item.Keys) != len(first.Keys):
		return c.origins.Errorf(key, "the %s blocks differ in their number of labels", name).
			AddRelated(c.origins.Pos(first.Keys[0]), "the first")
	}
	return nil
}

func newUnknownTypeError(origins *provenance.Origins, key value.Value) *diag.Error {
	return origins.Errorf(key, "%s is not a block type", key.Str()).Suggest(key.Str(), language.Root.Names())
}
