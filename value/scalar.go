package value

// ParsePlain returns the value of an unquoted YAML scalar.
func ParsePlain(text string) Value {
	if text == "" {
		return NewNull()
	}
	switch c := text[0]; {
	case c >= '0' && c <= '9', c == '-', c == '+', c == '.':
		if n, ok := ParseNumber(text); ok {
			return n
		}
	case len(text) <= len("false"):
		switch text {
		case "~", "null", "Null", "NULL":
			return NewNull()
		case "true", "True", "TRUE":
			return NewBool(true)
		case "false", "False", "FALSE":
			return NewBool(false)
		}
	}
	return NewString(text).WithStyle(Plain)
}

// Text returns a scalar as it is interpolated into a string. A parsed number returns its exact literal, so the commit
// ID 94940e5 is preserved. See also CanonicalText.
func (v Value) Text() string {
	if w := v.literalForms(); w != nil {
		return w.literal
	}
	return v.CanonicalText()
}

// AppendText appends Text to b.
func (v Value) AppendText(b []byte) []byte {
	if w := v.literalForms(); w != nil {
		return append(b, w.literal...)
	}
	return v.AppendCanonicalText(b)
}

// AsKey converts a scalar to a map key. A key is a string, so the keys 0x10 and 16 differ. The key records whether v
// was a string.
func (v Value) AsKey() Value {
	if v.Kind() == String {
		return v
	}
	key := NewString(v.Text()).At(v.origin)
	key.shape |= flagKey
	return key
}

// FromKey is the inverse of AsKey.
func (v Value) FromKey() Value {
	if v.shape&flagKey == 0 {
		return v
	}
	return ParsePlain(v.Str()).At(v.origin)
}

// ParseYAML11Bool parses the scalars that are booleans in YAML 1.1 and strings in YAML 1.2, such as yes and off.
func ParseYAML11Bool(text string) (result, isBool bool) {
	switch text {
	case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON":
		return true, true
	case "n", "N", "no", "No", "NO", "off", "Off", "OFF":
		return false, true
	}
	return false, false
}
