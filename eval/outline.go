package eval

import (
	"context"

	"yisp/internal/diag"
	"yisp/value"
)

// Outline is the result of statically analyzing a file, for `check` and the editor.
type Outline struct {
	File        *diag.File
	Errors      diag.List // and warnings
	Symbols     []*Symbol
	Exports     []*Symbol
	Uses        []Use
	Loads       []Load
	ProbedPaths []string // the paths that are only tested for existence, and so may be missing
	IsPartial   bool     // a syntax error truncated the outline
	// VisibleSymbols lists the symbols in scope at the use under the cursor.
	VisibleSymbols []*Symbol
	cursor         diag.Pos
	symbolByPos    map[diag.Pos]*Symbol
	exported       map[string]*Symbol
}

// SymbolKind is the construct that bound a name.
type SymbolKind uint8

// The kinds of symbol.
const (
	Anchor SymbolKind = iota
	Let
	Loop // a name in a `for`
	Parameter
	Import
)

// Symbol is a definition of a name.
type Symbol struct {
	Name   string
	Pos    diag.Pos
	Kind   SymbolKind
	Path   string      // of an import, when it is a literal
	Value  value.Value // when it is plain data
	IsUsed bool
	lambda *function
}

// Use is a reference, a tag or the head of a call.
type Use struct {
	Pos        diag.Pos // just before the name
	Name       string
	IsBuiltin  bool       // it names a form, a builtin or a predefined type
	Symbol     *Symbol    // the definition of its first segment, if known
	Call       *Arguments // set when a reference is called
	IsOptional bool       // a missing segment evaluates to null
}

// Arguments is the statically known information about a call's arguments.
type Arguments struct {
	Count      int
	Keys       []diag.LabeledPos // of the one argument, when it is a map
	HasAllKeys bool              // Keys is the complete list
}

// Analyze resolves a YAML file. The cursor may be zero.
func Analyze(ctx context.Context, c Config, file *diag.File, cursor diag.Pos) *Outline {
	r := newResolver(&c, file)
	o := &Outline{File: file, cursor: cursor, symbolByPos: map[diag.Pos]*Symbol{}}
	r.outline = o
	r.resolveFile(ctx)
	o.Exports = r.listVisibleSymbols()
	o.exported = make(map[string]*Symbol, len(o.Exports))
	for _, s := range o.Exports {
		o.exported[s.Name] = s
	}
	o.Errors = append(r.errs, o.Errors...)
	return o
}

// FindExport returns the top-level binding of a name, or nil.
func (o *Outline) FindExport(name string) *Symbol { return o.exported[name] }

// Params returns a function's parameters, and whether they are named. It is nil for other symbols.
func (s *Symbol) Params() (params []Param, named bool) {
	if s.lambda == nil {
		return nil, false
	}
	params = []Param{}
	for _, p := range s.lambda.params {
		params = append(params, Param{Name: p.name, Optional: s.lambda.hasNamedParams && !p.required})
	}
	return params, s.lambda.hasNamedParams
}

// Signature returns a function's name and parameters, or just the name of another symbol.
func (s *Symbol) Signature() string {
	if s.lambda == nil {
		return s.Name
	}
	formatted := make([]string, len(s.lambda.params))
	for i, p := range s.lambda.params {
		if s.lambda.hasNamedParams {
			formatted[i] = p.formatNamed()
		} else {
			formatted[i] = p.formatPositional()
		}
	}
	return s.Name + " " + s.lambda.formatParamList(formatted)
}

func (p *param) formatPositional() string {
	if p.typ == nil {
		return p.name
	}
	return "!" + p.typ.name + " " + p.name
}

func (p *param) formatNamed() string {
	text := p.name + ":"
	if p.typ != nil {
		text += " !" + p.typ.name
	}
	switch {
	case p.defaultExpr.expr != nil:
		return text + " …"
	case p.required:
		return text
	}
	return text + " " + p.defaultExpr.constant.Preview()
}

// CheckCall returns the errors in a call of the symbol, if it is known to be a function.
func (s *Symbol) CheckCall(args *Arguments, source *diag.File, pos diag.Pos) (errs diag.List) {
	f := s.lambda
	if f == nil {
		return nil
	}
	if err := f.checkArgCount(args.Count, source, pos); err != nil {
		return diag.List{err}
	}
	passed := map[string]bool{}
	for _, key := range args.Keys {
		passed[key.Label] = true
		if f.hasNamedParams && !f.paramNameSet[key.Label] && len(errs) < maxErrors {
			errs = append(errs, f.newUnknownParamError(key.Label, key.Pos))
		}
	}
	if len(errs) > 0 || !args.HasAllKeys {
		return errs
	}
	for _, p := range f.params {
		if p.required && p.defaultCallCandidate == nil && !passed[p.name] {
			errs = append(errs, f.newMissingParamError(p.name, pos))
		}
	}
	return errs
}
