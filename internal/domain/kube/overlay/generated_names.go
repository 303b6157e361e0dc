package overlay

import (
	"cmp"
	"encoding/base64"
	"maps"
	"slices"
	"strings"

	"yisp/internal/domain/kube/manifest"
	"yisp/internal/domain/kube/refs"
	"yisp/internal/provenance"
	"yisp/internal/traverse"
	"yisp/value"
)

// FinalizeNames makes generated names consistent with their data. An object whose data was edited gets a new hash, its
// previous names are replaced in all strings, and a reference to the unhashed name gets the hash. docs may contain
// non-objects.
func (o Overlay) FinalizeNames(docs []value.Value) ([]value.Value, error) {
	var generated []int
	for i, doc := range docs {
		if _, found := findHashTag(o.Origins, doc); found {
			generated = append(generated, i)
		}
	}
	if len(generated) == 0 {
		return docs, nil
	}
	docs = slices.Clone(docs)
	// One object's data may contain the name of another, so iterate to a fixed point. Only a cycle has none.
	for iteration := 0; ; iteration++ {
		stale := o.updateStaleHashes(docs, generated)
		if iteration > 0 && !stale.Exists() {
			break
		}
		if iteration > len(generated) {
			return nil, o.Origins.Errorf(stale, "the data of %s contains a name that depends on its own hash",
				manifest.Identify(stale).WithoutHash())
		}
		if err := o.replacePreviousNames(docs, generated); err != nil {
			return nil, err
		}
	}
	return docs, o.addHashToReferences(docs, generated)
}

// updateStaleHashes renames the generated objects whose hash is stale, and returns one of them, or None.
func (o Overlay) updateStaleHashes(docs []value.Value, generated []int) (stale value.Value) {
	for _, i := range generated {
		tag, _ := findHashTag(o.Origins, docs[i])
		name := docs[i].Get("metadata").Get("name")
		if hash := computeHash(docs[i], tag.wrapsBase64); !strings.HasSuffix(name.Str(), hash) {
			stale = docs[i]
			text := manifest.TrimHashSuffix(name.Str()) + "-" + hash
			docs[i] = o.renameObject(docs[i], text, name, "given a new hash of the data")
		}
	}
	return stale
}

// renameObject returns object with the name text, attributed to cause.
func (o Overlay) renameObject(object value.Value, text string, cause value.Value, verb string) value.Value {
	old := object.Get("metadata").Get("name")
	name := o.overwriteString(old, text, cause, verb)
	if tag, found := findHashTag(o.Origins, object); found {
		tag.previousNames = append(slices.Clip(tag.previousNames), old.Str())
		name = o.Origins.WithType(name, &value.Box{Of: tag})
	}
	return manifest.SetPath(object, []string{"metadata", "name"}, name)
}

// overwriteString returns text as the replacement of old, with the position of cause and verb in its history.
func (o Overlay) overwriteString(old value.Value, text string, cause value.Value, verb string) value.Value {
	pos := o.Origins.Pos(cause)
	op := o.Op.WithVerb(verb)
	if op != nil && op.Pos == 0 {
		op = &provenance.Op{Verb: verb, Pos: pos}
	}
	return o.Origins.Overwrite(old, value.NewString(text).At(value.Origin(pos)), op)
}

// objectsByName maps each current or previous name to the generated objects that have had it.
type objectsByName map[string][]value.Value

// resolveName returns the objects that name may refer to, one for each current name. Those in namespace take
// precedence.
func (b objectsByName) resolveName(name, namespace string) []value.Value {
	found := slices.DeleteFunc(slices.Clone(b[name]), func(object value.Value) bool {
		return manifest.Identify(object).Namespace != namespace
	})
	if len(found) == 0 {
		found = slices.Clone(b[name])
	}
	return slices.CompactFunc(found, func(a, b value.Value) bool {
		return manifest.Identify(a).Name == manifest.Identify(b).Name
	})
}

func (o Overlay) replacePreviousNames(docs []value.Value, generated []int) error {
	// A current name is listed too, so that it is unchanged when a previous name is a substring of it.
	names := objectsByName{}
	hasPreviousNames := false
	for _, i := range generated {
		tag, _ := findHashTag(o.Origins, docs[i])
		hasPreviousNames = hasPreviousNames || len(tag.previousNames) > 0
		for _, name := range append(slices.Clip(tag.previousNames), manifest.Identify(docs[i]).Name) {
			names[name] = append(names[name], docs[i])
		}
	}
	if !hasPreviousNames {
		return nil
	}
	return o.replaceNames(docs, names)
}

