package relocation

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"yisp/internal/domain/terraform/language"
)

// pathRebaser rebases the paths that Terraform itself resolves against the working directory.
type pathRebaser struct {
	*rewriter
	rebase *appliedRebase
	// moduleFileFinder finds a path that starts with path.root or path.cwd, and names a file in the module's directory.
	moduleFileFinder *pathFinder
	// visited contains the paths that rebaseSources has handled.
	visited map[pathSource]bool
	// candidates are the expressions that rebaseSources has selected.
	candidates []*dataFlowVertex
}

// pathSource is a vertex that a path may start with.
type pathSource struct {
	*dataFlowVertex
	// includesWorkingDir is set if path.root and path.cwd are to be rebased, and not to name the output directory.
	includesWorkingDir bool
}

func (s pathSource) needsRebase() bool {
	return s.mayBeUnrebased() || s.includesWorkingDir && s.hasOrigin(workingDir)
}

func (w *rewriter) rebaseRelativePaths() {
	if w.IsMoved() {
		w.loadChildren()
	}
	p := &pathRebaser{rewriter: w, rebase: newRebase(w.Relocation), visited: map[pathSource]bool{}}
	p.moduleFileFinder = w.newPathFinder(func(path tracedPath) bool {
		if !path.isOrigin(workingDir) || !w.IsMoved() {
			return path.isOrigin(workingDir)
		}
		isInModuleDir, _ := w.isInModuleDir(w.Thread.Loader, path) // Validate reports an error.
		return isInModuleDir
	})
	for _, m := range w.modules {
		for n, c := range w.listFileCalls(m, "file") {
			if w.isUnmovedAndBound() {
				return
			}
			p.rebasePathUse(p.newPathSource(w.traceFileCall(n, c)))
		}
		for _, state := range w.listStateConfigs(m) {
			p.rebaseState(state)
		}
	}
	for i := range w.root.blocks {
		if b := &w.root.blocks[i]; b.Scope == language.Module {
			p.rebaseModuleSource(w.getArgument(w.root, b, "source"))
		}
	}
	p.rebaseCandidates()
}

func (p *pathRebaser) newPathSource(path tracedPath) pathSource {
	return pathSource{path.dataFlowVertex, path.hasOrigin(workingDir) && p.moduleFileFinder.find(path)}
}

// rebasePathUse rebases an expression whose value is used only as a path, or else the expressions that it comes from.
func (p *pathRebaser) rebasePathUse(s pathSource) {
	applied := p.rebase
	switch {
	case s.needsRebase() && !p.canRebase(s):
		p.rebaseSources(s)
		return
	case s.needsRebase():
	case s.hasOrigin(transformed) && p.isEditable(s.dataFlowVertex) && !s.hasOrigin(outputRelative) &&
		!s.hasOrigin(normalized) &&
		!s.hasOrigin(workingDir):
		// A function such as trimprefix may remove path.module. No input exists that could resemble it.
		applied = &appliedRebase{Relocation: p.Relocation, prefix: "./" + p.relativeDir}
	default:
		return
	}
	p.rebaseExpression(s.node, applied, func(path string) string { return applied.formatCall(path, anyPath) })
}

// canRebase reports whether s can be rewritten so that exactly its unrebased values change.
func (p *pathRebaser) canRebase(s pathSource) bool {
	return p.isEditable(s.dataFlowVertex) && (p.isRebaseCallExact(s) || p.getPathAttribute(s.node) == "cwd")
}

func (p *pathRebaser) isEditable(v *dataFlowVertex) bool {
	return v.module == p.root && !v.isLiteral && !p.fragments[v.syntax] && v.selector == ""
}

// isRebaseCallExact reports whether a rebase call changes all the unrebased values of s, and no others.
func (p *pathRebaser) isRebaseCallExact(s pathSource) bool {
	return !s.hasOrigin(outputRelative) && !s.hasOrigin(madeAbsolute) && (s.includesWorkingDir ||
		!s.hasOrigin(workingDir)) &&
		(!s.hasOrigin(rebasedPath) || !s.hasOrigin(normalized) && p.rebase.preservesRebasedModulePath())
}

// rebaseSources selects the expressions nearest to start that can be rebased. Validate reports any path that remains.
func (p *pathRebaser) rebaseSources(start pathSource) {
	for pending := []*dataFlowVertex{start.dataFlowVertex}; len(pending) > 0; pending = pending[1:] {
		s := pathSource{pending[0], start.includesWorkingDir}
		if p.visited[s] || !s.needsRebase() {
			continue
		}
		p.visited[s] = true
		if p.canRebase(s) {
			p.candidates = append(p.candidates, s.dataFlowVertex)
		} else if !s.isOrigin(transformed) {
			pending = append(pending, s.sources...)
		}
	}
}

