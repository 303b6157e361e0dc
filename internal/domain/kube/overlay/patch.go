package overlay

import (
	"slices"

	"yisp/internal/diag"
	"yisp/internal/domain/kube/manifest"
	"yisp/internal/domain/kube/refs"
	"yisp/value"
)

// targetedPatch is a patch split into its target selector and its body.
type targetedPatch struct {
	target     selector
	body       value.Value
	isOptional bool // whether the target may match nothing
	// isPartialObject is set if body is an object without its identity, in which op is an ordinary field.
	isPartialObject bool
}

// Patch applies patches, one patch or nested lists of them, in order, and returns the new stream. Afterwards index
// describes that stream, so a fold that patches it again can reuse index.
func (o Overlay) Patch(index *Index, patches value.Value) (value.Value, error) {
	p := patchApplier{
		Overlay: o, index: index, originalsByIndex: map[int]value.Value{}, formerIDs: map[manifest.ID]bool{},
	}
	err := p.applyPatches(patches)
	if err == nil && len(p.originalsByIndex) > 0 {
		err = p.flushReferenceUpdates()
	}
	return index.toStream(), err
}

// patchApplier is the state of one call of Patch.
type patchApplier struct {
	Overlay
	index *Index
	// originalsByIndex contains, by index, the old value of each patched object that has a new ID or is generated.
	originalsByIndex map[int]value.Value
	// formerIDs contains the IDs, without a namespace, that the objects in originals no longer have.
	formerIDs map[manifest.ID]bool
}

// flushReferenceUpdates updates the references to renamed or moved objects, and rehashes edited data.
func (o patchApplier) flushReferenceUpdates() error {
	before := slices.Clone(o.index.objects)
	for objectIndex, old := range o.originalsByIndex {
		before[objectIndex] = old
	}
	updated, err := o.updateReferences(before, o.index.objects)
	for objectIndex, object := range updated {
		if object != o.index.objects[objectIndex] {
			o.index.replace(objectIndex, object)
		}
	}
	clear(o.originalsByIndex)
	clear(o.formerIDs)
	return err
}

// refersToFormerID reports whether patched has a new reference to an ID in o.formerIDs.
func (o patchApplier) refersToFormerID(old, patched value.Value) bool {
	if len(o.formerIDs) == 0 {
		return false
	}
	oldNames := map[value.Value]bool{}
	for _, ref := range refs.Find(old) {
		oldNames[ref.Name] = true
	}
	return slices.ContainsFunc(refs.Find(patched), func(ref refs.Reference) bool {
		ref.Target.Namespace = ""
		return o.formerIDs[ref.Target] && !oldNames[ref.Name]
	})
}

func (o patchApplier) applyPatches(patches value.Value) error {
	if err := o.Meter.Charge(1); err != nil {
		return err
	}
	if !patches.Is(value.Lists | value.Nulls) {
		p, err := o.readPatch(patches)
		if err != nil {
			return err
		}
		return o.applyPatch(&p)
	}
	for _, item := range patches.Items() {
		if err := o.applyPatches(item); err != nil {
			return err
		}
	}
	return nil
}

func (o patchApplier) applyPatch(p *targetedPatch) error {
	index := o.index
	// An earlier patch may have changed a CRD, and so how the lists of its kind merge.
	o.SchemaFinder = index.registryWithCRDs(o.Registry, o.Origins)
	o.Deleted = map[value.Value]bool{}
	var apply patchFunc
	var err error
	if p.isPartialObject {
		apply = o.compileMergePatch(p.body, nil)
	} else if apply, err = o.compilePatch(p.body, nil); err != nil {
		return err
	}
	matches, err := index.find(&p.target, o.Meter)
	if err != nil {
		return err
	}
	if len(matches) == 0 && !p.isOptional {
		return o.newNoMatchError(&p.target, index.objects)
	}
	results := make([]value.Value, len(matches))
	for i, objectIndex := range matches {
		old := index.objects[objectIndex]
		if results[i], err = apply(old); err != nil {
			return diag.AddCallSite(err, o.Origins.Pos(old), "while patching "+manifest.Identify(old).String()+" from")
		}
		// Reference updates are batched over many patches. This new reference is to the current owner of the name, so
		// the pending updates must be applied first.
		if o.refersToFormerID(old, results[i]) {
			if err := o.flushReferenceUpdates(); err != nil {
				return err
			}
			return o.applyPatch(p)
		}
	}
	for i, objectIndex := range matches {
		old, patched := index.objects[objectIndex], results[i]
		_, generated := findHashTag(o.Origins, old)
		changed := !isDeleted(patched) && (generated || manifest.Identify(patched) != manifest.Identify(old))
		if changed && !o.originalsByIndex[objectIndex].Exists() {
			o.originalsByIndex[objectIndex] = old
		}
		if id := manifest.Identify(old); changed && id.Name != manifest.Identify(patched).Name {
			id.Namespace = ""
			o.formerIDs[id] = true
		}
		if isDeleted(patched) {
			o.Origins.RecordDeletedDocument(old, p.body, o.Op.WithVerb("removed"))
		}
		index.replace(objectIndex, patched)
	}
	if p.isOptional {
		return nil
	}
	return o.validateDeletions(p.body, true)
}

