package eval

import "slices"

// Form describes a call whose arguments are not simply evaluated first.
type Form struct {
	Name    string
	Aliases []string
	Usage   string
	Doc     string
	Example string
	Result  string

	minArgs, maxArgs int
}

// Forms lists the forms.
func Forms() []Form { return slices.Clone(forms[:]) }

// FindForm returns the form with the given name or alias, or nil.
func FindForm(name string) *Form {
	for i := range forms {
		f := &forms[i]
		if f.Name == name || slices.Contains(f.Aliases, name) {
			return f
		}
	}
	return nil
}

var forms = [...]Form{
	{
		Name: "lambda", Usage: "PARAMS BODY", minArgs: 2, maxArgs: 2,
		Doc:     "Creates a function. PARAMS is a list of names, or a map of named parameters and their defaults.",
		Example: "!let [{twice: !lambda [[n], !mul [*n, 2]]}, !twice 21]", Result: "42",
	},
	{
		Name: "import", Usage: "{NAME: PATH…}", minArgs: 1, maxArgs: unbounded,
		Doc:     "Binds each NAME to the top-level bindings of a file, whose documents are not written.",
		Example: "!import {lib: lib.yaml}\n---\n*lib.region", Result: "eu-west-1",
	},
	{
		Name: "let", Usage: "{NAME: VALUE…} [BODY]", minArgs: 1, maxArgs: 2,
		Doc: "Binds names in order, for BODY. Without BODY, as a separate document, binds for the rest of the " +
			"file.",
		Example: "!let [{a: 2, b: !add [*a, 1]}, [*a, *b]]", Result: "[2, 3]",
	},
	{
		Name: "if", Usage: "CONDITION VALUE [CONDITION VALUE…] ELSE", minArgs: 3, maxArgs: unbounded,
		Doc:     "Returns the first value whose condition is true, or ELSE.",
		Example: "!if [!gt [3, 5], large, !gt [3, 1], medium, small]", Result: "medium",
	},
	{
		Name: "when", Usage: "CONDITION [VALUE]", minArgs: 1, maxArgs: 2,
		Doc: "Returns VALUE if the condition is true, and otherwise omits the key, item or document. With one " +
			"argument, returns it unless it is null.",
		Example: "{a: !when [true, 1], b: !when [false, 2]}", Result: "{a: 1}",
	},
	{
		Name: "for", Usage: "{NAME: LIST…} BODY", minArgs: 2, maxArgs: 2,
		Doc:     "Evaluates BODY for each item. Several names nest, and a map yields items {key, value}.",
		Example: "!for [{n: [1, 2]}, !mul [*n, 10]]", Result: "10\n---\n20",
	},
	{
		Name: "splice", Usage: "LIST…", maxArgs: unbounded,
		Doc:     "Inserts the items of each list into the enclosing list.",
		Example: "[a, !splice [[b, c], null], d]", Result: "[a, b, c, d]",
	},
	{
		Name: "and", Aliases: []string{"&&"}, Usage: "CONDITION…", maxArgs: unbounded,
		Doc:     "Returns true if every condition is true, with short-circuit evaluation.",
		Example: "!and [1, false, !error never]", Result: "false",
	},
	{
		Name: "or", Aliases: []string{"||"}, Usage: "CONDITION…", maxArgs: unbounded,
		Doc:     "Returns true if any condition is true, with short-circuit evaluation.",
		Example: "!or [0, text]", Result: "true",
	},
	{
		Name: "default", Aliases: []string{"??"}, Usage: "VALUE…", minArgs: 1, maxArgs: unbounded,
		Doc: "Returns the first value that is not null. In a reference, other than the last argument, a missing " +
			"field counts as null.",
		Example: "!default [*values.replicas, 2]", Result: "2",
	},
	{
		Name: "chain", Usage: "VALUE STEP…", minArgs: 1, maxArgs: unbounded,
		Doc:     "Passes a value through steps, each of which receives it as its first argument.",
		Example: "!chain [a-b, !strings.split '-', lists.reverse, !when [false, lists.cdr]]", Result: "[b, a]",
	},
	{
		Name: "fmt", Usage: "TEXT", minArgs: 1, maxArgs: 1,
		Doc:     "Interpolates each (*reference) in a string. (** is a literal (*.",
		Example: "!let [{env: dev}, !fmt logs-(*env)]", Result: "logs-dev",
	},
	{
		Name: "quote", Usage: "X", minArgs: 1, maxArgs: 1,
		Doc:     "Returns X as data: its lists are not calls.",
		Example: "!yisp [lists.length, [quote, [add, 1, 2]]]", Result: "3",
	},
}