// rebaseCandidates rebases each candidate unless its value is also used as something other than a path.
func (p *pathRebaser) rebaseCandidates() {
	if len(p.candidates) == 0 {
		return
	}
	candidateParts := map[valuePartKey]*appliedRebase{}
	for _, v := range p.candidates {
		candidateParts[v.key()] = p.rebase
	}
	paths := p.prefixTracer.orderedVertices // The content tracer adds the arguments of abspath and basename.
	contents := newContentTracer(p.moduleTree, candidateParts)
	for _, m := range p.modules {
		for _, a := range m.arguments {
			if p.isNonPathUse(a) {
				contents.traceArgument(a)
			}
		}
	}
	// A path's condition, its later segments and the arguments of a transformation are such uses too.
	for _, v := range paths {
		isPrefix := map[node]bool{}
		for _, source := range v.sources {
			isPrefix[source.node] = !v.isOrigin(transformed)
		}
		for _, operand := range p.expand(v.valuePart, traceContent).sources {
			if !isPrefix[operand.node] {
				contents.trace(operand.node, operand.selector)
			}
		}
	}
	nullable := &appliedRebase{Relocation: p.Relocation, prefix: p.rebase.prefix, preservesEmpty: true}
	for _, v := range p.candidates {
		if contents.vertices[v.valuePart] != nil {
			continue
		}
		applied, formatCall := nullable, p.rebase.formatNullableCall
		if slices.ContainsFunc(v.consumers, func(consumer *dataFlowVertex) bool {
			return consumer.isOrigin(madeAbsolute)
		}) {
			applied, formatCall = p.rebase, func(path string) string { return p.rebase.formatCall(path, anyPath) }
		}
		p.rebasedSources[v.key()] = applied
		p.rebaseExpression(v.node, applied, formatCall)
	}
}

// isNonPathUse reports whether a is a final use of a value, under a name that does not denote a path.
func (t *moduleTree) isNonPathUse(a argument) bool {
	isOutput := a.module == t.root && a.block.Scope == language.Output
	if isOutput {
		return a.name == "value" && !isPathArgumentName(a.block.Labels[0]+"_"+a.key)
	}
	isUsed := isStoredInState(a) || a.block.Scope == language.Data || a.block.Scope == language.Provider
	// A trigger only tracks its value, so it gets the warning about a stored path instead.
	return isUsed && a.name != "dynamic" && !strings.HasPrefix(a.name, "triggers") &&
		!isPathArgumentName(a.name+"_"+a.key)
}

// rebaseExpression inserts the module's directory if n starts with a relative literal or the working directory, and
// otherwise replaces n with the result of formatCall.
func (p *pathRebaser) rebaseExpression(n node, applied *appliedRebase, formatCall func(expression string) string) {
	if wrapper, isWrapper := n.syntax.(*hclsyntax.TemplateWrapExpr); isWrapper {
		n = n.withSyntax(wrapper.Wrapped)
	}
	key := valuePart{node: n}.key()
	if p.rebased[key] != nil {
		return
	}
	p.rebased[key] = applied
	switch p.getPathAttribute(n.getFirstPart()) {
	case "root":
		p.appendRelativeDir(n.getFirstPart())
		return
	case "cwd":
		p.rebaseWorkingDir(n.getFirstPart())
		return
	}
	isRelative := isRelativePath(n.getLiteralPrefix())
	prependModulePath := func(text string) string { return p.formatModulePath() + "/" + strings.TrimPrefix(text, "./") }
	if isRelative && p.isWholeTemplate(n) && p.isRelativeDirTemplateSafe() {
		p.editTemplate(n.value, prependModulePath)
		return
	}
	p.editExpression(n, func(expression string) string {
		if rest, isQuoted := strings.CutPrefix(expression, `"`); isQuoted && isRelative {
			return `"` + prependModulePath(rest)
		}
		if strings.Contains(expression, "<<") {
			expression += "\n" // A line ending must follow the last line of a heredoc.
		}
		return formatCall(expression)
	})
}

func (p *pathRebaser) rebaseModuleSource(source node) {
	switch {
	case language.IsLocalSource(source.getLiteralPrefix()):
		p.editTemplate(source.value, func(template string) string {
			rebased := p.prependRelativeDir(template)
			if rebased == "." || rebased == ".." {
				rebased += "/"
			}
			if !language.IsLocalSource(rebased) {
				rebased = "./" + rebased
			}
			return rebased
		})
	case isComputedSource(source):
		// Validate reports a rebase call that receives a rebased path which it cannot recognize.
		s := p.newPathSource(p.tracePath(source, ""))
		if !s.hasOrigin(madeAbsolute) && (s.needsRebase() || s.hasOrigin(transformed)) {
			formatCall := func(text string) string { return p.rebase.formatCall(text, moduleSource) }
			p.rebaseExpression(source, p.rebase, formatCall)
		} else {
			p.rebaseSources(s)
		}
	}
}

// isComputedSource reports whether only the value of an expression determines if a module's source is local.
func isComputedSource(source node) bool {
	return source.syntax != nil && strings.Trim(source.getLiteralPrefix(), ".") == ""
}

// prependRelativeDir rebases a template that starts with a relative literal, without a reference to path.module.
func (r *Relocation) prependRelativeDir(template string) string {
	relativeDir := language.Escape(r.relativeDir)
	if language.IsTemplate(template) {
		return relativeDir + "/" + template // Cleaning the path might change the expression in it.
	}
	return path.Join(relativeDir, strings.ReplaceAll(template, `\`, "/"))
}
