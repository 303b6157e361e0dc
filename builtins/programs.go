package builtins

import (
	"errors"
	"path"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/format/emit"
	"yisp/internal/program"
	"yisp/value"
)

func (l *library) execBuiltins() []builtin {
	return []builtin{
		{
			Name:   "exec.cmd",
			Params: execParams("cmd"),
			Doc: "Runs a program in the calling file's directory, with no shell. Returns its output as a stream of " +
				"data, or with asString as a string. Needs --allow-cmd.",
			Example: "!exec.cmd {cmd: echo, args: ['a: 1']}",
			Result:  "a: 1",
			Run:     l.execCommand,
		},
		{
			Name:    "exec.go",
			Params:  execParams("pkg"),
			Doc:     "Runs a Go package with `go run`, as exec.cmd runs a program. Needs --allow-cmd=go.",
			Example: "!exec.go {pkg: hello.go}",
			Result:  "hello: world",
			Run:     l.execGo,
		},
		l.helmTemplateBuiltin(),
	}
}

// execParams declares the options of an exec builtin. The option commandField names the program to run.
func execParams(commandField string) params {
	return params{optionsParam(
		arg(commandField, value.Strings),
		optional("args", value.Lists),
		optional("stdin", value.Any),
		optional("asString", value.Bools),
	)}
}

// anyProgram is the name that Config.Authorize accepts only when every program may run.
const anyProgram = "*"

// ErrNotAllowed is the cause of every error for a program that may not run.
var ErrNotAllowed = errors.New("the build is not allowed to run the program")

// NewProgramNotAllowedError returns the error for the program name, which may not run.
func NewProgramNotAllowedError(name string) error {
	return diag.Errorf(0, "%w %s", ErrNotAllowed, name).Hint("if you trust these files, pass --allow-cmd=%s", name)
}

func (l *library) authorize(name string) error {
	if l.Authorize == nil {
		return NewProgramNotAllowedError(name)
	}
	return l.Authorize(name)
}

// isHelm reports whether command is helm, with any directory, letter case or .exe suffix.
func isHelm(command string) bool {
	base := path.Base(strings.ReplaceAll(strings.ToLower(command), `\`, "/"))
	return strings.TrimSuffix(base, ".exe") == "helm"
}

func (l *library) execCommand(c call) (result, error) {
	command := c.Args[0].Get("cmd").Str()
	// Allowing helm is intended for rendering charts. With arbitrary arguments it could also install a release, write
	// files and run other programs.
	if isHelm(command) && l.authorize(anyProgram) != nil {
		return fail(diag.Errorf(0, "%w %s through exec.cmd", ErrNotAllowed, command).
			Hint("render the chart with helm.template, which --allow-cmd=helm allows").
			Hint("other helm commands need a bare --allow-cmd, which allows any program"))
	}
	return l.exec(c, command)
}

func (l *library) execGo(c call) (result, error) {
	pkg := c.Args[0].Get("pkg")
	if strings.HasPrefix(pkg.Str(), "-") {
		return fail(c.Origins.Errorf(pkg, "a package cannot start with -"))
	}
	return l.exec(c, "go", "run", pkg.Str())
}

// exec runs the program name with args, followed by the arguments and the input from the call's options.
func (l *library) exec(c call, name string, args ...string) (result, error) {
	if err := l.authorize(name); err != nil {
		return fail(err)
	}
	options := c.Args[0]
	for _, item := range options.Get("args").Items() {
		if !item.Is(value.NonNullScalars) {
			return fail(c.Origins.Errorf(item,
				"a program's argument must be a string, a number or a boolean, not %s", item.Describe()))
		}
		args = append(args, item.Text())
	}
	dir, err := c.Loader.WorkingDir(c.Origins.Files.File(c.Pos()).Dir)
	if err != nil {
		return fail(err)
	}
	output, err := l.runProgram(c, program.Command{Name: name, Args: args, Dir: dir}, options.Get("stdin"))
	if err != nil {
		return fail(err)
	}
	if options.Get("asString").Bool() {
		return value.NewString(output), c.ReserveString(int64(len(output)))
	}
	return parseOutput(c, name, output)
}

// runProgram runs cmd with input on standard input, and returns its output.
func (l *library) runProgram(c call, cmd program.Command, input value.Value) (string, error) {
	text, err := l.serializeInput(c, input)
	if err != nil {
		return "", err
	}
	if err := c.Meter.Charge(program.StartCost); err != nil {
		return "", err
	}
	cmd.Stdin = value.UnsafeBytes(text)
	cmd.MaxSize = c.MaxSize
	return cmd.RunText(c.Context())
}

// serializeInput returns a string or a number as its text, and other data as YAML. Numbers keep their literals there
// too, so the program reads what it would from an equivalent file.
func (l *library) serializeInput(c call, input value.Value) (string, error) {
	if input.Is(value.Strings | value.Absent) {
		return input.Str(), nil
	}
	if input.Is(value.Numbers) {
		return input.Text(), nil
	}
	docs := []value.Value{input}
	if input.IsStream() {
		docs = input.Items()
	}
	parts := make([]string, len(docs))
	for i, doc := range docs {
		text, err := l.marshal(c, doc, emit.Options{Format: emit.YAML, Indent: 2, KeepLiterals: true})
		if err != nil {
			return "", err
		}
		parts[i] = text
	}
	return strings.Join(parts, "---\n"), nil
}

// parseOutput parses the output of the program name as a stream of data.
func parseOutput(c call, name, output string) (result, error) {
	docs, err := c.ParseYAML(output, c.Pos())
	if err != nil {
		return fail(diag.AsList(c.Pos(), err)[0].Hint("the input is the output of %s", name))
	}
	return value.NewStream(docs), nil
}
