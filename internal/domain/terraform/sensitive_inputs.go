package terraform

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"yisp/internal/domain"
	"yisp/internal/format"
	"yisp/value"
)

// moduleInputs describes the input variables of the module in a directory.
type moduleInputs struct {
	Exists bool
	// IsUnreadable is set if a file of the module does not parse, so that any variable may be sensitive.
	IsUnreadable bool
	// Sensitive has "var.NAME" for each variable that is sensitive or that becomes a secret in the module.
	Sensitive map[string]bool
}

// isSensitiveInput reports whether key sets a sensitive variable of a local module, where parent is a module call or
// the root of a variable file. It calls getInputs with the directories that the module may be in.
func isSensitiveInput(getInputs func(dir string) moduleInputs, parent *domain.ParentMap, key string) bool {
	for _, dir := range listModuleDirs(parent) {
		if inputs := getInputs(dir); inputs.Exists {
			isInput := parent.Outer == nil ||
				!slices.Contains([]string{"source", "version", "providers", "depends_on"}, key)
			return isInput && (inputs.IsUnreadable || inputs.Sensitive["var."+key])
		}
	}
	return false
}

// listModuleDirs returns the candidate directories of the module whose inputs parent sets, likeliest first.
func listModuleDirs(parent *domain.ParentMap) (dirs []string) {
	if file := parent.RootFile(); file != nil && format.HasExtension(file.Name, ".tfvars", ".tfvars.json") {
		// A variable file is often in a subdirectory, such as env/prod.
		parent := filepath.Dir(file.Dir)
		return []string{file.Dir, parent, filepath.Dir(parent)}
	}
	if parent.Origins == nil || parent.Outer == nil || parent.Outer.Key != "module" {
		return nil
	}
	source := parent.Map.Get("source")
	pos := parent.Origins.Pos(source)
	file := parent.Origins.Files.File(pos)
	if file == nil || !strings.HasPrefix(source.Str(), ".") {
		return nil
	}
	// The source of a relocated module call is relative to the output, and its source text to its own file.
	if quoted, err := strconv.QuotedPrefix(file.Text[file.Offset(pos):]); err == nil {
		dirs = append(dirs, filepath.Join(file.Dir, quoted[1:len(quoted)-1]))
	}
	dirs = append(dirs, filepath.Join(file.Dir, source.Str()))
	if rootFile := parent.Origins.Files.File(parent.Origins.Pos(parent.Outer.Map)); rootFile != nil {
		dirs = append(dirs, filepath.Join(rootFile.Dir, source.Str()))
	}
	return dirs
}

// setDefaultsToVariableNames returns docs with "var.NAME" as the default of each variable. Which of those strings are
// sensitive then shows which variables are.
func setDefaultsToVariableNames(docs []value.Value) []value.Value {
	named := slices.Clone(docs)
	for _, variables := range selectField(docs, "variable") {
		for _, e := range variables.Entries() {
			body := value.NewMap(e.Value.Entries()...).With(value.Field("default", value.NewString("var."+e.Name())))
			named = append(named, value.NewMap(value.Field("variable", value.NewMap(value.Field(e.Name(), body)))))
		}
	}
	return named
}
