package engine

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"yisp/internal/diag"
	"yisp/internal/editor/analysis"
	"yisp/internal/vfs"
	"yisp/loader"
	"yisp/value"
)

// Check runs static analysis on paths. It evaluates and downloads nothing.
func Check(ctx context.Context, c Config, paths []string) ([]diag.Problem, error) {
	v := c.defaultView()
	v.remote.PinMode = loader.Offline
	w := openView(ctx, c, v)
	defer w.Close()
	r := w.newRun(ctx, RunOptions{})
	found, err := r.check(paths)
	if err != nil || len(found) == 0 {
		return nil, r.redactError(err)
	}
	return w.policy.Report(r.origins, found).Problems, nil
}

func (r *run) check(paths []string) (diag.List, error) {
	isYAML := func(name string) bool {
		return r.workspace.readers.IsProgram(name) || isMainFile(filepath.Base(name))
	}
	files, err := r.findFiles(paths, "YAML file", isYAML)
	if err != nil {
		return nil, err
	}
	var found diag.List
	for _, state := range r.projectStates {
		analyzer, err := r.newAnalyzer(state)
		if err != nil {
			return nil, err
		}
		found = append(found, analyzer.Check(files[state])...)
	}
	return found, r.ctx.Err()
}

func (r *run) newAnalyzer(state *projectState) (*analysis.Analyzer, error) {
	c, err := r.newEvalConfig(state, value.NewMap())
	if err != nil {
		return nil, err
	}
	return analysis.New(r.ctx, c), nil
}

// findFiles returns the files among paths, by default ".", and the selected files under the directories among them. A
// directory without any is an error, whose message uses noun.
func (r *run) findFiles(
	paths []string, noun string, isSelected func(name string) bool,
) (map[*projectState][]string, error) {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	files := map[*projectState][]string{}
	for _, path := range paths {
		path, _ = cutTreeSuffix(path) // A directory is searched recursively anyway.
		arg := r.workspace.resolveArgument(path)
		state, err := r.openProjectState(arg.dir)
		if err != nil {
			return nil, err
		}
		names, err := state.loader.ListSourceFiles(arg.path)
		if err != nil {
			return nil, err
		}
		names = slices.DeleteFunc(names, func(name string) bool { return name != arg.path && !isSelected(name) })
		if len(names) == 0 {
			return nil, fmt.Errorf("there is no %s in %s", noun, path)
		}
		files[state] = append(files[state], names...)
	}
	for state, names := range files {
		slices.Sort(names)
		files[state] = slices.Compact(names)
	}
	return files, nil
}

// GetRepositoryPath converts name, a file name in a diagnostic, to a path from the root of the repository that contains
// the working directory. It returns name unchanged if the file is not in that repository.
func (w *Workspace) GetRepositoryPath(name string) string {
	root := loader.FindRoot(w.view.files, w.dir)
	path := w.absolutePath(name)
	relative, inside := vfs.RelativeTo(root, path)
	if !inside || !vfs.Exists(w.view.files, filepath.Join(root, ".git")) || !vfs.Exists(w.view.files, path) {
		return name
	}
	return filepath.ToSlash(relative)
}
