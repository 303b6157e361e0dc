package relocation

import (
	"slices"
	"strings"

	"yisp/internal/domain/terraform/language"
)

// checkExternalPaths reports the relative paths of the module's files that reach a provider, a provisioner or
// a remote module. Only its name and the file's existence identify such a path.
func (c *validator) checkExternalPaths() {
	var use argument
	paths := c.newPathFinder(func(p tracedPath) bool {
		c.checkExternalPath(use, p)
		return false
	})
	for _, m := range c.modules {
		for _, use = range m.arguments {
			scope, text := use.block.Scope, use.value.Str()
			isModuleInput := scope == language.Module && isStoredInState(use)
			isProviderInput := slices.Contains([]language.Scope{language.Resource, language.Data, language.Provider},
				scope) && !isUninterpretedArgument(use.name) && !language.Data.IsMetaName(use.name)
			if (isModuleInput || isProviderInput) && (isPathArgumentName(use.key) || language.IsLocalSource(text)) {
				paths.find(c.tracePath(c.getNode(use), ""))
			}
		}
	}
}

func (c *validator) checkExternalPath(use argument, p tracedPath) {
	r := c.findRelocation(p.node)
	if r == nil || p.rebase != nil || !p.isOrigin(relativeLiteral) && !p.isOrigin(workingDir) || p.isTransformed {
		return
	}
	pattern, _, _ := strings.Cut(p.getPattern(), " ") // A command has arguments.
	matches, _ := listMatches(r.UntrackedLoader, r.ModuleDir, r.OutputDir, pattern, "")
	if !hasDistinguishingText(pattern) || !r.resolvesDifferentlyAfterMove(pattern) || len(matches) == 0 {
		return
	}
	const message = "%s would resolve this path in the output directory instead of %s"
	diagnostic := c.newDiagnostic(p.node, message, use.block.Address(), c.thread.Loader.DisplayName(r.ModuleDir))
	diagnostic.AddRelated(c.getPos(use.node), "the path is used here")
	diagnostic.Hint("start it with ${path.module}/ in the module, or set it in a patch")
	outputMatches, _ := listMatches(r.UntrackedLoader, r.OutputDir, r.ModuleDir, pattern, "")
	if use.block.Scope != language.Module || len(outputMatches) > 0 {
		c.warnings = append(c.warnings, diagnostic)
	} else {
		// The module may pass it to fileset or fileexists, which report no error for a missing path.
		c.addError(diagnostic)
	}
}
