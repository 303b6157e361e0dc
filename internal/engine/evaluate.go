package engine

import (
	"bytes"
	"io"
	"os"
	"slices"

	"yisp/eval"
	"yisp/internal/diag"
	"yisp/internal/domain"
	"yisp/loader"
	"yisp/value"
)

// evaluate loads, evaluates and finalizes entryPoint. The documents that it returns are within the size limit, so any
// code may traverse them without a step count.
func (r *run) evaluate(entryPoint *EntryPoint) ([]value.Value, error) {
	r.entryPoint = entryPoint
	docs, err := r.evaluatePaths(entryPoint.Paths)
	return r.endEvaluation(len(entryPoint.Paths), docs, err)
}

// sourceGroup is one stream, or consecutive files that have the same project and the same properties.
type sourceGroup struct {
	state                        *projectState
	isFinalized, hasPlaceholders bool
	args                         []pathArgument
}

func (r *run) evaluatePaths(paths []string) ([]value.Value, error) {
	groups, err := r.groupPaths(paths)
	if err != nil {
		return nil, err
	}
	var docs []value.Value
	var hasPlaceholders []bool // for each of docs
	for _, group := range groups {
		found, err := r.evaluateArguments(group.state, group.state.thread, group.args)
		if err != nil {
			return nil, err
		}
		docs = append(docs, found...)
		hasPlaceholders = append(hasPlaceholders, slices.Repeat([]bool{group.hasPlaceholders}, len(found))...)
	}
	if slices.ContainsFunc(groups, func(g sourceGroup) bool { return !g.isFinalized }) {
		if docs, err = r.finalize(groups[0].state.thread, docs); err != nil {
			return nil, err
		}
	}
	r.hasPlaceholders = map[value.Value]bool{}
	if slices.Contains(hasPlaceholders, true) {
		for i, doc := range docs {
			// Two paths may produce one shared value.
			previous, isSeen := r.hasPlaceholders[doc]
			r.hasPlaceholders[doc] = hasPlaceholders[i] && (previous || !isSeen)
		}
	}
	return docs, nil
}

// groupPaths groups paths so that the files of each group can be read in parallel.
func (r *run) groupPaths(paths []string) (groups []sourceGroup, err error) {
	for _, path := range paths {
		if loader.IsURL(path) {
			return nil, diag.Errorf(0, "a URL cannot be an entry").Hint("include it from a file, and run yisp lock")
		}
		if IsTree(path) {
			return nil, diag.Errorf(0, "%s expands to multiple entries, but only one is allowed here", path)
		}
		arg := r.workspace.resolveArgument(path)
		r.entryPaths = append(r.entryPaths, arg.entryPath())
		state, err := r.startEvaluation(arg.dir)
		if err != nil {
			return nil, err
		}
		source := state.getSourceLoader(arg)
		if n := len(groups); n > 0 && groups[n-1].state == state && !arg.isStream && !groups[n-1].args[0].isStream &&
			groups[n-1].isFinalized == source.IsFinalized && groups[n-1].hasPlaceholders == source.HasPlaceholders {
			groups[n-1].args = append(groups[n-1].args, arg)
			continue
		}
		groups = append(groups, sourceGroup{state, source.IsFinalized, source.HasPlaceholders, []pathArgument{arg}})
	}
	return groups, nil
}

// getSourceLoader returns the loader of arg, or the zero value if arg is a program or a data file.
func (state *projectState) getSourceLoader(arg pathArgument) eval.SourceLoader {
	if arg.isStream {
		return eval.SourceLoader{}
	}
	// Evaluation reports any error.
	if name, err := state.loader.LocateEntryPoint(arg.path); err == nil {
		if sourceLoader := state.thread.FindSourceLoader(name); sourceLoader != nil {
			return *sourceLoader
		}
	}
	return eval.SourceLoader{}
}

// finalize applies each domain's final step to docs, such as updating generated names.
func (r *run) finalize(thread *eval.Thread, docs []value.Value) (_ []value.Value, err error) {
	for d := range domain.Implementations[domain.Finalizer](r.listDomains()) {
		if docs, err = d.Finalize(thread, docs); err != nil {
			return nil, err
		}
	}
	return docs, nil
}

// evaluateArguments evaluates args, which are one stream or any number of files, in order on thread.
func (r *run) evaluateArguments(state *projectState, thread *eval.Thread, args []pathArgument) ([]value.Value, error) {
	if args[0].isStream {
		file, err := r.readStream(state, args[0])
		if err != nil {
			return nil, err
		}
		return r.evaluateProgram(state, thread, file)
	}
	names := make([]string, len(args))
	for i, arg := range args {
		name, err := state.loader.LocateEntryPoint(arg.path)
		if err != nil {
			return nil, err
		}
		names[i] = name
	}
	return r.evaluateWithCallSites(state, thread, func(t *eval.Thread) ([]value.Value, error) {
		return t.EvalFiles(names...)
	})
}

func (r *run) evaluateProgram(state *projectState, thread *eval.Thread, file *diag.File) ([]value.Value, error) {
	return r.evaluateWithCallSites(state, thread, func(t *eval.Thread) ([]value.Value, error) {
		return t.EvalSource(file)
	})
}

// readStream reads standard input or a pipe.
func (r *run) readStream(state *projectState, arg pathArgument) (*diag.File, error) {
	if arg.raw == "-" {
		data, err := r.workspace.readStdin()
		if err != nil {
			return nil, err
		}
		return state.loader.ReadStream(bytes.NewReader(data), "<stdin>", r.workspace.dir)
	}
	pipe, err := os.Open(arg.path)
	if err != nil {
		return nil, err
	}
	defer pipe.Close()
	return state.loader.ReadStream(pipe, arg.raw, r.workspace.dir)
}

// evaluateText evaluates source text that is not in a file.
func (r *run) evaluateText(state *projectState, program io.Reader, name string) ([]value.Value, error) {
	file, err := state.loader.ReadStream(program, name, r.workspace.dir)
	if err != nil {
		return nil, err
	}
	docs, err := r.evaluateProgram(state, state.thread, file)
	return r.finalizeAndEndEvaluation(state, docs, err)
}

// finalizeAndEndEvaluation finalizes docs unless err is set, and ends the evaluation.
func (r *run) finalizeAndEndEvaluation(state *projectState, docs []value.Value, err error) ([]value.Value, error) {
	if err == nil {
		docs, err = r.finalize(state.thread, docs)
	}
	return r.endEvaluation(1, docs, err)
}
