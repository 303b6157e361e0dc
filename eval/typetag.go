package eval

import (
	"yisp/internal/diag"
	"yisp/internal/limit"
	"yisp/internal/schema"
	"yisp/value"
)

// typeTag validates a node against a type, or converts it to a predefined one. On a parameter it has no node, and
// validates the argument.
type typeTag struct {
	typ  operand
	node operand
	name string // the tag, without the '!'
	pos  diag.Pos
}

func (e *typeTag) evalSchema(t *Thread) (*schema.Schema, error) {
	typ, err := e.typ.evalOrNull(t)
	if err != nil {
		return nil, err
	}
	if typ.Kind() != value.Type {
		return nil, diag.Errorf(e.pos, "the tag !%s must name a type here, but it is %s", e.name, typ.Describe()).
			Hint("under !yisp, a function is called as [*%s, …]", e.name)
	}
	return schema.FromBox(typ.Box()), nil
}

func (e *typeTag) eval(t *Thread) (value.Value, error) {
	s, err := e.evalSchema(t)
	if err != nil {
		return value.Value{}, err
	}
	v, err := e.node.evalOrNull(t)
	if err != nil {
		return v, err
	}
	if !s.IsPredefined() {
		return t.Validate(s, v, e.name, e.pos)
	}
	converted, err := s.Convert(v)
	if err != nil {
		return v, t.addValueOrigin(diag.AsList(e.pos, err)[0], v)
	}
	return converted, nil
}

// validate validates v without converting it. Messages refer to v as subject.
func (e *typeTag) validate(t *Thread, v value.Value, subject string) (value.Value, error) {
	s, err := e.evalSchema(t)
	if err != nil {
		return v, err
	}
	return t.Validate(s, v, subject, e.pos)
}

// Validate applies the defaults of s, validates v, and returns it with the type attached.
func (t *Thread) Validate(s *schema.Schema, v value.Value, subject string, pos diag.Pos) (value.Value, error) {
	if s.IsPredefined() && v.Is(s.Kinds()) {
		return v, nil
	}
	v, err := t.checker.Apply(s, v, subject, t.NewOp("filled in", "a default", pos))
	if err != nil {
		return v, diag.AddCallSite(err, pos, "checked at")
	}
	if err := limit.CheckDepthAndLength(v); err != nil {
		return v, diag.AddCallSite(err, pos, "checked at")
	}
	t.hasDeclarations = true
	return v, nil
}
