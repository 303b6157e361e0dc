// Package manual generates the documentation of forms and builtins from their declarations.
package manual

import (
	"slices"
	"strings"

	"yisp/builtins"
	"yisp/eval"
	"yisp/internal/diag"
)

// Entry documents a form or a builtin.
type Entry struct {
	Group     string // the title of its section in the reference
	Name      string
	Aliases   []string
	Signature string
	Doc       string
	Example   string // a program
	Result    string // the example's output, as YAML
}

// ListEntries lists the forms and then the standard builtins, by group.
func ListEntries() []Entry {
	var entries []Entry
	for _, form := range eval.Forms() {
		entries = append(entries, Entry{
			Group:     "Forms",
			Name:      form.Name,
			Aliases:   form.Aliases,
			Signature: form.Name + " " + form.Usage,
			Doc:       form.Doc,
			Example:   form.Example,
			Result:    form.Result,
		})
	}
	for _, group := range builtins.Groups(builtins.Config{}) {
		for _, builtin := range group.Builtins {
			entries = append(entries, Entry{
				Group:     group.Title,
				Name:      builtin.Name,
				Aliases:   builtin.Aliases,
				Signature: builtin.Signature(),
				Doc:       builtin.Doc,
				Example:   builtin.Example,
				Result:    builtin.Result,
			})
		}
	}
	return entries
}

// Lookup returns the entry with name as its name or alias. Failing that, it returns the entries whose names have it
// before or after their dot, so that "strings" finds a namespace and "split" finds strings.split.
func Lookup(entries []Entry, name string) ([]Entry, error) {
	// A name may be given as a tag, but the "!" of an operator such as "!=" is part of its name.
	if len(name) > len("!=") {
		name = strings.TrimPrefix(name, "!")
	}
	namespace := strings.TrimSuffix(name, ".") + "."
	var partial []Entry
	var names []string
	for _, entry := range entries {
		if entry.Name == name || slices.Contains(entry.Aliases, name) {
			return []Entry{entry}, nil
		}
		if strings.HasPrefix(entry.Name, namespace) || strings.HasSuffix(entry.Name, "."+name) {
			partial = append(partial, entry)
		}
		names = append(names, entry.Name)
	}
	if len(partial) == 0 {
		err := diag.Errorf(0, "there is no form or builtin %q", name)
		err.Suggest(name, names).Hint("yisp doc lists them all")
		return nil, diag.NewReport(new(diag.FileSet), err, nil)
	}
	return partial, nil
}
