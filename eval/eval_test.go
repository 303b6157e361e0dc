package eval_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	"yisp/builtins"
	"yisp/eval"
	"yisp/internal/diag"
	"yisp/internal/format"
	"yisp/internal/format/readers"
	"yisp/internal/provenance"
	"yisp/value"
)

// project is a flat directory of files, with the state that its threads share.
type project struct {
	files   map[string]string
	origins *provenance.Origins
	cache   *eval.Cache

	mu    sync.Mutex
	reads map[string]int // how often each file was read
}

func newProject(files map[string]string) *project {
	origins := provenance.NewOrigins()
	return &project{files: files, origins: origins, cache: eval.NewCache(origins), reads: map[string]int{}}
}

// projectLoader is one thread's view of a project. It has only the methods that these tests call.
type projectLoader struct {
	eval.Loader
	*project
	inputs []string
}

func (l *projectLoader) Locate(_, name string, _ bool) (string, error) { return path.Clean(name), nil }

func (l *projectLoader) RecordDependency(name string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.inputs = append(l.inputs, name)
}

func (l *projectLoader) ReadSource(name string) (*diag.File, error) {
	l.RecordDependency(name)
	l.mu.Lock()
	defer l.mu.Unlock()
	text, ok := l.files[name]
	if !ok {
		return nil, fs.ErrNotExist
	}
	l.reads[name]++
	file := &diag.File{Name: name, Path: name, Text: text}
	return file, l.origins.Files.Add(file)
}

// newConfig configures a thread in which both *values.n and the builtin `own` evaluate to n.
func (p *project) newConfig(n int) eval.Config {
	number := value.NewInt(int64(n))
	table := builtins.Table(builtins.Config{})
	table.Add(eval.Builtin{Name: "own", Run: func(eval.Call) (value.Value, error) { return number, nil }})
	return eval.Config{
		Loader:   &projectLoader{project: p},
		Library:  func() eval.Table { return table },
		Readers:  readers.NewStandardTable(),
		Cache:    p.cache,
		Origins:  p.origins.Fork(),
		Globals:  map[string]value.Value{"values": value.NewMap(value.Field("n", number))},
		MaxSteps: 1 << 30,
		MaxSize:  1 << 20,
	}
}

func TestThreadsShareCompiledFiles(t *testing.T) {
	p := newProject(map[string]string{
		"main.yaml": "!import {lib: lib.yaml}\n---\n" +
			"# a note\ntext: !strings.join [!lists.map [!ref data.json, *lib.label], ' ']\n",
		"lib.yaml":  "!let {label: !lambda [[i], !let [{own: !add [!own, *i]}, !fmt (*values.n):(*own)]]}\n",
		"data.json": "[0, 100]",
	})
	var threads sync.WaitGroup
	for n := range 16 {
		threads.Go(func() {
			c := p.newConfig(n)
			c.RecordHistory = n%2 == 1
			docs, err := eval.NewThread(t.Context(), c).EvalFiles("main.yaml")
			if err != nil || len(docs) != 1 {
				t.Errorf("thread %d: %d documents, and the error %v", n, len(docs), err)
				return
			}
			entry := docs[0].Entries()[0]
			if actual, expected := entry.Value.Str(), fmt.Sprintf("%d:%d %d:%d", n, n, n, n+100); actual != expected {
				t.Errorf("thread %d returned %q, expected %q", n, actual, expected)
			}
			if comments := c.Origins.Comments(entry.Key); comments == nil || comments.Head != "# a note" {
				t.Errorf("thread %d has the comments %v", n, comments)
			}
			if inputs := c.Loader.(*projectLoader).inputs; len(inputs) != len(p.files) {
				t.Errorf("thread %d depends on %v", n, inputs)
			}
		})
	}
	threads.Wait()
	for name := range p.files {
		if p.reads[name] != 2 {
			t.Errorf("%s was read %d times, expected once with history and once without", name, p.reads[name])
		}
	}
}

func TestCachedErrorsAreCopied(t *testing.T) {
	p := newProject(map[string]string{"main.yaml": "!include bad.yaml\n", "bad.yaml": "*unbound\n"})
	for range 3 {
		_, err := eval.NewThread(t.Context(), p.newConfig(0)).EvalFiles("main.yaml")
		if err == nil {
			t.Fatal("the build did not fail")
		}
		if trace := diag.AsList(0, err)[0].Trace; len(trace) != 1 {
			t.Errorf("the trace is %v, expected one include", trace)
		}
	}
}

