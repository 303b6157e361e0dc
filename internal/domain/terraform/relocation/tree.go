package relocation

import (
	"cmp"
	"iter"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"yisp/eval"
	"yisp/internal/domain/terraform/language"
	hclformat "yisp/internal/format/hcl"
	"yisp/value"
)

// moduleTree is a root module with its local child modules and template files.
type moduleTree struct {
	*Set
	thread *eval.Thread
	// activeRelocations are the relocations that the blocks of root may come from.
	activeRelocations []*Relocation
	root              *module
	// modules lists root and then all that loadChildren has found.
	modules []*module
	// err is the limit error that stopped the analysis.
	err error

	collections map[node]*collection
	// templateFiles contains the file that each call of templatefile reads, if that is known.
	templateFiles map[*callExpr]*module

	prefixTracer, firstPartTracer *tracer
	// absolutePathFinder and baseNameFinder find the arguments for which the relocation changes the result of abspath
	// and basename.
	absolutePathFinder, baseNameFinder *pathFinder
}

// module is the scope of the references in one directory or template file. All calls of a directory share one.
type module struct {
	dir string
	// relocation is that of the first call. It is nil for the root module, whose blocks may have several.
	relocation *Relocation
	blocks     []language.Block
	byAddress  map[string]*language.Block
	arguments  []argument
	// callers contains the body of each module block that calls it, or for a template each map of variables.
	callers    []node
	children   map[*language.Block]*module
	isTemplate bool
	// variableValues contains the content of the root module's automatically loaded variable files.
	variableValues []value.Value
}

// argument is one string in a block.
type argument struct {
	// node has no syntax, since most strings never need to be parsed.
	node
	// name is that of the block's argument or nested block, and key is the innermost key in that.
	name, key string
}

func newTree(s *Set, relocations []*Relocation, blocks []language.Block) *moduleTree {
	t := &moduleTree{
		Set:               s,
		thread:            relocations[0].Thread,
		activeRelocations: relocations,
		collections:       map[node]*collection{},
		templateFiles:     map[*callExpr]*module{},
	}
	t.prefixTracer, t.firstPartTracer = newTracer(t, tracePrefix), newTracer(t, traceFirstPart)
	t.absolutePathFinder, t.baseNameFinder = t.newPathFinder(t.changesAbsolutePath), t.newPathFinder(t.changesBaseName)
	t.root = t.addModule(relocations[0].OutputDir, nil, blocks)
	return t
}

func (t *moduleTree) addModule(dir string, r *Relocation, blocks []language.Block) *module {
	m := &module{
		dir:        dir,
		relocation: r,
		blocks:     blocks,
		byAddress:  map[string]*language.Block{},
		children:   map[*language.Block]*module{},
	}
	t.modules = append(t.modules, m)
	for i := range blocks {
		b := &blocks[i]
		m.byAddress[b.Address()] = b
		scope := node{module: m, block: b}
		if b.Scope == language.Locals {
			t.addArguments(argument{node: scope}, b.Body)
			continue
		}
		for _, e := range b.Body.Entries() {
			if e.Name() != language.CommentKey && b.Scope.StringMode(e.Name()) == language.Template {
				t.addEntry(argument{node: scope, name: e.Name()}, e)
			}
		}
	}
	return m
}

// addArguments adds each string in v, including keys that are templates, to the module of parent.
func (t *moduleTree) addArguments(parent argument, v value.Value) {
	if v.Kind() == value.String {
		parent.value = v
		parent.module.arguments = append(parent.module.arguments, parent)
	}
	for _, item := range v.Items() {
		t.addArguments(parent, item)
	}
	for _, e := range v.Entries() {
		if language.IsTemplate(e.Name()) {
			t.addArguments(parent, e.Key)
		}
		t.addEntry(parent, e)
	}
}

func (t *moduleTree) addEntry(parent argument, e value.Entry) {
	parent.key = e.Name()
	dynamicType, _ := language.Nested.Block("dynamic")
	if e.Name() != dynamicType.Name || parent.block.Scope == language.Locals {
		t.addArguments(parent, e.Value)
		return
	}
	for b := range language.NestedBlocks(value.NewMap(e), dynamicType) {
		content := parent
		if forEach := b.Body.Get("for_each"); forEach.Exists() && len(b.Labels) == 1 {
			t.addArguments(argument{node: parent.node, name: dynamicType.Name}, forEach)
			name := cmp.Or(b.Body.Get("iterator").Str(), b.Labels[0])
			collection := t.withValue(parent.node, forEach)
			content.iterators = &iterator{name: name, forEach: collection, outer: parent.iterators}
			if parent.name == dynamicType.Name {
				content.name = b.Labels[0]
			}
			b.Body = b.Body.Without("for_each")
		}
		t.addArguments(content, b.Body)
	}
}

// getNode returns the parsed expression of a.
func (t *moduleTree) getNode(a argument) node { return t.withValue(a.node, a.value) }

// getArgument returns the node for an argument of b, whose value is None if b lacks it.
func (t *moduleTree) getArgument(m *module, b *language.Block, name string) node {
	return t.withValue(node{module: m, block: b}, b.Body.Get(name))
}

