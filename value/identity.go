package value

// NameField is the field that identifies a list item when no schema declares a list key.
const NameField = "name"

// FieldIdentity is Identity for a single field with no default, as in name=app. It reports whether v has the field.
func (v Value) FieldIdentity(field string) (string, bool) {
	text, missing := v.Identity([]string{field}, nil)
	return text, missing == "" && field != ""
}

// FieldIdentities returns the FieldIdentity of each item of the list v that has one.
func (v Value) FieldIdentities(field string) []string {
	var identities []string
	for _, item := range v.Items() {
		if text, ok := item.FieldIdentity(field); ok {
			identities = append(identities, text)
		}
	}
	return identities
}

// Identity returns the key of the item v in a list that is keyed by fields. It uses canonical text, so the ports 80 and
// 0x50 are identical. Merges, patches, history, diff and explain all identify items this way. An absent field takes the
// result of getDefault, which may be nil. If a field is still absent, its name is returned as missing.
func (v Value) Identity(fields []string, getDefault func(field string) Value) (identity, missing string) {
	for i, field := range fields {
		part := v.Get(field)
		if part.Is(Absent) && getDefault != nil {
			part = getDefault(field)
		}
		if !part.Is(NonNullScalars) {
			return "", field
		}
		if i > 0 {
			identity += "\x00"
		}
		identity += part.CanonicalText()
	}
	return identity, ""
}
