package lsp

import (
	"slices"
	"strings"

	"yisp/eval"
	"yisp/internal/diag"
	"yisp/internal/editor/analysis"
	"yisp/internal/format/syntax"
	"yisp/loader"
	"yisp/value"
)

// sigilLength is the length of the *, ! or & that comes before a name.
const sigilLength = 1

// isCursorIn reports whether the cursor is in the given bytes or right after them.
func (v *projectView) isCursorIn(pos diag.Pos, length int) bool {
	return pos <= v.cursor && v.cursor <= pos+diag.Pos(length)
}

// findUseAtCursor returns the reference, tag or head of a call under the cursor. The name of a reference is truncated
// after the segment that the cursor is on.
func (v *projectView) findUseAtCursor() (eval.Use, bool) {
	file := v.outline.File
	for _, use := range slices.Backward(v.outline.Uses) {
		if use.IsBuiltin {
			if v.isCursorIn(use.Pos, sigilLength+len(use.Name)) {
				return use, true
			}
			continue
		}
		// A reference can be longer than its name, since each step may be written with a "?", but not twice as long.
		if !v.isCursorIn(use.Pos, sigilLength+2*len(use.Name)) {
			continue
		}
		sourceText := file.Text[min(file.Offset(use.Pos+sigilLength), len(file.Text)):]
		if !v.isCursorIn(use.Pos, sigilLength+syntax.ReferencePrefixLength(sourceText)) {
			continue
		}
		beforeCursor := sourceText[:max(0, int(v.cursor-use.Pos)-sigilLength)]
		steps := strings.Split(use.Name, ".")
		stepsReached := min(strings.Count(beforeCursor, ".")+1, len(steps))
		use.Name = strings.Join(steps[:stepsReached], ".")
		return use, true
	}
	return eval.Use{}, false
}

// findTargetAtCursor resolves the name under the cursor, whether it is in a use, a named argument or a definition. The
// target has no symbol if there is no such name.
func (v *projectView) findTargetAtCursor() analysis.Target {
	if use, found := v.findUseAtCursor(); found {
		return v.ResolveUse(v.outline, use)
	}
	for _, use := range v.outline.Uses {
		if use.Call == nil {
			continue
		}
		for _, key := range use.Call.Keys {
			if v.isCursorIn(key.Pos, len(key.Label)) {
				return findParameter(v.ResolveUse(v.outline, use), key.Label)
			}
		}
	}
	for _, symbol := range v.outline.Symbols {
		if v.isCursorIn(symbol.Pos, sigilLength+len(symbol.Name)) {
			return analysis.Target{Outline: v.outline, Symbol: symbol}
		}
	}
	return analysis.Target{}
}

// getNamedParams returns the parameters of a function that takes a map, or nil for any other target.
func getNamedParams(function analysis.Target) []eval.Param {
	if function.Symbol == nil || len(function.Rest) > 0 {
		return nil
	}
	params, named := function.Symbol.Params()
	if !named {
		return nil
	}
	return params
}

// findParameter finds the definition of a function's named parameter. It is the first of that name after the
// function's.
func findParameter(function analysis.Target, name string) analysis.Target {
	if !slices.ContainsFunc(getNamedParams(function), func(param eval.Param) bool { return param.Name == name }) {
		return analysis.Target{}
	}
	for _, symbol := range function.Outline.Symbols {
		if symbol.Kind == eval.Parameter && symbol.Name == name && symbol.Pos > function.Symbol.Pos {
			return analysis.Target{Outline: function.Outline, Symbol: symbol}
		}
	}
	return analysis.Target{}
}

// resolveDataPath resolves target.Rest in plain data. It returns the value, or None, and the position of the last
// segment that resolved.
func (v *projectView) resolveDataPath(target analysis.Target) (value.Value, diag.Pos) {
	current := target.Symbol.Value
	pos := target.Symbol.Pos
	for _, step := range target.Rest {
		next, _ := eval.NewThread(v.ctx, v.Config).SelectChild(current, step) // An ambiguous step selects None.
		if !next.Exists() {
			return next, pos
		}
		if current.Kind() == value.Map {
			pos = v.Config.Origins.KeyPos(current.Entry(step))
		} else {
			pos = v.Config.Origins.Pos(next)
		}
		current = next
	}
	return current, pos
}

// findDefinition returns the definition of the name or the path under the cursor.
func (v *projectView) findDefinition() []Location {
	for _, load := range v.outline.Loads {
		if v.isCursorIn(load.Pos, len(load.Path)) {
			return v.locateLoadedFiles(load)
		}
	}
	target := v.findTargetAtCursor()
	if target.Symbol == nil {
		return v.findBlockDefinition()
	}
	// A use of a module resolves to its import, and the name in the import resolves to the file.
	module := v.ResolveImport(target.Outline, target.Symbol)
	if module != nil && v.isCursorIn(target.Symbol.Pos, len(target.Symbol.Name)) {
		return v.toLocations(module.File.Pos(0))
	}
	_, pos := v.resolveDataPath(target)
	return v.toLocations(pos)
}

// locateLoadedFiles returns a location in each local file that load reads: the field after its "#", or else the top.
func (v *projectView) locateLoadedFiles(load eval.Load) []Location {
	names, field, err := v.ResolveLoad(v.outline, load)
	if err != nil {
		return nil
	}
	var locations []Location
	for _, name := range slices.DeleteFunc(names, loader.IsURL) {
		inFile := v.toLocations(v.findFieldPos(name, field))
		if len(inFile) == 0 {
			inFile = []Location{{URI: v.openDocuments.getURI(name)}}
		}
		locations = append(locations, inFile...)
	}
	return locations
}

// findFieldPos returns the position of the longest prefix of the dotted path field in the named file, or zero.
func (v *projectView) findFieldPos(name, field string) diag.Pos {
	if field == "" {
		return 0
	}
	file, err := v.Loader.ReadSource(name)
	if err != nil {
		return 0
	}
	steps := strings.Split(strings.ReplaceAll(field, "?", ""), ".")
	var pos diag.Pos
	for _, node := range v.parseRoots(file) {
		for _, step := range steps {
			key, val := findChild(node, step)
			if key == nil {
				break
			}
			pos = syntax.Pos(key)
			node = val
		}
	}
	return pos
}