// findRelocation returns the relocation that moved n, or nil if n was written for the output directory.
func (t *moduleTree) findRelocation(n node) *Relocation {
	if n.module != t.root {
		return n.module.relocation
	}
	for _, r := range t.activeRelocations {
		if r.isDefinedInModuleFiles(n.value) {
			return r
		}
	}
	return nil
}

type callExpr = hclsyntax.FunctionCallExpr

// listFileCalls yields the calls in m that read the path in their first argument, and whose name contains keyword.
func (t *moduleTree) listFileCalls(m *module, keyword string) iter.Seq2[node, *callExpr] {
	return func(yield func(node, *callExpr) bool) {
		for _, a := range m.arguments {
			if text := a.value.Str(); !strings.Contains(text, keyword) || !language.IsTemplate(text) {
				continue
			}
			for _, c := range t.parseTemplate(a.value).calls {
				name := hclformat.GetFunctionName(c)
				isSelected := language.ReadsFile(name) && strings.Contains(name, keyword) && len(c.Args) > 0
				if isSelected && !yield(a.withSyntax(c), c) {
					return
				}
			}
		}
	}
}

// traceFileCall is tracePath for the first argument of the call c, whose node is n.
func (t *moduleTree) traceFileCall(n node, c *callExpr) tracedPath {
	if c.ExpandFinal && len(c.Args) == 1 {
		return t.tracePath(n.withSyntax(c.Args[0]), selector("").prepend(anyElement))
	}
	path := t.tracePath(n.withSyntax(c.Args[0]), "")
	if hclformat.GetFunctionName(c) == "fileset" && len(c.Args) == 2 {
		path.glob = t.evaluatePattern(n.withSyntax(c.Args[1]), false)
	}
	return path
}

// loadChildren reads the local child modules and the template files of the relocated modules, at any depth.
func (t *moduleTree) loadChildren() {
	loaded := map[string]*module{}
	for i := 0; i < len(t.modules); i++ {
		m := t.modules[i]
		for j := range m.blocks {
			if b := &m.blocks[j]; b.Scope == language.Module {
				t.loadModuleCall(m, b, loaded)
			}
		}
		for n, c := range t.listFileCalls(m, "templatefile") {
			t.loadTemplateCall(n, c, loaded)
		}
	}
}

func (t *moduleTree) loadModuleCall(m *module, b *language.Block, loaded map[string]*module) {
	r := t.findRelocation(node{module: m, value: b.Key()})
	n := t.getArgument(m, b, "source")
	source := strings.ReplaceAll(t.evaluatePattern(n, true), `\`, "/")
	if r == nil || strings.Contains(source, wildcard) || !filepath.IsAbs(source) && !language.IsLocalSource(source) {
		return
	}
	dir := resolvePath(m.dir, source)
	if m == t.root && t.findRelocation(n) != nil {
		dir = r.resolveExistingPath(source)
	}
	child, isLoaded := loaded[dir]
	if !isLoaded {
		// A module that cannot be read, such as one outside the root, is treated like a remote one.
		if blocks, err := r.ReadModule(dir); err == nil && len(blocks) > 0 {
			child = t.addModule(dir, r, blocks)
		}
		loaded[dir] = child
	}
	if child != nil {
		child.callers = append(child.callers, node{module: m, block: b, value: b.Body})
		m.children[b] = child
	}
}

func (t *moduleTree) loadTemplateCall(n node, c *callExpr, loaded map[string]*module) {
	r := t.findRelocation(n)
	path := t.evaluatePattern(n.withSyntax(c.Args[0]), true)
	if r == nil || strings.Contains(path, wildcard) || len(c.Args) != 2 {
		return
	}
	path = r.resolveExistingPath(path)
	child, isLoaded := loaded[path]
	if !isLoaded {
		child = t.readTemplate(r, path)
		loaded[path] = child
	}
	if child != nil {
		child.callers = append(child.callers, n.withSyntax(c.Args[1]))
		t.templateFiles[c] = child
	}
}

// readTemplate returns nil if the file cannot be read, which Terraform reports.
func (t *moduleTree) readTemplate(r *Relocation, path string) *module {
	name, err := r.Thread.Loader.Locate(filepath.Dir(path), "./"+filepath.Base(path), false)
	if err != nil {
		return nil
	}
	file, err := r.Thread.Loader.ReadSource(name)
	if err != nil {
		return nil
	}
	text := value.NewString(file.Text).At(value.Origin(file.Pos(0)))
	m := t.addModule(filepath.Dir(path), r, []language.Block{{Type: "template", Scope: language.Locals, Body: text}})
	m.isTemplate = true
	return m
}

// resolveExistingPath resolves path against ModuleDir, or against OutputDir if it exists only there.
func (r *Relocation) resolveExistingPath(path string) string {
	inModuleDir, inOutputDir := resolvePath(r.ModuleDir, path), resolvePath(r.OutputDir, path)
	if r.existsOnlyAtFirstPath(inOutputDir, inModuleDir) {
		return inOutputDir
	}
	return inModuleDir
}

func (r *Relocation) existsOnlyAtFirstPath(absolutePath, otherAbsolutePath string) bool {
	return !r.Thread.Loader.ExistsUntracked(r.ModuleDir, otherAbsolutePath) &&
		r.Thread.Loader.ExistsUntracked(r.ModuleDir, absolutePath)
}

func resolvePath(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
