package kustomize

import (
	"strings"

	"yisp/eval"
)

// IsComponent reports whether the kustomization file with the loader name name is a Component. It returns false for an
// unreadable file, so that the build reports the error. It is safe for concurrent use.
func IsComponent(t *eval.Thread, name string) bool {
	b := &builder{Thread: t}
	docs, err := b.decodeFile(name, keepLastKey)
	if err != nil || len(docs) == 0 {
		return false
	}
	for _, field := range docs[0].Entries() {
		if strings.EqualFold(field.Name(), "kind") {
			return field.Value.Str() == "Component"
		}
	}
	return false
}
