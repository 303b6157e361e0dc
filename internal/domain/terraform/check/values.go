package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"yisp/internal/diag"
	"yisp/internal/domain/terraform/language"
	"yisp/value"
)

// checkUntypedValue checks a value that may be of any type.
func (c *checker) checkUntypedValue(bc blockContext, v value.Value) {
	switch {
	case v.Kind() == value.String:
		c.checkTemplate(bc, v)
	case v.Kind() == value.List:
		c.checkList(bc, v, c.checkUntypedValue)
	case v.Kind() == value.Map:
		c.checkMap(bc, v, c.checkUntypedValue)
	case strings.HasSuffix(strings.ToLower(bc.name), "version"):
		c.checkNumberLiteral(bc, v)
	}
}

// checkValueOrBlocks checks v, which without a schema may be a value or nested blocks.
func (c *checker) checkValueOrBlocks(bc blockContext, v value.Value) {
	if v.Kind() == value.List {
		c.checkList(bc, v, c.checkValueOrBlocks)
		return
	}
	if v.Kind() != value.Map {
		c.checkUntypedValue(bc, v)
		return
	}
	for _, e := range v.Entries() {
		switch {
		case e.Name() == language.CommentKey:
		case e.Name() == "dynamic" && anyEntry(e.Value, looksLikeDynamicBlock):
			dynamic, _ := language.Nested.Block("dynamic")
			c.checkMetaBlocks(bc, language.Block{Scope: language.Nested, Body: v}, dynamic, nil)
		default:
			c.checkKey(bc, e.Key)
			c.checkValueOrBlocks(bc.withName(e.Name()), e.Value)
		}
	}
}

func looksLikeDynamicBlock(e value.Entry) bool {
	return anyBodyHasField(e.Value, "for_each", value.Any) && anyBodyHasField(e.Value, "content", value.Collections)
}

// checkTypedValue checks that Terraform can convert a value to a type.
func (c *checker) checkTypedValue(bc blockContext, v value.Value, t cty.Type) {
	checkElement := func(bc blockContext, v value.Value) { c.checkTypedValue(bc, v, t.ElementType()) }
	switch {
	case t == cty.DynamicPseudoType:
		c.checkUntypedValue(bc, v)
	case t.IsPrimitiveType():
		c.checkPrimitive(bc, v, t)
	case t.IsMapType():
		c.checkMap(bc, v, checkElement)
	case t.IsCollectionType():
		c.checkList(bc, v, checkElement)
	case t.IsObjectType():
		c.checkObject(bc, v, t)
	default:
		c.checkTuple(bc, v, t.TupleElementTypes())
	}
}

func (c *checker) checkPrimitive(bc blockContext, v value.Value, t cty.Type) {
	expected := "a " + t.FriendlyName()
	switch {
	case v.Kind() == value.String:
		if c.checkTemplate(bc, v) != nil || t == cty.String {
			return
		}
		if _, err := convert.Convert(cty.StringVal(v.Str()), t); err == nil {
			return
		}
		diagnostic := c.reportError(bc, v, "%s must be %s, and this string is not one", bc.name, expected)
		if t == cty.Bool {
			diagnostic.hint("write true or false")
		}
	case t == cty.String && v.Is(value.NonNullScalars):
		c.checkNumberLiteral(bc, v)
	case t == cty.Number && v.Is(value.Numbers), t == cty.Bool && v.Kind() == value.Bool:
	case v.Is(value.NonNullScalars | value.Collections):
		c.reportError(bc, v, "%s must be %s, not %s", bc.name, expected, v.Kind().Describe())
	}
}

// checkCollectionKind reports whether v has the expected kind, list or map, and records an error if not. For null and
// for an expression it returns false without an error.
func (c *checker) checkCollectionKind(bc blockContext, v value.Value, expected value.Kind) bool {
	if v.Kind() == expected || !v.Is(value.NonNullScalars|value.Collections) {
		return v.Kind() == expected
	}
	if v.Kind() == value.String {
		if e := c.checkTemplate(bc, v); e != nil && !e.isString {
			return false
		}
	}
	diagnostic := c.reportError(bc, v, "%s must be %s, not %s", bc.name, expected.Describe(), v.Kind().Describe())
	if expected == value.List && v.Is(value.NonNullScalars) {
		diagnostic.hint("put a single item in [ ]")
	}
	return false
}