// replaceNames replaces each hashed name in names, in all strings of docs, with the current name of its object.
func (o Overlay) replaceNames(docs []value.Value, names objectsByName) error {
	if len(names) == 0 {
		return nil
	}
	r := nameReplacer{Overlay: o, names: names, byHash: map[string][]string{}}
	longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }
	for _, name := range slices.SortedFunc(maps.Keys(names), longestFirst) {
		hash := name[len(name)-manifest.HashLength:]
		r.byHash[hash] = append(r.byHash[hash], name)
	}
	for i, doc := range docs {
		if err := o.Meter.Charge(doc.ExpandedSize()); err != nil {
			return err
		}
		r.namespace = manifest.Identify(doc).Namespace
		docs[i] = traverse.MapLeaves(doc, r.replaceInString)
		if data := docs[i].Get("data"); manifest.IsSecret(doc) && data.Exists() {
			docs[i] = manifest.SetPath(docs[i], []string{"data"}, traverse.MapLeaves(data, r.replaceInBase64))
		}
	}
	return r.err
}

// nameReplacer finds hashed names in strings by their hashes, and replaces them with the current names.
type nameReplacer struct {
	Overlay
	names     objectsByName
	byHash    map[string][]string // longest first
	namespace string              // of the object that contains the string
	err       error
}

func (r *nameReplacer) replaceInString(old value.Value) value.Value {
	text := old.Str()
	var out strings.Builder
	var cause value.Value
	copied := 0
	for end := manifest.HashLength + 1; end <= len(text); end++ {
		if text[end-manifest.HashLength-1] != '-' {
			continue
		}
		names := r.byHash[text[end-manifest.HashLength:end]]
		i := slices.IndexFunc(names, func(name string) bool { return strings.HasSuffix(text[copied:end], name) })
		if i < 0 {
			continue
		}
		targets := r.names.resolveName(names[i], r.namespace)
		currentName := targets[0].Get("metadata").Get("name")
		if len(targets) > 1 {
			r.err = r.newAmbiguityError(old, targets[0], targets[1])
		}
		if currentName.Str() != names[i] {
			out.WriteString(text[copied:end-len(names[i])] + currentName.Str())
			copied = end
			cause = currentName
		}
	}
	if !cause.Exists() {
		return old
	}
	return r.overwriteString(old, out.String()+text[copied:], cause, "updated to the new name "+cause.Str())
}

func (r *nameReplacer) replaceInBase64(old value.Value) value.Value {
	decoded, _ := base64.StdEncoding.DecodeString(old.Str()) // Invalid base64 contains no name.
	plaintext := value.NewString(value.UnsafeString(decoded)).At(old.Origin())
	replaced := r.replaceInString(plaintext)
	if replaced == plaintext {
		return old
	}
	return r.overwriteString(old, base64.StdEncoding.EncodeToString(value.UnsafeBytes(replaced.Str())), replaced,
		"updated")
}

func (o Overlay) newAmbiguityError(reference, one, other value.Value) error {
	return o.Origins.Errorf(reference, "this may refer to %s or to %s", manifest.Identify(one),
		manifest.Identify(other)).
		AddRelated(o.Origins.Pos(one), "one candidate").
		AddRelated(o.Origins.Pos(other), "the other")
}

func (o Overlay) addHashToReferences(docs []value.Value, generated []int) error {
	byKind := map[string]objectsByName{"ConfigMap": {}, "Secret": {}}
	for _, i := range generated {
		id := manifest.Identify(docs[i]).WithoutHash()
		byKind[id.Kind][id.Name] = append(byKind[id.Kind][id.Name], docs[i])
	}
	exists := make(map[manifest.ID]bool, len(docs))
	for _, doc := range docs {
		exists[manifest.Identify(doc)] = true
	}
	for i, doc := range docs {
		for _, ref := range refs.Find(doc) {
			if ref.Target.Group != "" || byKind[ref.Target.Kind][ref.Target.Name] == nil || exists[ref.Target] {
				continue
			}
			targets := slices.DeleteFunc(byKind[ref.Target.Kind].resolveName(ref.Target.Name, ref.Target.Namespace),
				func(object value.Value) bool {
					return areDistinctNamespaces(manifest.Identify(object).Namespace, ref.Target.Namespace)
				})
			if len(targets) > 1 {
				return o.newAmbiguityError(ref.Name, targets[0], targets[1])
			}
			if len(targets) == 1 {
				name := targets[0].Get("metadata").Get("name")
				text := strings.TrimSuffix(ref.Name.Text(), ref.Target.Name) + name.Str()
				docs[i] = manifest.SetPath(docs[i], ref.Path,
					o.overwriteString(ref.Name, text, name, "given the hash of its object"))
			}
		}
	}
	return nil
}

// areDistinctNamespaces reports whether a and b are both set and differ. An unset namespace may resolve to any.
func areDistinctNamespaces(a, b string) bool { return a != "" && b != "" && a != b }