func TestCacheDiscardsCancelledCompilation(t *testing.T) {
	p := newProject(map[string]string{"main.yaml": "a: 1\n"})
	ctx, cancel := context.WithCancel(t.Context())
	c := p.newConfig(0)
	c.Loader = cancellingLoader{Loader: c.Loader, cancel: cancel}
	if _, err := eval.NewThread(ctx, c).EvalFiles("main.yaml"); !errors.Is(err, context.Canceled) {
		t.Fatalf("the cancelled build returned the error %v", err)
	}
	if docs, err := eval.NewThread(t.Context(), p.newConfig(0)).EvalFiles("main.yaml"); err != nil || len(docs) != 1 {
		t.Errorf("the next build returned %d documents, and the error %v", len(docs), err)
	}
}

// cancellingLoader cancels the build between reading a file and parsing it.
type cancellingLoader struct {
	eval.Loader
	cancel func()
}

func (l cancellingLoader) ReadSource(name string) (*diag.File, error) {
	l.cancel()
	return l.Loader.ReadSource(name)
}

func TestCacheKeyIncludesGlobalNames(t *testing.T) {
	p := newProject(map[string]string{"main.yaml": "*items\n"})
	c := p.newConfig(0)
	c.Globals["items"] = value.NewInt(1)
	if _, err := eval.NewThread(t.Context(), c).EvalFiles("main.yaml"); err != nil {
		t.Fatal(err)
	}
	if _, err := eval.NewThread(t.Context(), p.newConfig(0)).EvalFiles("main.yaml"); err == nil {
		t.Error("a thread could read a global that it does not have")
	}
}

func TestCustomReaderNeedsOnlyATableEntry(t *testing.T) {
	p := newProject(map[string]string{"main.yaml": "!include list.WORDS\n", "list.WORDS": "a b"})
	c := p.newConfig(0)
	c.Readers = append(c.Readers, format.Reader{
		Name:       "words",
		Extensions: []string{".words"},
		Decode: func(file *diag.File, _ *provenance.Origins) (docs []value.Value, _ error) {
			for word := range strings.FieldsSeq(file.Text) {
				docs = append(docs, value.NewString(word))
			}
			return docs, nil
		},
	})
	docs, err := eval.NewThread(t.Context(), c).EvalFiles("main.yaml")
	if err != nil || len(docs) != 2 || docs[1].Str() != "b" {
		t.Errorf("the build returned %d documents, and the error %v", len(docs), err)
	}
}

func TestListGlobalReads(t *testing.T) {
	const lib = "!let {v: *values?.lib?}\n---\n*v?.own?\n"
	for _, test := range []struct {
		name, program string
		expected      []string // "" is the whole global
	}{
		{"none", "a: 1", nil},
		{"whole", "*values", []string{""}},
		{"not run", "!if [true, *values.n, [*values.a.0, *values.n]]", []string{"a.0", "n"}},
		{"tag and fmt", "!when [false, !values.f {a: !fmt x(*values.b.c)}]", []string{"b.c", "f"}},
		{"shadowed", "!let [{values: {a: 1}}, *values.a]", nil},
		{"alias", "!when [false, !let [{v: *values.a, w: *v.b}, [*w.c, *v.d]]]", []string{"a.b.c", "a.d"}},
		{"alias used whole", "!when [false, !let [{v: *values.a}, [*v, *v.b]]]", []string{"a", "a.b"}},
		{"unused alias", "!let {v: *values.n}", []string{"n"}},
		{"loop", "!when [false, !for [{v: *values.a}, *v.b]]", []string{"a"}},
		{"call", "!when [false, !let [{v: !lists.car *values.a}, *v.b]]", []string{"a"}},
		{"included alias", "!include lib.yaml", []string{"lib.own"}},
		{"imported alias", "!import {lib: lib.yaml}", []string{"lib", "lib.own"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			p := newProject(map[string]string{"main.yaml": test.program, "lib.yaml": lib})
			thread := eval.NewThread(t.Context(), p.newConfig(0))
			if _, err := thread.EvalFiles("main.yaml"); err != nil {
				t.Fatal(err)
			}
			var actual []string
			for _, steps := range thread.ListGlobalReads("values") {
				actual = append(actual, strings.Join(steps, "."))
			}
			if !slices.Equal(actual, test.expected) {
				t.Errorf("actual %q, expected %q", actual, test.expected)
			}
		})
	}
}