// checkList checks that a value is a list, and checks its items.
func (c *checker) checkList(bc blockContext, v value.Value, check func(blockContext, value.Value)) {
	if !c.checkCollectionKind(bc, v, value.List) {
		return
	}
	for _, item := range v.Items() {
		check(bc, item)
	}
}

// checkMap checks that a value is a map, and checks its keys and values.
func (c *checker) checkMap(bc blockContext, v value.Value, check func(blockContext, value.Value)) {
	if !c.checkCollectionKind(bc, v, value.Map) {
		return
	}
	for _, e := range v.Entries() {
		c.checkKey(bc, e.Key)
		check(bc.withName(e.Name()), e.Value)
	}
}

func (c *checker) checkKey(bc blockContext, key value.Value) {
	if language.IsTemplate(key.Str()) {
		c.checkTemplate(bc, key)
	}
}

func (c *checker) checkObject(bc blockContext, v value.Value, t cty.Type) {
	if !c.checkCollectionKind(bc, v, value.Map) {
		return
	}
	names := slices.Sorted(maps.Keys(t.AttributeTypes()))
	for _, e := range v.Entries() {
		if t.HasAttribute(e.Name()) {
			c.checkTypedValue(bc.withName(e.Name()), e.Value, t.AttributeType(e.Name()))
		} else {
			c.checkUnknownField(bc, e, func() []string { return names })
		}
	}
	if hasComputedKey(v) && !bc.isLiteral {
		return
	}
	for _, name := range names {
		if !t.AttributeOptional(name) && !v.Get(name).Exists() {
			c.reportError(bc, v, "%s needs the key %s", bc.name, name).hint("null is an acceptable value")
		}
	}
}

// checkUnknownField checks an entry of an object whose type has no such key.
func (c *checker) checkUnknownField(bc blockContext, e value.Entry, names func() []string) {
	if name := e.Name(); !language.IsTemplate(name) && name != language.CommentKey {
		c.reportWarning(bc, e.Key, "%s has no key %s, so Terraform will drop it", bc.name, name).suggest(name, names)
	}
	c.checkKey(bc, e.Key)
	c.checkUntypedValue(bc.withName(e.Name()), e.Value)
}

func (c *checker) checkTuple(bc blockContext, v value.Value, types []cty.Type) {
	if !c.checkCollectionKind(bc, v, value.List) {
		return
	}
	if v.Len() != len(types) {
		c.reportError(bc, v, "%s must have exactly %s", bc.name, diag.FormatCount(len(types), "item"))
		return
	}
	for i, item := range v.Items() {
		c.checkTypedValue(bc, item, types[i])
	}
}

// checkNumberLiteral rejects a number that will be used as a string, if Terraform's conversion differs from its YAML
// literal.
func (c *checker) checkNumberLiteral(bc blockContext, v value.Value) {
	if !v.Is(value.Numbers) || v.IsOctal() { // The JSON writer has its own error for a leading zero.
		return
	}
	converted := v.CanonicalText()
	if strings.Contains(converted, ".") {
		converted = strings.TrimSuffix(strings.TrimRight(converted, "0"), ".")
	}
	if converted == v.Text() {
		return
	}
	// A number from Terraform's own files keeps its existing meaning.
	if isModuleFile(c.Origins.Files.File(c.Origins.Pos(v))) {
		return
	}
	if bc.isSecret {
		c.reportError(bc, v, "%s is a number, which Terraform would format differently", bc.name).
			hint("put it in quotes")
		return
	}
	c.reportError(bc, v, "%s is the number %s, which Terraform would convert to %q", bc.name, v.Text(), converted).
		hint("put it in quotes: %q", v.Text())
}
