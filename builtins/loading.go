package builtins

import (
	"strings"

	"yisp/eval"
	"yisp/internal/diag"
	"yisp/internal/domain/kube/manifest"
	"yisp/internal/domain/kube/overlay"
	"yisp/internal/format/syntax"
	"yisp/internal/limit"
	"yisp/value"
)

func (l *library) loadingBuiltins() []builtin {
	paths := zeroOrMore("PATH", value.Strings|value.Lists|value.Nulls)
	return []builtin{
		{
			Name:         "include",
			Params:       params{withPathUse(paths, eval.PathUse{Access: eval.LoadDocuments, Glob: true})},
			SingularName: "ref",
			Doc: "Returns a stream of the documents of files, directories and globs. A glob skips the including " +
				"file, and must match something: documents or text files, but not both. A JSON array expands to its " +
				"items.",
			Example: "!include parts/*.yaml",
			Result:  "part: a\n---\npart: b",
			Run:     includeFiles,
		},
		{
			Name: "ref",
			Params: params{withPathUse(arg("PATH", value.Strings),
				eval.PathUse{Access: eval.LoadDocuments, Field: true})},
			Doc:     "Returns a file's one document, or with PATH#a.b.0 a field of it.",
			Example: "!ref parts/a.yaml#part",
			Result:  "a",
			Run:     loadRef,
		},
		{
			Name:    "documents",
			Aliases: []string{"lists.as-toplevel"},
			Params:  params{zeroOrMore("X", value.Any)},
			Doc: "Returns a stream of its arguments, which is written as several documents. A list argument expands " +
				"to its items, and nulls are dropped.",
			Example: "!documents [{a: 1}, null, [{b: 2}]]",
			Result:  "a: 1\n---\nb: 2",
			Run:     l.makeDocumentStream,
		},
	}
}

func (l *library) makeDocumentStream(c call) (result, error) {
	all, err := flatMapArgs(c, l.lastDocuments, func(items []value.Value, item value.Value) []value.Value {
		if item.Kind() == value.Null {
			return items
		}
		return append(items, item)
	})
	l.lastDocuments = all.AsStream(true)
	return l.lastDocuments, err
}

// appendFunc appends to items the zero or more values that item expands to.
type appendFunc func(items []value.Value, item value.Value) []value.Value

// flatMapArgs concatenates the arguments into one list. A list expands to its items, and each is passed to add. An
// argument that is the list cached was already processed and is reused, which keeps a fold linear.
func flatMapArgs(c call, cached value.Value, add appendFunc) (all result, err error) {
	all = value.NewList(nil)
	for _, part := range c.Args {
		if !part.Same(cached) {
			if part, err = flatMapArg(c, part, add); err != nil {
				return fail(err)
			}
		}
		if all, err = c.Concat(all, part); err != nil {
			return fail(err)
		}
	}
	return all, nil
}

// flatMapArg returns the list that one argument of flatMapArgs contributes.
func flatMapArg(c call, v value.Value, add appendFunc) (result, error) {
	inputs := v.Items()
	if v.Kind() != value.List {
		inputs = []value.Value{v}
	}
	items := make([]value.Value, 0, len(inputs))
	for _, item := range inputs {
		oldLength := len(items)
		items = add(items, item)
		if err := limit.CheckItemCount(int64(len(items))); err != nil {
			return fail(err)
		}
		if err := reserveItems(c, max(1, len(items)-oldLength)); err != nil {
			return fail(err)
		}
	}
	return value.NewList(items), nil
}

func includeFiles(c call) (result, error) {
	var names []string
	err := forEachPath(c, c.Args, func(path value.Value) error {
		found, err := resolveIncludes(&c.Config, c.FindBaseFile(path, c.Pos()), path.Str())
		if err != nil {
			return err
		}
		names = append(names, found...)
		return reserveItems(c, len(found))
	})
	if err != nil {
		return fail(err)
	}
	all := make([]value.Value, 0, len(names))
	err = c.Load(names, func(file eval.LoadedFile) error {
		docs := file.Docs
		if file.Reader.IsSingleValue && len(docs) == 1 && docs[0].Kind() == value.List {
			docs = docs[0].Items()
		}
		if err := limit.CheckItemCount(int64(len(all) + len(docs))); err != nil {
			return err
		}
		if err := reserveItems(c, len(docs)); err != nil {
			return err
		}
		all = append(all, docs...)
		return nil
	})
	return value.NewStream(all), err
}

func loadRef(c call) (doc result, err error) {
	dir := getBaseDir(c, c.Args[0])
	path, field := splitPathAndField(c.Loader, dir, c.Args[0].Str())
	name, err := c.Loader.Locate(dir, path, true)
	if err != nil {
		return fail(err)
	}
	err = c.Load([]string{name}, func(file eval.LoadedFile) error {
		if len(file.Docs) == 1 {
			doc = file.Docs[0]
			return nil
		}
		if file.Reader.IsSingleValue {
			return nil // the value is null, which is not a document
		}
		return diag.Errorf(0, "ref needs one document, and %s has %d", file.Name, len(file.Docs)).
			Hint("include returns all documents, k8s.get selects an object, and import loads a file's bindings")
	})
	if err != nil || field == "" {
		return doc, err
	}
	if field == "metadata.name" && manifest.IsObject(doc) && doc.Get("metadata").Get("name").Kind() == value.String {
		return overlay.NewNameReference(c.Origins, doc), nil
	}
	return followDottedPath(c, doc, path, field, false)
}

// followDottedPath follows path from v, which messages call name. A key may itself contain dots. If lenient, a missing
// path returns None.
func followDottedPath(c call, v value.Value, name, path string, lenient bool) (result, error) {
	if err := c.Meter.Charge(int64(len(path))); err != nil {
		return fail(err)
	}
	steps := []syntax.Segment{{Name: name}}
	current := v
	for parts := strings.Split(path, "."); len(parts) > 0; {
		n := countPartsInNextKey(c, current, parts)
		key, optional := strings.CutSuffix(strings.Join(parts[:n], "."), "?")
		steps = append(steps, syntax.Segment{Name: key, Optional: optional})
		child, err := c.SelectChild(current, key)
		if err != nil {
			return fail(err)
		}
		current = child
		parts = parts[n:]
	}
	if lenient {
		return current, nil
	}
	return c.FollowPath(v, steps, false, c.Pos())
}

// countPartsInNextKey returns how many parts of a dotted path form its next segment in v. That is one if v has such a
// child, and otherwise the longest match, as in app.kubernetes.io/name or name=tls.crt.
func countPartsInNextKey(c call, v value.Value, parts []string) int {
	const maxParts = 8 // so that a long path takes linear time
	namesChild := func(step string) bool {
		child, err := c.SelectChild(v, step)
		return child.Exists() || err != nil // taking the step reports the error
	}
	if len(parts) == 1 || namesChild(parts[0]) {
		return 1
	}
	for n := min(len(parts), maxParts); n > 1; n-- {
		if namesChild(strings.TrimSuffix(strings.Join(parts[:n], "."), "?")) {
			return n
		}
	}
	return 1
}

// toPathString returns the scalar path as a path into v. A number selects a map's key by its literal, and a list's item
// by its value.
func toPathString(v, path value.Value) string {
	if v.Kind() == value.List {
		return path.CanonicalText()
	}
	return path.Text()
}
