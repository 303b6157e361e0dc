package relocation

import (
	"path/filepath"
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/domain/terraform/language"
	"yisp/value"
)

// findStoredPaths returns a warning for each block whose state contains a path that the relocation has changed. For the
// output directory, which often appears in every resource's name, it warns only about the first block per reference.
func (t *moduleTree) findStoredPaths() (warnings diag.List) {
	if len(t.rebasedSources) == 0 && !t.mayContainChangedPath() {
		return nil
	}
	contents := newContentTracer(t, t.rebasedSources)
	warnedBlocks, warnedOrigins := map[*language.Block]bool{}, map[*dataFlowVertex]bool{}
	for _, m := range t.modules {
		for _, a := range m.arguments {
			if !language.IsTemplate(a.value.Str()) || !isStoredInState(a) || isChangeIgnored(a) {
				continue
			}
			v := contents.traceArgument(a)
			if path := v.origins[outputDir]; path != nil && !warnedOrigins[path] {
				warnedOrigins[path] = true
				warnings = append(warnings, t.newStoredPathWarning(a, path, "a value from the output directory's path").
					Hint("to make the value independent of the directory, set it in a patch"))
			}
			// A condition on a rebased path usually tests its prefix or its extension, with an unchanged result.
			isCondition := a.name == "count" || a.name == "lifecycle"
			if path := v.origins[rebasedPath]; path != nil && !warnedBlocks[a.block] && !isCondition {
				warnedBlocks[a.block] = true
				subject := "a rebased path"
				if name := t.getPathAttribute(path.node); name != "" {
					subject = "the rebased path." + name
				}
				warnings = append(warnings, t.newStoredPathWarning(a, path, subject))
			}
		}
	}
	return warnings
}

// mayContainChangedPath reports whether any string may contain path.module, path.cwd or abspath, and parses none.
func (t *moduleTree) mayContainChangedPath() bool {
	hasKeyword := func(a argument) bool {
		return strings.Contains(a.value.Str(), "path.") || strings.Contains(a.value.Str(), "abspath")
	}
	return slices.ContainsFunc(t.modules, func(m *module) bool { return slices.ContainsFunc(m.arguments, hasKeyword) })
}

// changesAbsolutePath reports whether p stays relative to the working directory, which the relocation changes.
func (t *moduleTree) changesAbsolutePath(p tracedPath) bool {
	r, pattern := t.findRelocation(p.node), p.getPattern()
	return r != nil && p.rebase == nil && pattern != "" && r.resolvesDifferentlyAfterMove(pattern)
}

// changesBaseName reports whether the last segment of p depends on the working directory.
func (t *moduleTree) changesBaseName(p tracedPath) bool {
	if !p.isAbsolute {
		return t.getPathAttribute(p.node) != "" && t.evaluatesToModuleDir(p.node) && strings.Trim(p.suffix, "/") == ""
	}
	r := t.findRelocation(p.node)
	getBaseName := func(dir string) string { return filepath.Base(filepath.Join(dir, p.getPattern())) }
	return t.changesAbsolutePath(p) && (p.isTransformed || getBaseName(r.ModuleDir) != getBaseName(r.OutputDir))
}

func (t *moduleTree) newStoredPathWarning(a argument, path *dataFlowVertex, subject string) *diag.Error {
	message := "%s stores %s in %s, so a state from the module's own directory will show a change"
	if a.block.Scope == language.Module {
		message = "%s may store %s from %s, so a state from the module's own directory may show a change"
	}
	warning := t.newDiagnostic(a.node, message, a.block.Address(), subject, a.name)
	warning.AddRelated(t.getPos(path.node), "the path comes from here")
	warning.Hint("check the first plan for replacements")
	if a.block.Scope == language.Resource && !a.block.Scope.IsMetaName(a.name) {
		warning.Hint("to keep the stored value, add %s to lifecycle.ignore_changes", a.name)
	}
	return warning
}

// traceArgument traces the part of a that affects its block directly.
func (t *tracer) traceArgument(a argument) *dataFlowVertex {
	if a.name == "for_each" {
		// Only the keys are part of an instance's address.
		return t.trace(t.getArgument(a.module, a.block, a.name), selector("").prepend(anyKey))
	}
	return t.trace(t.getNode(a), "")
}

// isStoredInState reports whether a may determine the address or the attributes of a resource in the state.
func isStoredInState(a argument) bool {
	b := a.block
	switch {
	case b.Scope == language.Provider:
		return a.name == "default_tags" || a.name == "default_labels"
	case b.Scope != language.Resource && b.Scope != language.Module:
		return false
	case a.name == "for_each", a.name == "count", a.name == "lifecycle" && a.key == "enabled":
		return true
	}
	isWriteOnly := strings.HasSuffix(a.key, "_wo")
	return !b.Scope.IsMetaName(a.name) && !isWriteOnly && a.module.children[b] == nil
}

func isChangeIgnored(a argument) bool {
	lifecycleType, _ := language.Resource.Block("lifecycle")
	for lifecycle := range language.NestedBlocks(a.block.Body, lifecycleType) {
		ignored := lifecycle.Body.Get("ignore_changes")
		isListed := slices.ContainsFunc(ignored.Items(), func(item value.Value) bool { return item.Str() == a.name })
		if isListed || ignored.Str() == "all" && !a.block.Scope.IsMetaName(a.name) {
			return true
		}
	}
	return false
}
