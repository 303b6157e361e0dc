package schema

// IsUnknownField reports whether the schema declares the fields of a map, and does not allow the field name.
func (s *Schema) IsUnknownField(name string) bool {
	keepsUnknown := func(s *Schema) bool { return s.source.Get("x-kubernetes-preserve-unknown-fields").Bool() }
	return len(s.Fields()) > 0 && s.Field(name) == nil && s.findIncludedSchema(keepsUnknown) == nil
}

// IsUntypedList reports whether the schema is a CRD's for a list, and does not specify how the list merges.
func (s *Schema) IsUntypedList() bool {
	list := s.findIncludedSchema(func(s *Schema) bool { return s.items != nil })
	return list != nil && list.dialect == Custom && !list.isMergeList &&
		!list.source.Get("x-kubernetes-list-type").Exists()
}
