package relocation

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"yisp/internal/diag"
	"yisp/internal/domain/terraform/language"
	hclformat "yisp/internal/format/hcl"
	"yisp/internal/schema"
	"yisp/value"
)

// validator is one call of Validate.
type validator struct {
	*moduleTree
	errors, warnings diag.List
}

// pathUse is an expression whose value Terraform resolves against the working directory.
type pathUse struct {
	node
	// consumer names the function or the block for messages.
	consumer string
}

const backendConsumer = "the local backend"

// acceptsMissingFile reports whether a wrong path changes the plan, and causes no error.
func (u pathUse) acceptsMissingFile() bool {
	return u.consumer == "fileexists()" || u.consumer == "fileset()" || u.consumer == backendConsumer
}

// Validate rejects the paths in docs that would name another file than they did before the relocations.
// The warnings are about what the first plan in the output directory needs.
func (s *Set) Validate(docs []value.Value) (warnings diag.List, err error) {
	if len(s.relocations) == 0 {
		return nil, nil
	}
	isMalformed := func(b language.Block) bool { return b.Defect != language.WellFormed }
	blocks := slices.DeleteFunc(language.ListBlocks(docs), isMalformed)
	thread := s.relocations[0].Thread
	t := newTree(s, s.relocations, transformBlocks(blocks, func(v value.Value) value.Value {
		if original, isRewritten := s.originals[locatedString{v.Str(), thread.Origins.Pos(v)}]; isRewritten {
			return original
		}
		return v
	}))
	t.root.variableValues = s.relocations[0].readOutputVariables()
	t.loadChildren()
	c := &validator{moduleTree: t}
	c.checkPathUses()
	c.checkJoinedPaths()
	c.checkExternalPaths()
	warnings = slices.Concat(c.warnings, t.findStoredPaths())
	for _, r := range s.relocations {
		warnings = append(warnings, r.findUnmovedFiles()...)
	}
	if t.err != nil {
		return nil, t.err
	}
	return warnings, c.errors.Err()
}

// addError records err, unless its position has an error already.
func (c *validator) addError(err *diag.Error) {
	hasSamePos := func(other *diag.Error) bool { return other.Pos == err.Pos }
	if len(c.errors) < schema.MaxViolations && !slices.ContainsFunc(c.errors, hasSamePos) {
		c.errors = append(c.errors, err)
	}
}

func (t *moduleTree) newDiagnostic(n node, format string, args ...any) *diag.Error {
	return diag.Errorf(t.getPos(n), format, args...)
}

// getPos returns the position of the string that contains n, or that of n itself in a template file.
func (t *moduleTree) getPos(n node) diag.Pos {
	pos := t.thread.Origins.Pos(n.value)
	if n.module.isTemplate && n.syntax != nil {
		pos += diag.Pos(n.syntax.Range().Start.Byte)
	}
	return pos
}

// checkPathUses checks each path that reaches a function, a local backend or a computed module source.
func (c *validator) checkPathUses() {
	var use pathUse
	checkPath := func(p tracedPath) bool {
		if p.rebase != nil && (!p.rebase.preservesEmpty || !p.isEmpty()) {
			c.checkRebasedPath(use, p)
		} else {
			c.checkUnrebasedPath(use, p)
		}
		return false
	}
	// A finder visits a path once, and a consumer that accepts a missing file has additional checks.
	finders := map[bool]*pathFinder{false: c.newPathFinder(checkPath), true: c.newPathFinder(checkPath)}
	check := func(consumer string, p tracedPath) {
		use = pathUse{p.node, consumer}
		if c.findRelocation(p.node) != nil {
			finders[use.acceptsMissingFile()].find(p)
		}
	}
	for _, m := range c.modules {
		for n, call := range c.listFileCalls(m, "file") {
			name := hclformat.GetFunctionName(call)
			check(name+"()", c.traceFileCall(n, call))
			r := c.findRelocation(n)
			if r != nil && name == "fileset" && strings.ContainsAny(r.relativeDir, `*?[{\`) {
				c.addError(c.newDiagnostic(n, "fileset() would read the directory %s as a pattern", r.relativeDir).
					Hint("rename the directory"))
			}
		}
		for _, config := range c.listStateConfigs(m) {
			consumer := backendConsumer
			if config.owner.Type == "data" {
				consumer = config.owner.Address()
			}
			for _, name := range getStatePathArguments() {
				check(consumer, c.traceStatePath(config, name))
			}
		}
	}
	for i := range c.root.blocks {
		b := &c.root.blocks[i]
		if b.Scope != language.Module {
			continue
		}
		if source := c.getArgument(c.root, b, "source"); isComputedSource(source) {
			check(b.Address(), c.tracePath(source, ""))
		}
	}
}

// checkUnrebasedPath rejects a relative path that Rebase could not rewrite, unless the module has no such file.
func (c *validator) checkUnrebasedPath(use pathUse, p tracedPath) {
	r := c.findRelocation(p.node)
	if r == nil {
		return
	}
	if exists, err := r.isInModuleDir(r.UntrackedLoader, p); !exists && err == nil && !p.isOrigin(unknownInput) {
		return
	}
	const message = "%s would resolve this path in the output directory instead of %s, and it cannot be rebased"
	err := c.newDiagnostic(p.node, message, use.consumer, c.thread.Loader.DisplayName(r.ModuleDir))
	err.AddRelated(c.getPos(use.node), "the path is used here")
	if p.module == c.root {
		err.Hint("start the path with ${path.module}/, or set it in a patch")
	} else {
		err.Hint("start the path with ${path.module}/, or pass it in from the root module")
	}
	if p.isEmpty() && p.suffix == "" { // A condition often prevents the empty string from reaching the function.
		c.warnings = append(c.warnings, err)
	} else {
		c.addError(err)
	}
}

// checkJoinedPaths rejects a rebased path that follows another directory, in the paths that have been traced so far.
func (c *validator) checkJoinedPaths() {
	for _, v := range c.prefixTracer.orderedVertices {
		template, isTemplate := v.syntax.(*hclsyntax.TemplateExpr)
		if !isTemplate || len(v.sources) == 0 || v.hasOrigin(outputRelative) ||
			v.sources[0].syntax != template.Parts[0] ||
			c.findRelocation(v.node) == nil {
			continue
		}
		for i, segment := range template.Parts[1:] {
			preceding, _ := getStringLiteral(template.Parts[i])
			if !strings.HasSuffix(preceding, "/") {
				continue
			}
			if path := c.prefixTracer.trace(v.withSyntax(segment), "").origins[rebasedPath]; path != nil {
				c.addError(c.newDiagnostic(v.node, "this path appends a rebased path to another directory").
					AddRelated(c.getPos(path.node), "the rebased path").
					Hint("remove one of the two directories"))
			}
		}
	}
}
