package eval

import (
	"yisp/internal/diag"
	"yisp/value"
)

// PathUse declares that a parameter takes a path, or a list of them, and how the path is used. It lets `check` and the
// editor follow paths without special cases for any builtin.
type PathUse struct {
	Access   Access
	Glob     bool // the path may be a pattern
	Field    bool // the path may end in #field
	Optional bool // a missing file is not an error
}

// Access is how the file at a path is used.
type Access uint8

// The kinds of access.
const (
	NoPath        Access = iota // the parameter is not a path
	LoadDocuments               // the file is evaluated, and a directory resolves to its index file
	LoadBindings                // the same, for the names that the file binds
	LoadData                    // the file is read as data, in the format that its name implies
	ReadBytes                   // the file is read verbatim
	Probe                       // the file is only tested for existence
)

// Load is a literal path in the arguments of `import` or of a builtin.
type Load struct {
	FunctionName string // the name of the form or builtin
	Use          PathUse
	Path         string
	Pos          diag.Pos
}

// recordLiteralPaths adds to the outline the literal paths in arg, the argument for p.
func (r *resolver) recordLiteralPaths(functionName string, p *Param, arg operand) {
	if r.outline == nil {
		return
	}
	for i := range p.Fields {
		r.recordLiteralPaths(functionName, &p.Fields[i], findStaticField(arg, p.Fields[i].Name))
	}
	if p.Path.Access == NoPath {
		return
	}
	for _, path := range append([]value.Value{arg.constant}, arg.constant.Items()...) {
		switch {
		case path.Kind() != value.String:
		case p.Path.Access == Probe:
			r.outline.ProbedPaths = append(r.outline.ProbedPaths, path.Str())
		default:
			pos := r.locateText(r.Origins.Pos(path), path.Str(), maxPrefixBytes)
			r.outline.Loads = append(r.outline.Loads,
				Load{FunctionName: functionName, Use: p.Path, Path: path.Str(), Pos: pos})
		}
	}
}

// findStaticField returns the value of the key name in the map m, as far as it is known without evaluation.
func findStaticField(m operand, name string) operand {
	if e, ok := m.expr.(*constantKeyMap); ok {
		for _, f := range e.fields {
			if f.key.constant.Str() == name {
				return f.value
			}
		}
	}
	return operand{constant: m.constant.Get(name)}
}
