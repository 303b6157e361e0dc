package schema

// This file implements the Kubernetes API server's behavior beyond JSON Schema.

import (
	"net"
	"regexp"
	"slices"
	"strings"
	"sync"

	"yisp/value"
)

// acceptsNull reports whether a null is allowed, or is replaced by a zero value or a default.
func (s *Schema) acceptsNull() bool {
	return s.nullable || s.dialect == Builtin || s.dialect == Custom && s.defaultValue.Exists()
}

// isInDroppedStatus reports whether the current path is in an object's status, which the server decodes and then drops.
func (c *Checker) isInDroppedStatus(s *Schema) bool {
	return s.dialect != User && !c.KeepsStatus && len(c.path) > 0 && c.path[0].Key == "status"
}

// applyPruningRules determines which fields the server keeps under a CRD's schema, where that differs from JSON Schema.
func (s *Schema) applyPruningRules() {
	s.prunesNestedFields = s.source.Get("additionalProperties").Bool()
	if s.source.Get("x-kubernetes-preserve-unknown-fields").Bool() {
		for item := s.items; item != nil && item.dialect == Custom; item = item.items {
			item.isClosed = false
		}
	}
	if !s.isEmbeddedResource {
		return
	}
	s.properties["metadata"].allowUnknownFields()
	for _, name := range []string{"apiVersion", "kind"} {
		if !slices.Contains(s.required, name) {
			s.required = append(s.required, name)
		}
	}
}

// allowUnknownFields lets part of a CRD's schema accept unknown fields at any depth.
func (s *Schema) allowUnknownFields() {
	if s == nil || s.dialect != Custom {
		return
	}
	s.isClosed = false
	s.items.allowUnknownFields()
	for _, field := range s.properties {
		field.allowUnknownFields()
	}
}

// noFieldsSchema is the schema of a value in which no map has a field.
var noFieldsSchema = sync.OnceValue(func() *Schema {
	s := &Schema{dialect: Custom, isClosed: true}
	s.items = s
	return s
})

// isZero reports whether the server treats a present field of a built-in kind as missing.
func (s *Schema) isZero(field value.Value) bool {
	return s.dialect == Builtin && (isEmptyString(field) || field.Kind() == value.List && field.Len() == 0)
}

func isEmptyString(v value.Value) bool { return v.Kind() == value.String && v.Str() == "" }

// enumRejectsNull reports whether a null that the server keeps then fails the enum, which it does for any enum.
func (s *Schema) enumRejectsNull() bool {
	return s != nil && s.dialect == Custom && s.nullable && s.enum != nil
}

// serverAcceptsMissingField reports whether the server accepts a required field of s that is missing or null. It
// applies defaults before it validates, and keeps a null only in a nullable field.
func (c *Checker) serverAcceptsMissingField(s *Schema, name string, fieldValue value.Value) bool {
	field := s.Field(name)
	keepsNull := fieldValue.Kind() == value.Null && field != nil && field.nullable
	return keepsNull || field.Default().Exists() || c.isInDroppedStatus(s)
}

// needsStoredForm reports whether s has a keyword that could distinguish v from what the server stores for it. The
// other keywords handle nulls and defaults themselves, which avoids copying most values.
func (s *Schema) needsStoredForm(v value.Value) bool {
	if s.dialect != Custom || s.kinds == 0 {
		return false
	}
	return s.hasBranches() || s.bounds != nil && v.Kind() == value.Map
}

// toStoredForm returns part of a custom resource as the server validates it: without nulls, and with defaults.
func (c *Checker) toStoredForm(s *Schema, v value.Value) value.Value {
	if s == nil || s.dialect != Custom || !c.charge(1+int64(len(s.propertyOrder))) {
		return v
	}
	if v.Kind() == value.Null && !s.nullable && s.defaultValue.Exists() {
		v = s.defaultValue
	}
	switch v.Kind() {
	case value.List:
		items := make([]value.Value, v.Len())
		for i, item := range v.Items() {
			items[i] = c.toStoredForm(s.items, item)
		}
		return value.NewList(items).InheritFrom(v)
	case value.Map:
		return c.toStoredMap(s, v)
	default:
		return v
	}
}

func (c *Checker) toStoredMap(s *Schema, m value.Value) value.Value {
	var entries []value.Entry
	for _, e := range m.Entries() {
		field := s.Field(e.Name())
		e.Value = c.toStoredForm(field, e.Value)
		if e.Value.Kind() != value.Null || field == nil || field.nullable {
			entries = append(entries, e)
		}
	}
	for _, name := range s.propertyOrder {
		field := s.properties[name]
		if field.defaultValue.Exists() && !m.Get(name).Exists() {
			entries = append(entries, value.Field(name, c.toStoredForm(field, field.defaultValue)))
		}
	}
	return value.NewMap(entries...).InheritFrom(m)
}

// matchesAPIServerFormat is matchesFormat for the formats that yisp can validate without being stricter than the
// server.
func matchesAPIServerFormat(format string, v value.Value) (ok, known bool) {
	switch format {
	case "int32", "int64", "byte", "date", "date-time", "mac", "quantity":
		return matchesFormat(format, v)
	case "ipv4", "ipv6", "cidr":
		return v.Kind() != value.String || isValidAPIServerAddress(format, v.Str()), true
	}
	return true, false
}

var leadingZeros = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|[.:/])0+(\d)`) })

// isValidAPIServerAddress tests an address as the server does, which unlike Go allows leading zeros.
func isValidAPIServerAddress(format, text string) bool {
	address := leadingZeros().ReplaceAllString(text, "$1$2")
	switch format {
	case "ipv4":
		return net.ParseIP(address) != nil && strings.Contains(address, ".")
	case "ipv6":
		return net.ParseIP(address) != nil && strings.Contains(address, ":")
	}
	_, _, err := net.ParseCIDR(address)
	return err == nil
}
