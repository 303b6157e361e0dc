package eval

import (
	"cmp"
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/format"
	"yisp/internal/limit"
	"yisp/internal/parallel"
	"yisp/internal/provenance"
	"yisp/value"
)

// moduleKey identifies a file and its reader. A file with an unknown extension is a program on the command line and
// text when it is included, and may be both in one build.
type moduleKey struct {
	name   string
	reader string
}

// module is one thread's evaluation of a file.
type module struct {
	file   *diag.File
	reader format.Reader
	// program is nil once it has run. Unless a Cache also retains it, its memory is then freed.
	program    *program
	reads      []*globalRead
	isRunning  bool // for cycle detection
	isImported bool // another file has imported its exports
	docs       []value.Value
	exports    value.Value
	// separatorErr is an error only for a caller that uses docs. The names may be intended for an importer.
	separatorErr error
}

func (t *Thread) newModule(p *program, reader format.Reader) *module {
	m := &module{file: p.file, reader: reader, program: p, reads: p.reads}
	t.startedModules = append(t.startedModules, m)
	return m
}

// ListFiles returns the files that the thread has started to evaluate, except those that a source loader read.
func (t *Thread) ListFiles() []*diag.File {
	files := make([]*diag.File, len(t.startedModules))
	for index, m := range t.startedModules {
		files[index] = m.file
	}
	return files
}

// getProgram returns the program of a file, from the cache if there is one. It is safe for concurrent use.
func (t *Thread) getProgram(name string, reader format.Reader) (*program, error) {
	if t.Cache != nil {
		return t.Cache.getProgram(t.ctx, t.Config, name, reader)
	}
	return readAndCompile(t.ctx, t.Config, name, reader)
}

// loadSite is the call site that loads files, and how their readers are selected.
type loadSite struct {
	callSite
	label     string // the label in a trace, such as "included from"
	getReader func(name string) format.Reader
}

// compileResult is the result of getProgram.
type compileResult struct {
	program *program
	err     error
}

// loadModules evaluates files in order and passes each to use, while other goroutines compile the later ones.
func (t *Thread) loadModules(names []string, from loadSite, use func(*module) error) error {
	// The other goroutines must not read t.modules, which changes as files run.
	needsCompile := make([]bool, len(names))
	sourceLoaders := make([]*SourceLoader, len(names))
	for i, name := range names {
		key := moduleKey{name: name, reader: from.getReader(name).Name}
		sourceLoaders[i] = t.FindSourceLoader(name)
		needsCompile[i] = sourceLoaders[i] == nil && t.modules[key] == nil
	}
	preloaded := parallel.MapOrdered(len(names), func(i int) (result compileResult) {
		if needsCompile[i] {
			result.program, result.err = t.getProgram(names[i], from.getReader(names[i]))
		}
		return result
	})
	for i, result := range preloaded {
		var m *module
		var err error
		if sourceLoaders[i] != nil {
			m, err = t.loadSource(sourceLoaders[i], names[i], from)
		} else {
			m, err = t.getModule(names[i], result, from)
		}
		if err != nil {
			return err
		}
		if err := use(m); err != nil {
			return err
		}
	}
	return nil
}

// getModule returns the evaluated module of the file name, using its preloaded program.
func (t *Thread) getModule(name string, preloaded compileResult, from loadSite) (*module, error) {
	reader := from.getReader(name)
	key := moduleKey{name: name, reader: reader.Name}
	m := t.modules[key] // an earlier file may have loaded it meanwhile
	if m == nil {
		if preloaded.err != nil {
			return nil, diag.AddCallSite(preloaded.err, from.pos, from.label)
		}
		m = t.newModule(preloaded.program, reader)
		t.modules[key] = m
	}
	return m, t.runModuleOnce(m, from)
}

// runModuleOnce evaluates m unless it has already run, and detects cycles.
func (t *Thread) runModuleOnce(m *module, from loadSite) error {
	if m.isRunning {
		return t.newCycleError(m, from.pos)
	}
	if m.program == nil {
		return nil
	}
	if err := t.runModule(m, from); err != nil {
		return diag.AddCallSite(err, from.pos, from.label)
	}
	return nil
}

// runModule evaluates a module, which counts as a call for the limits and for history.
func (t *Thread) runModule(m *module, from loadSite) error {
	if err := m.program.cloneErrors(); err != nil {
		return err
	}
	t.enterCall(1, &from.callSite)
	defer t.leaveCall(&from.callSite)
	if err := t.checkCallLimits(from.pos); err != nil {
		return err
	}
	outerCallers := t.callers
	t.pushCaller(from.pos, from.label)
	m.isRunning = true
	t.runningModules = append(t.runningModules, m)
	err := t.evalProgram(m)
	t.runningModules = t.runningModules[:len(t.runningModules)-1]
	m.isRunning = false
	t.callers = outerCallers
	return err
}

func (t *Thread) newCycleError(m *module, pos diag.Pos) error {
	var names []string
	for _, open := range t.runningModules[slices.Index(t.runningModules, m):] {
		names = append(names, open.file.Name)
	}
	names = append(names, m.file.Name)
	return diag.Errorf(pos, "cycle of files that load each other: %s", strings.Join(names, " → "))
}

// openFrame pushes the frame of a file's top level. The returned function pops it.
func (t *Thread) openFrame(slots int) (closeFrame func()) {
	height, outerBase, outerFn := len(t.stack), t.base, t.fn
	t.stack = append(t.stack, make([]value.Value, slots)...)
	t.base = height
	t.fn = nil
	return func() {
		t.stack = t.stack[:height]
		t.base = outerBase
		t.fn = outerFn
	}
}

