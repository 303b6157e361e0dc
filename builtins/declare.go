package builtins

import (
	"yisp/eval"
	"yisp/value"
)

// These are short aliases for the types that every declaration uses.
type (
	call    = eval.Call
	builtin = eval.Builtin
	params  = []eval.Param
	result  = value.Value
	runFunc = func(call) (result, error)
)

// arg declares a required parameter.
func arg(name string, accepts value.Kinds) eval.Param {
	return eval.Param{Name: name, Accepts: accepts}
}

// optional declares an optional parameter.
func optional(name string, accepts value.Kinds) eval.Param {
	return eval.Param{Name: name, Accepts: accepts, Optional: true}
}

// oneOrMore declares a required variadic parameter.
func oneOrMore(name string, accepts value.Kinds) eval.Param {
	return eval.Param{Name: name, Accepts: accepts, Variadic: true}
}

// zeroOrMore declares an optional variadic parameter.
func zeroOrMore(name string, accepts value.Kinds) eval.Param {
	return eval.Param{Name: name, Accepts: accepts, Optional: true, Variadic: true}
}

// optionsParam declares a map that may have only the given fields.
func optionsParam(fields ...eval.Param) eval.Param {
	return eval.Param{Name: "OPTIONS", Accepts: value.Maps, Fields: fields}
}

// optionalOptionsParam is optionsParam for an optional last parameter.
func optionalOptionsParam(fields ...eval.Param) eval.Param {
	param := optionsParam(fields...)
	param.Optional = true
	return param
}

// fail returns err as the result of a builtin.
func fail(err error) (result, error) { return result{}, err }
