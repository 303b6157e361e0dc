package overlay

// A name tag is metadata on the value of a name. It is stored in the value's type slot, so it survives any builtin that
// passes the value through, and is dropped when the name is overwritten.

import (
	"yisp/internal/domain/kube/manifest"
	"yisp/internal/provenance"
	"yisp/value"
)

// hashTag identifies a name to which a generator appended a hash.
type hashTag struct {
	kind string
	// wrapsBase64 is the argument for computeHash.
	wrapsBase64 bool
	// previousNames lists the object's earlier hashed names.
	previousNames []string
}

func (hashTag) Name() string { return "a generated name" }

// nameReferenceTag identifies a name that was read from the object target.
type nameReferenceTag struct{ target manifest.ID }

func (nameReferenceTag) Name() string { return "the name of an object" }

func findNameTag[Mark hashTag | nameReferenceTag](
	origins *provenance.Origins, name value.Value,
) (tag Mark, found bool) {
	if box := origins.Metadata(name).Type; box != nil {
		tag, found = box.Of.(Mark)
	}
	return tag, found
}

// NewNameReference returns the name of object, tagged so that it is updated in any field when object is renamed.
func NewNameReference(origins *provenance.Origins, object value.Value) value.Value {
	return withNameReferenceTag(origins, object.Get("metadata").Get("name"), manifest.Identify(object))
}

func withNameReferenceTag(origins *provenance.Origins, name value.Value, target manifest.ID) value.Value {
	return origins.WithType(name, &value.Box{Of: nameReferenceTag{target: target}})
}

// findHashTag returns the hashTag of object's name, if a generator created the object.
func findHashTag(origins *provenance.Origins, object value.Value) (tag hashTag, found bool) {
	tag, found = findNameTag[hashTag](origins, object.Get("metadata").Get("name"))
	return tag, found && tag.kind == object.Get("kind").Str()
}

// UnhashedID returns object's ID without the hash suffix, if that matches its data. It needs no hashTag, so it also
// works on objects that were serialized and parsed again.
func UnhashedID(object value.Value) manifest.ID {
	id := manifest.Identify(object)
	if hasValidHashSuffix(object) {
		return id.WithoutHash()
	}
	return id
}
