package value

import "strings"

// Kind is the runtime type of a value.
type Kind uint8

// The kinds.
const (
	None Kind = iota // no value: a missing field, or a `when` that failed
	Null
	Bool
	Int
	BigInt // an integer beyond 64 bits, which is only passed through
	Float
	String
	List
	Map
	Func
	Type
	Tagged // a value with another tool's YAML tag
)

// Kinds is a set of kinds.
type Kinds uint16

// Sets of kinds.
const (
	Nulls   Kinds = 1 << Null
	Bools   Kinds = 1 << Bool
	Ints    Kinds = 1 << Int
	Floats  Kinds = 1 << Float
	Strings Kinds = 1 << String
	Lists   Kinds = 1 << List
	Maps    Kinds = 1 << Map
	Funcs   Kinds = 1 << Func
	Types   Kinds = 1 << Type

	Integers       = Ints | 1<<BigInt
	Numbers        = Integers | Floats
	NonNullScalars = Bools | Numbers | Strings // the kinds that can be interpolated into a string
	Scalars        = Nulls | NonNullScalars
	Collections    = Lists | Maps
	Any            = Scalars | Collections | Funcs | Types | 1<<Tagged
	Absent         = Nulls | 1<<None
)

// String returns the kind's name in signatures: "int".
func (k Kind) String() string {
	return [...]string{
		None: "nothing", Null: "null", Bool: "bool", Int: "int", BigInt: "int", Float: "float", String: "string",
		List: "list", Map: "map", Func: "function", Type: "type", Tagged: "tagged value",
	}[k]
}

// Describe returns a noun phrase for the kind: "an integer".
func (k Kind) Describe() string {
	if k == Tagged {
		return "a tagged value"
	}
	return Kinds(1 << max(k, Null)).Describe()
}

// String returns the set's name in signatures: "string|list".
func (s Kinds) String() string {
	groups := []struct {
		kinds Kinds
		name  string
	}{{Any, "any"}, {NonNullScalars, "scalar"}, {Numbers, "number"}, {Integers, "int"}, {Ints | Floats, "number"}}
	var names []string
	for _, group := range groups {
		if s&group.kinds == group.kinds {
			names = append(names, group.name)
			s &^= group.kinds
		}
	}
	for _, k := range []Kind{Bool, Int, Float, String, List, Map, Func, Type, Null} {
		if s&(1<<k) != 0 {
			names = append(names, k.String())
		}
	}
	return strings.Join(names, "|")
}

// Describe returns a noun phrase for the set: "a string or a list".
func (s Kinds) Describe() string {
	names := strings.Split(s.String(), "|")
	for i, name := range names {
		switch name {
		case "null":
		case "int":
			names[i] = "an integer"
		case "bool":
			names[i] = "a boolean"
		default:
			names[i] = "a " + name
		}
	}
	return strings.Join(names, " or ")
}

// Style is the YAML presentation style of a value in its source.
type Style uint8

// The styles.
const (
	Unstyled Style = iota // computed, from JSON, or a block
	Plain
	SingleQuoted
	DoubleQuoted
	// Only the Kustomize dialect uses the styles below, because its results depend on them.
	Literal  // a block scalar with |
	Folded   // a block scalar with >
	Untagged // an unquoted string whose type is resolved when the YAML is next parsed
	Flow     // a collection in brackets; edits preserve this style
)

// IsQuoted reports whether s is SingleQuoted or DoubleQuoted.
func (s Style) IsQuoted() bool { return s == SingleQuoted || s == DoubleQuoted }

// ForcesString reports whether a YAML parser reads any scalar in style s as a string.
func (s Style) ForcesString() bool { return s.IsQuoted() || s == Literal || s == Folded }