// evalProgram runs m's program, and sets its documents and exports.
func (t *Thread) evalProgram(m *module) error {
	p := m.program
	closeFrame := t.openFrame(p.slotCount)
	defer closeFrame()
	for _, global := range p.globals {
		t.stack[t.base+global.slot] = t.Globals[global.name]
	}
	var docs []value.Value
	top := len(t.stack)
	omittedBefore := len(t.omittedItems)
	for i := range p.docs {
		var info documentInfo
		if p.documentInfos != nil {
			info = p.documentInfos[i]
		}
		err := p.docs[i].pushAll(t)
		t.omittedItems = t.omittedItems[:omittedBefore] // A document is not an item of a list that includes its file.
		if err != nil {
			return err
		}
		for _, doc := range t.stack[top:] {
			if docs, err = t.appendDocuments(docs, doc, info); err != nil {
				return diag.AsList(t.Origins.Pos(doc), err)
			}
		}
		t.stack = t.stack[:top]
		m.separatorErr = cmp.Or(m.separatorErr, t.rejectMissingDocumentSeparator(info))
	}
	exports := make([]value.Entry, len(p.exports))
	for i, export := range p.exports {
		key := value.NewString(export.name).At(value.Origin(export.pos))
		exports[i] = value.Entry{Key: key, Value: t.stack[t.base+export.slot]}
	}
	m.docs = docs
	m.exports = value.NewMap(exports...).At(value.Origin(m.file.Pos(0)))
	m.program = nil
	return nil
}

// appendDocuments appends the documents that v expands to.
func (t *Thread) appendDocuments(docs []value.Value, v value.Value, info documentInfo) (_ []value.Value, err error) {
	if err := cmp.Or(t.Meter.Charge(limit.ItemSteps), info.rejectDiscardedDefinition(v)); err != nil {
		return nil, err
	}
	switch {
	case v.IsStream():
		for _, item := range v.Items() {
			if docs, err = t.appendDocuments(docs, t.addTraceStep(item, provenance.DependencyTrace{Parent: v}),
				info); err != nil {
				return nil, err
			}
		}
	case !v.Is(value.Nulls | value.Funcs | value.Types):
		docs = append(docs, t.attachCallStack(v))
	}
	return docs, limit.CheckItemCount(int64(len(docs)))
}

// EvalFiles evaluates files that were named on the command line, and returns their documents.
func (t *Thread) EvalFiles(names ...string) (docs []value.Value, err error) {
	err = t.loadModules(names, loadSite{getReader: t.Readers.FindForArgument}, func(m *module) error {
		docs = append(docs, m.docs...)
		return diag.Clone(m.separatorErr)
	})
	return docs, err
}

// EvalSource evaluates a file that does not come from the loader, and returns its documents.
func (t *Thread) EvalSource(file *diag.File) ([]value.Value, error) {
	reader := format.YAML()
	m := t.newModule(compile(t.ctx, t.Config, file, reader), reader)
	err := t.runModuleOnce(m, loadSite{})
	return m.docs, cmp.Or(err, m.separatorErr)
}

// LoadedFile is an evaluated file.
type LoadedFile struct {
	Name   string // the display name
	Reader format.Reader
	Docs   []value.Value
}

// Load evaluates files, each once per build, and passes them to use in order.
func (c Call) Load(names []string, use func(LoadedFile) error) error {
	from := loadSite{callSite: c.nestedCallSite(), label: "included from", getReader: c.Readers.FindForInclude}
	return c.loadModules(names, from, func(m *module) error {
		if m.separatorErr != nil {
			return diag.AddCallSite(diag.Clone(m.separatorErr), from.pos, from.label)
		}
		return use(LoadedFile{Name: m.file.Name, Reader: m.reader, Docs: m.docs})
	})
}

// FindBaseFile returns the file that path is relative to: the one that contains its origin, or else fallback.
func (t *Thread) FindBaseFile(path value.Value, fallback diag.Pos) *diag.File {
	if f := t.Origins.Files.File(t.Origins.Pos(path)); f != nil {
		return f
	}
	return t.Origins.Files.File(fallback)
}

// importExpr evaluates to a file's top-level bindings.
type importExpr struct {
	path operand
	site callSite
}

func (e *importExpr) eval(t *Thread) (exports value.Value, err error) {
	pos := e.site.pos
	path, err := e.path.evalOrNull(t)
	if err != nil {
		return path, err
	}
	if path.Kind() != value.String {
		return path, diag.Errorf(pos, "import needs a path, not %s", path.Describe())
	}
	name, err := t.Loader.Locate(t.FindBaseFile(path, pos).Dir, path.Str(), true)
	if err != nil {
		return path, diag.AsList(pos, err)
	}
	if !t.Readers.IsProgram(name) {
		return path, diag.Errorf(pos, "only a YAML file has bindings to import").
			Hint("to read it, write !let {name: !%s %s}", t.suggestReadBuiltin(name), path.Str())
	}
	from := loadSite{callSite: e.site, label: "imported from", getReader: t.Readers.FindForArgument}
	err = t.loadModules([]string{name}, from, func(m *module) error {
		m.isImported = true
		exports = m.exports
		return nil
	})
	return exports, err
}

// suggestReadBuiltin returns the name of the builtin that reads file, which is not a program.
func (t *Thread) suggestReadBuiltin(file string) string {
	if _, isData := t.Readers.Find(file); isData {
		return "files.load"
	}
	return "ref"
}
