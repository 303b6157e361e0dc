// Package manifest reads the fields common to all Kubernetes objects: kind, name, namespace and labels.
package manifest

import (
	"slices"
	"strings"

	"yisp/value"
)

// IsObject reports whether v is a Kubernetes object: a map with the strings apiVersion and kind.
func IsObject(v value.Value) bool {
	return v.Get("kind").Kind() == value.String && v.Get("apiVersion").Kind() == value.String
}

// ContainsObjects reports whether v is a list that contains an object, directly or in nested lists.
func ContainsObjects(v value.Value) bool {
	return slices.ContainsFunc(v.Items(), IsObject) || slices.ContainsFunc(v.Items(), ContainsObjects)
}

// IsCRD reports whether v defines a custom kind.
func IsCRD(v value.Value) bool {
	return v.Get("kind").Str() == "CustomResourceDefinition" &&
		GroupOf(v.Get("apiVersion").Str()) == "apiextensions.k8s.io"
}

// ID identifies an object in a cluster. It omits the version, because every version of a kind is a view of the same
// stored object.
type ID struct {
	Group, Kind, Namespace, Name string
}

// Identify returns an object's ID.
func Identify(object value.Value) ID {
	meta := object.Get("metadata")
	return ID{
		Group:     GroupOf(object.Get("apiVersion").Str()),
		Kind:      object.Get("kind").Str(),
		Namespace: ScalarText(meta.Get("namespace")),
		Name:      ScalarText(meta.Get("name")),
	}
}

// ScalarText returns a scalar as a string, and "" for null or a collection.
func ScalarText(v value.Value) string {
	if !v.Is(value.NonNullScalars) {
		return ""
	}
	return v.Text()
}

// GroupOf returns the group of an apiVersion, which is "" for the core group.
func GroupOf(apiVersion string) string {
	group, _, found := strings.Cut(apiVersion, "/")
	if !found {
		return ""
	}
	return group
}

// ShortString formats the ID as Kind/name.
func (id ID) ShortString() string { return strings.TrimSuffix(id.Kind+"/"+id.Name, "/") }

// WithoutHash returns the ID without the hash suffix that a generator may have appended to a ConfigMap or a Secret.
func (id ID) WithoutHash() ID {
	if id.Kind == "ConfigMap" || id.Kind == "Secret" {
		id.Name = TrimHashSuffix(id.Name)
	}
	return id
}

// HashLength is the length of the hash that ends a generated object's name.
const HashLength = 10

// TrimHashSuffix removes a final dash and HashLength characters from name, if it ends that way. It checks only the
// position of the dash, so it also shortens a name such as "db-production".
func TrimHashSuffix(name string) string {
	dash := len(name) - HashLength - 1
	if dash > 0 && name[dash] == '-' {
		return name[:dash]
	}
	return name
}

// String formats the ID as "Kind/name in namespace".
func (id ID) String() string {
	if id.Namespace == "" {
		return id.ShortString()
	}
	return id.ShortString() + " in " + id.Namespace
}

// lastAppliedAnnotation is the annotation in which kubectl keeps a copy of the whole object, with its data.
const lastAppliedAnnotation = "kubectl.kubernetes.io/last-applied-configuration"

// IsSecret reports whether v is a Secret.
func IsSecret(v value.Value) bool { return v.Get("kind").Str() == "Secret" && IsObject(v) }

// IsSecretKey reports whether the values under key must be redacted, at any depth in a Secret.
func IsSecretKey(key string) bool {
	return key == "data" || key == "stringData" || key == lastAppliedAnnotation
}

// IsCiphertext reports whether text is a scalar encrypted by SOPS.
func IsCiphertext(text string) bool {
	return strings.HasPrefix(text, "ENC[") && strings.HasSuffix(text, "]")
}
