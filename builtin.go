package yisp

import (
	"context"

	"yisp/eval"
	"yisp/internal/engine"
	"yisp/value"
)

// Builtin declares a function that programs can call. Its values are those of package yisp/value.
type Builtin struct {
	Name    string
	Aliases []string
	Params  []Param
	Doc     string
	Example string // a program that uses it
	Result  string // the result of Example, as YAML
	// Run receives arguments that match Params. It may return any data, including data that it retains or that another
	// build created: whatever is not from its arguments is copied, and gets the call's position.
	Run func(Call) (value.Value, error)
}

// Param is a parameter of a Builtin.
type Param struct {
	Name     string
	Accepts  value.Kinds // value.Funcs also accepts the name of a builtin
	Optional bool
	Repeats  bool // the last parameter takes the remaining arguments
	// Fields, if set, are the keys that a map may have. A null field counts as absent.
	Fields []Param
}

// Call is one call of a Builtin. It must not be used after Run returns, nor from another goroutine.
type Call struct {
	Args []value.Value
	call *engine.CustomCall
}

// Name returns the builtin's name.
func (c Call) Name() string { return c.call.Name() }

// Context returns the context of the build.
func (c Call) Context() context.Context { return c.call.Context() }

// Arg returns argument i, or the zero Value if it is optional and was omitted.
func (c Call) Arg(i int) value.Value { return c.call.Arg(i) }

// Errorf returns an error that points at argument i. Any other error points at the call.
func (c Call) Errorf(i int, format string, args ...any) error {
	return c.call.Errorf(i, format, args...)
}

// Apply calls a function that was among the arguments, or the builtin that a string names.
func (c Call) Apply(fn value.Value, args ...value.Value) (value.Value, error) {
	return c.call.ImportArgsAndApply(fn, args)
}

func (b Builtin) toInternal() eval.Builtin {
	converted := eval.Builtin{
		Name:    b.Name,
		Aliases: b.Aliases,
		Params:  toInternalParams(b.Params),
		Doc:     b.Doc,
		Example: b.Example,
		Result:  b.Result,
	}
	if b.Run != nil {
		converted.Run = engine.WrapCustomBuiltin(func(c *engine.CustomCall) (value.Value, error) {
			return b.Run(Call{Args: c.Args, call: c})
		})
	}
	return converted
}

func toInternalParams(params []Param) []eval.Param {
	var converted []eval.Param
	for _, p := range params {
		converted = append(converted, eval.Param{
			Name:     p.Name,
			Accepts:  p.Accepts,
			Optional: p.Optional,
			Variadic: p.Repeats,
			Fields:   toInternalParams(p.Fields),
		})
	}
	return converted
}
