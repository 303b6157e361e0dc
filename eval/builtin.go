package eval

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/value"
)

// Builtin declares a library function. The declaration drives argument validation, the reference page, `yisp doc`, the
// editor, and a test of the example.
type Builtin struct {
	Name    string
	Aliases []string
	Params  []Param
	Doc     string
	Example string // a program
	Result  string // the example's output, as YAML
	// Run receives arguments that match Params. A result with no origin gets the call's.
	Run func(Call) (value.Value, error)
	// RunInts, if set, is a fast path of Run for two integers. If it returns false, Run is called. Compiled files
	// retain it and threads share those, so it must be stateless.
	RunInts func(a, b int64) (result value.Value, ok bool)
	// SerializesArg is set when the builtin converts its first argument, which may be a list, to text. As a tag on a
	// list of one item it is rejected, since it would serialize only the item.
	SerializesArg bool
	// SingularName is set when the builtin returns a list for a path, and names the builtin that returns one document.
	// As the value of a key, a call with one path that returns one item is rejected.
	SingularName string
	// IsSelector is set when the builtin returns the part of its first argument that the others select.
	IsSelector bool
}

// Param is a parameter of a builtin.
type Param struct {
	Name     string
	Accepts  value.Kinds // Funcs also accepts the name of a builtin
	Optional bool
	Variadic bool // the last parameter takes the remaining arguments
	// Fields, if set, are the keys that a map may have. A null field counts as absent.
	Fields []Param
	Path   PathUse
}

// Table maps names and aliases to builtins. Builtins may have state, so a Table serves one thread.
type Table map[string]*Builtin

// Add registers builtins under their names and aliases.
func (t Table) Add(builtins ...Builtin) {
	for i := range builtins {
		b := &builtins[i]
		t[b.Name] = b
		for _, alias := range b.Aliases {
			t[alias] = b
		}
	}
}

// Names returns every name and alias, sorted.
func (t Table) Names() []string { return slices.Sorted(maps.Keys(t)) }

func (t Table) newUnknownBuiltinError(name string, pos diag.Pos) *diag.Error {
	return diag.Errorf(pos, "a function is expected here, but there is no builtin %q", name).Suggest(name, t.Names())
}

// paramAt returns the parameter that receives argument i.
func (b *Builtin) paramAt(i int) *Param { return &b.Params[min(i, len(b.Params)-1)] }

// String formats the parameter as it appears in a signature.
func (p Param) String() string {
	s := p.Name + ":" + p.Accepts.String()
	if p.Fields != nil {
		fields := make([]string, len(p.Fields))
		for i, f := range p.Fields {
			fields[i] = f.String()
		}
		s = "{" + strings.Join(fields, ", ") + "}"
	}
	if p.Variadic {
		s += "…"
	}
	if p.Optional {
		s = "[" + s + "]"
	}
	return s
}

// Signature returns the builtin's name and parameters.
func (b *Builtin) Signature() string {
	s := b.Name
	for _, p := range b.Params {
		s += " " + p.String()
	}
	return s
}

// checkArgCount returns an error if n is not a valid number of arguments.
func (b *Builtin) checkArgCount(n int, pos diag.Pos) *diag.Error {
	minArgs, maxArgs := 0, len(b.Params)
	for i := range b.Params {
		if !b.Params[i].Optional {
			minArgs++
		}
		if b.Params[i].Variadic {
			maxArgs = unbounded
		}
	}
	if err := checkArity(b.Name, minArgs, maxArgs, n, pos); err != nil {
		return b.withUsage(err)
	}
	return nil
}

func (b *Builtin) withUsage(err *diag.Error) *diag.Error { return err.Hint("usage: %s", b.Signature()) }

// unbounded is the maxArgs of a variadic function.
const unbounded = -1

// checkArity returns an error unless n is between minArgs and maxArgs.
func checkArity(name string, minArgs, maxArgs, n int, pos diag.Pos) *diag.Error {
	if n >= minArgs && (n <= maxArgs || maxArgs == unbounded) {
		return nil
	}
	expected := diag.FormatCount(minArgs, "argument")
	if maxArgs == unbounded {
		expected = "at least " + expected
	} else if maxArgs != minArgs {
		expected = fmt.Sprintf("%d to %d arguments", minArgs, maxArgs)
	}
	return diag.Errorf(pos, "%s takes %s, not %d", name, expected, n)
}
