package builtins

import (
	"errors"

	"yisp/eval"
	"yisp/value"
)

func (l *library) controlBuiltins() []builtin {
	return []builtin{
		{
			Name:    "progn",
			Params:  params{zeroOrMore("VALUE", value.Any)},
			Doc:     "Evaluates its arguments in order, and returns the last.",
			Example: "!progn [!assert [true, unseen], done]",
			Result:  "done",
			Run:     returnLastArgument,
		},
		{
			Name:    "pipeline",
			Params:  params{arg("VALUE", value.Any), zeroOrMore("FN", value.Funcs)},
			Doc:     "Passes a value through functions, in order.",
			Example: "!pipeline [' a ', strings.trim, strings.toUpper]",
			Result:  "A",
			Run:     runPipeline,
		},
		{
			Name: "assert",
			Params: params{
				arg("CONDITION", value.Any), arg("MESSAGE", value.NonNullScalars), optional("VALUE", value.Any),
			},
			Doc:     "Fails the build with a message unless the condition is true. Returns VALUE, or null.",
			Example: "!assert [!gt [3, 0], replicas must be positive, 3]",
			Result:  "3",
			Run:     assertCondition,
		},
		{
			Name:    "error",
			Params:  params{arg("MESSAGE", value.NonNullScalars)},
			Doc:     "Fails the build with a message.",
			Example: "!if [true, fine, !error unknown region]",
			Result:  "fine",
			Run:     func(c call) (result, error) { return fail(errors.New(c.Args[0].Text())) },
		},
		{
			Name:    "trace",
			Params:  params{arg("VALUE", value.Any)},
			Doc:     "Prints a value and its position to standard error, and returns it.",
			Example: "!add [1, !trace 2]",
			Result:  "3",
			Run:     printTrace,
		},
	}
}

func returnLastArgument(c call) (result, error) {
	if len(c.Args) == 0 {
		return value.NewNull(), nil
	}
	return c.Args[len(c.Args)-1], nil
}

func runPipeline(c call) (result, error) {
	current := c.Args[0]
	for _, fn := range c.Args[1:] {
		next, err := c.Apply(fn, current)
		if err != nil {
			return fail(err)
		}
		current = next
	}
	return current, nil
}

func assertCondition(c call) (result, error) {
	isTrue, err := isArgTruthy(c, 0)
	if err != nil {
		return fail(err)
	}
	if !isTrue {
		return fail(errors.New("assertion failed: " + c.Args[1].Text()))
	}
	return c.Arg(2), nil
}

func printTrace(c call) (result, error) {
	const stepsToPrint = 100
	if err := c.Meter.Charge(stepsToPrint + c.Args[0].ExpandedSize()); err != nil {
		return fail(err)
	}
	if c.Print != nil {
		c.Print(eval.TraceEvent{Pos: c.Pos(), Result: c.Args[0]})
	}
	return c.Args[0], nil
}
