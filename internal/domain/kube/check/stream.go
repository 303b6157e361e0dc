package check

import (
	"slices"

	"yisp/internal/diag"
	"yisp/internal/domain"
	"yisp/internal/domain/kube/manifest"
	"yisp/internal/domain/kube/schemas"
	"yisp/value"
)

// validateStream rejects a document that is a list of objects, and any other document that is not an object in a stream
// that has objects.
func (c Validator) validateStream(docs []value.Value) (diagnostics []domain.Diagnostic) {
	hasObjects := slices.ContainsFunc(docs, manifest.IsObject)
	for _, doc := range docs {
		var err *diag.Error
		switch {
		case manifest.IsObject(doc):
		case manifest.ContainsObjects(doc):
			err = c.Origins.Errorf(doc, "this document is a list of Kubernetes objects, which kubectl cannot apply").
				Hint("pass it to documents, which writes each item as a document")
		case hasObjects || IsMalformedObject(c.Registry, doc):
			err = c.newNotAnObjectError(doc, hasObjects)
		}
		if err != nil {
			diagnostics = append(diagnostics, domain.NewDiagnostics(ruleNotAnObject, diag.List{err}, doc)...)
		}
	}
	return diagnostics
}

// IsMalformedObject reports whether doc is clearly intended as an object, although its apiVersion or its kind is
// misspelled or omitted. It must have metadata, and the other of the two fields must have a known Kubernetes value.
func IsMalformedObject(registry *schemas.Registry, doc value.Value) bool {
	if doc.Get("metadata").Kind() != value.Map || manifest.IsObject(doc) {
		return false
	}
	apiVersion, kind := doc.Get("apiVersion").Str(), doc.Get("kind").Str()
	if apiVersion == "" && kind == "" {
		return false
	}
	if findMisspelledKey(doc, "apiVersion").Exists() || findMisspelledKey(doc, "kind").Exists() {
		return true
	}
	catalog, err := registry.Catalog()
	if err != nil {
		return false // A build that has objects reports this.
	}
	return len(catalog.ListKinds(apiVersion)) > 0 || len(catalog.ListVersions(kind)) > 0
}

// findMisspelledKey returns the key of doc that is a near match of the missing field, or None.
func findMisspelledKey(doc value.Value, field string) value.Value {
	near := diag.FindNearMatch(field, doc.Names())
	if near == "" || doc.Get(field).Exists() {
		return value.Value{}
	}
	return doc.Entry(near).Key
}

func (c Validator) newNotAnObjectError(doc value.Value, amongObjects bool) *diag.Error {
	message := "this document is not a Kubernetes object, but the others are"
	if !amongObjects {
		message = "this document is not a Kubernetes object, although it looks like one"
	}
	err := c.Origins.Errorf(doc, "%s", message).Hint("an object needs the string fields apiVersion and kind")
	for _, field := range []string{"apiVersion", "kind"} {
		if key := findMisspelledKey(doc, field); key.Exists() {
			err.Pos, err.End = c.Origins.KeyPos(doc.Entry(key.Str())), 0
			err.Hint("is %q a typo of %q?", key.Str(), field)
		}
	}
	return err
}

// findDuplicateObjects reports objects that have the same ID in a cluster. It skips objects without a name, because the
// server can generate their names.
func (c Validator) findDuplicateObjects(objects []value.Value) []domain.Diagnostic {
	var diagnostics []domain.Diagnostic
	firstIndexByID := make(map[manifest.ID]int32, len(objects))
	for i, object := range objects {
		id := c.computeClusterID(object)
		first, seen := firstIndexByID[id]
		if !seen {
			firstIndexByID[id] = int32(i)
			continue
		}
		if id.Name != "" {
			err := diag.Errorf(c.namePos(object), "%s is defined twice, and only one can be applied", id).
				AddRelated(c.namePos(objects[first]), "the first").Hint("to change an object, use k8s.patch")
			duplicate := domain.NewDiagnostics(ruleDuplicateObject, diag.List{err}, objects[first], object)
			diagnostics = append(diagnostics, duplicate...)
		}
	}
	return diagnostics
}

// computeClusterID returns object's ID on the server, which ignores the namespace of a cluster-scoped object.
func (c Validator) computeClusterID(object value.Value) manifest.ID {
	id := manifest.Identify(object)
	if id.Namespace == "" {
		return id
	}
	// The only possible error is that the schemas cannot be read, which findKinds has already reported.
	clusterScoped, _ := c.Registry.IsClusterScoped(id.Group, id.Kind)
	if clusterScoped {
		id.Namespace = ""
	}
	return id
}

func (c Validator) namePos(object value.Value) diag.Pos {
	return c.Origins.Pos(object.Get("metadata").Get("name"))
}
