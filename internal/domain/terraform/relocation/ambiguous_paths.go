package relocation

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/domain/terraform/language"
	"yisp/loader"
)

// checkRebasedPath rejects a rebased path that may have been written for the output directory.
func (c *validator) checkRebasedPath(use pathUse, p tracedPath) {
	r, pattern := p.rebase, p.getPattern()
	isModulePath := p.isOrigin(rebasedPath) ||
		p.isOrigin(outputRelative) && strings.HasPrefix(p.suffix+"/", "/"+r.relativeDir+"/")
	switch {
	case isModulePath && r.preservesRebasedModulePath():
	case isModulePath || p.isOrigin(outputRelative):
		const message = "this path is relative to the output directory, but is used where the module resolves it in %s"
		moduleDir := c.thread.Loader.DisplayName(r.ModuleDir)
		c.addError(c.newDiagnostic(p.node, message, moduleDir).
			AddRelated(c.getPos(use.node), "the path is used here").
			Hint("write it relative to %s, or pass it through abspath()", moduleDir))
	case pattern != "" && r.resolvesDifferentlyAfterMove(pattern):
		c.checkOutputFiles(use, p)
	}
}

// checkOutputFiles reports the rebased path p if it also matches a file from the output directory.
func (c *validator) checkOutputFiles(use pathUse, p tracedPath) {
	r, pattern := p.rebase, p.getPattern()
	// A directory that cannot be read, such as one outside the project root, has no matches.
	matches, _ := listMatches(r.UntrackedLoader, r.OutputDir, r.ModuleDir, pattern, p.glob)
	i := slices.IndexFunc(matches, func(file string) bool { return isInputFile(file, p) })
	switch {
	case i >= 0 && hasDistinguishingText(pattern):
		c.addError(c.newAmbiguousPathError(use, p, matches[i]))
	case use.consumer == backendConsumer:
		c.checkStateExists(p)
	case i >= 0 && use.acceptsMissingFile():
		const message = "%s resolves this path in %s, and its value is unknown, so it may be intended to match %s"
		displayName := c.thread.Loader.DisplayName
		c.warnings = append(c.warnings, c.newDiagnostic(use.node, message, use.consumer, displayName(r.ModuleDir),
			displayName(matches[i])).Hint("start it with ${path.module}/, or set its value in a patch"))
	}
}

// isInputFile reports whether p may be intended to match file. A wildcard is not intended to match the build's own
// files.
func isInputFile(file string, p tracedPath) bool {
	name, pattern := filepath.Base(file), p.getPattern()+p.glob
	isConfiguration := slices.Contains(loader.IndexNames(), name) || language.IsAutoLoadedVariableFile(name) ||
		loader.FilePatterns(language.FilePatterns()).Match(name)
	isState := strings.Contains(name, ".tfstate") && !strings.Contains(pattern, ".tfstate")
	return strings.HasSuffix(pattern, name) || !isConfiguration && !isState
}

func (c *validator) newAmbiguousPathError(use pathUse, p tracedPath, outputFile string) *diag.Error {
	r := p.rebase
	moduleDir := c.thread.Loader.DisplayName(r.ModuleDir)
	subject := "this path"
	if c.getPos(p.node) != c.getPos(use.node) && p.module == c.root && c.findRelocation(p.node) == nil {
		// The diagnostic does not quote the path's own line, which may be next to a secret in a variable file.
		position := c.thread.Origins.Position(p.value)
		subject = fmt.Sprintf("the path at %s:%d", position.File, position.Line)
	} else {
		use.node = p.node
	}
	const message = "%s is ambiguous: %s would resolve it in %s, but from the output directory it matches %s"
	err := c.newDiagnostic(use.node, message, subject, use.consumer, moduleDir, c.thread.Loader.DisplayName(outputFile))
	outputDir, _ := filepath.Rel(r.ModuleDir, r.OutputDir) // Rebase has computed the inverse.
	switch {
	case p.isLiteral || c.findRelocation(p.node) == nil:
		return err.Hint("to resolve it in the output directory, start it with %s/", filepath.ToSlash(outputDir)).
			Hint("to resolve it in %s, start it with ../%s/", moduleDir, filepath.Base(r.ModuleDir))
	case use.consumer == backendConsumer:
		return err.Hint("to keep using that state, set the backend's path in a patch").
			Hint("to use the rebased path, move the state there")
	}
	return err.Hint("to resolve it in the output directory, set the argument that uses it in a patch").
		Hint("to resolve it in %s, start it with ${path.module}/", moduleDir)
}

// checkStateExists warns if the rebased backend path p has no state, which may be absent from this checkout.
func (c *validator) checkStateExists(p tracedPath) {
	if exists, _ := p.rebase.isInModuleDir(p.rebase.UntrackedLoader, p); !exists {
		const message = "the local backend resolves this path in %s, and there is no state at that path"
		c.warnings = append(c.warnings, c.newDiagnostic(p.node, message,
			c.thread.Loader.DisplayName(p.rebase.ModuleDir)).
			Hint("if a state exists at the same path from the output directory, set the backend's path in a patch"))
	}
}