// validateDeletions rejects a "$patch: delete" in part that deleted nothing in any object. One at the top level is
// always valid, since the patch has matched an object.
func (o Overlay) validateDeletions(part value.Value, atTop bool) error {
	if isOperation(part) && atTop {
		return nil
	}
	if part.Get("$patch").Str() == "delete" {
		if atTop || o.Deleted[part] {
			return nil
		}
		return o.Origins.Errorf(part, "this $patch: delete matches nothing").
			Hint("to allow that, write {target: …, patch: …, optional: true}")
	}
	for _, entry := range part.Entries() {
		if err := o.validateDeletions(entry.Value, false); err != nil {
			return err
		}
	}
	for _, item := range part.Items() {
		if err := o.validateDeletions(item, atTop); err != nil {
			return err
		}
	}
	return nil
}

// readPatch reads either form of a patch: a partial object, or {target, patch}.
func (o Overlay) readPatch(p value.Value) (targetedPatch, error) {
	if p.Kind() != value.Map {
		err := o.Origins.Errorf(p, "a patch must be a partial object or {target, patch}, not %s", p.Describe())
		return targetedPatch{}, err
	}
	// An object may have its own field named target or patch, so a kind selects the first form.
	if !p.Get("kind").Exists() && (p.Get("target").Exists() || p.Get("patch").Exists()) {
		return o.readTargetAndPatch(p)
	}
	return o.readPartialObject(p)
}

// readPartialObject reads a patch that selects objects by its own apiVersion, kind, name and namespace.
func (o Overlay) readPartialObject(p value.Value) (targetedPatch, error) {
	if isOperation(p) {
		err := o.Origins.Errorf(p, "operations need a target")
		return targetedPatch{}, err.Hint("write {target: Kind/name, patch: [OPERATION…]}")
	}
	meta := p.Get("metadata")
	identity := []value.Entry{p.Entry("apiVersion"), p.Entry("kind"), meta.Entry("name"), meta.Entry("namespace")}
	identity = slices.DeleteFunc(identity, func(entry value.Entry) bool { return !entry.Value.Exists() })
	target, err := o.readSelector(value.NewMap(identity...).At(p.Origin()))
	// The fields that select the objects are not merged into them, because a name may be a glob.
	return targetedPatch{target: target, body: withoutIdentity(p), isPartialObject: true}, err
}

func (o Overlay) readTargetAndPatch(p value.Value) (targetedPatch, error) {
	fields := []string{"target", "patch", "optional"}
	for _, entry := range p.Entries() {
		if !slices.Contains(fields, entry.Name()) {
			err := diag.Errorf(o.Origins.KeyPos(entry), "a patch with a target has no field %q", entry.Name())
			return targetedPatch{}, err.Suggest(entry.Name(), fields)
		}
	}
	optional := p.Get("optional")
	if !optional.Is(value.Bools | value.Absent) {
		return targetedPatch{}, o.Origins.Errorf(optional,
			"optional must be true or false, not %s", optional.Describe())
	}
	if !p.Get("target").Exists() || !p.Get("patch").Exists() {
		return targetedPatch{}, o.Origins.Errorf(p, "this patch needs both target and patch")
	}
	target, err := o.readSelector(p.Get("target"))
	return targetedPatch{target: target, body: p.Get("patch"), isOptional: optional.Bool()}, err
}
