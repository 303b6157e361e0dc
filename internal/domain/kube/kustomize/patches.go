package kustomize

import (
	"strings"
	"unicode"

	"yisp/internal/diag"
	"yisp/internal/domain/kube/manifest"
	"yisp/internal/traverse"
	"yisp/value"
)

// readPatchDocuments returns the documents of the patch entry, from its path or its inline textField.
func (b *builder) readPatchDocuments(dir string, entry value.Value, textField string) ([]value.Value, error) {
	path, text := entry.Get("path"), entry.Get(textField)
	hasText := strings.TrimSpace(text.Str()) != ""
	switch {
	case !hasText && path.Str() == "":
		return nil, b.Origins.Errorf(entry, "a patch needs either path or %s", textField)
	case hasText && path.Str() != "":
		return nil, b.Origins.Errorf(entry, "a patch takes either path or %s, not both", textField)
	case hasText:
		return b.decodeText(text, keepFirstKey)
	}
	return b.readFile(dir, path, keepFirstKey)
}

// applyPatch applies an item of patches, which is a JSON patch or any number of partial objects.
func (b *builder) applyPatch(acc *accumulator, dir string, entry value.Value) error {
	if text := entry.Get("patch"); text.Exists() {
		// Kustomize trims an inline patch, so a block scalar at its end loses its last line break.
		entry = withField(entry, "patch", newStringAt(strings.TrimRightFunc(text.Str(), unicode.IsSpace), text))
	}
	docs, err := b.readPatchDocuments(dir, entry, "patch")
	if err != nil || len(docs) == 0 {
		return err
	}
	if docs[0].Kind() == value.List {
		return b.applyOperations(acc, entry, docs, "patches")
	}
	partials, err := b.extractObjects(docs)
	if err != nil {
		return err
	}
	target := entry.Get("target")
	if target.Exists() && len(partials) > 1 {
		return b.Origins.Errorf(target, "a patch with several documents cannot have a target")
	}
	return tryEach(partials, func(partial value.Value) error {
		p := mergePatch{body: partial, entry: entry, fieldName: "patches"}
		if target.Exists() {
			return b.mergeIntoSelectedTargets(acc, p.withStringMetadata(), target)
		}
		return b.mergeIntoNamedTarget(acc, p)
	})
}

// applyStrategicMergePatches applies an item of patchesStrategicMerge, which is a path or inline partial objects.
func (b *builder) applyStrategicMergePatches(acc *accumulator, dir string, source value.Value) error {
	docs, err := b.readInlineOrFile(dir, source)
	if err != nil {
		return err
	}
	partials, err := b.extractObjects(docs)
	if err != nil {
		return err
	}
	return tryEach(partials, func(partial value.Value) error {
		p := mergePatch{body: partial, entry: source, fieldName: "patchesStrategicMerge"}
		return b.mergeIntoNamedTarget(acc, p.withStringMetadata())
	})
}

// isInlineYAML reports whether source contains inline objects and not a path.
func isInlineYAML(source value.Value) bool {
	return strings.Contains(strings.TrimSpace(source.Str()), "\n") || strings.HasPrefix(source.Str(), "{")
}

func (b *builder) readInlineOrFile(dir string, source value.Value) ([]value.Value, error) {
	if isInlineYAML(source) {
		return b.decodeText(source, keepFirstKey)
	}
	return b.readFile(dir, source, keepFirstKey)
}

// mergePatch is a strategic merge patch, with the kustomization item and field that declare it.
type mergePatch struct {
	body, entry value.Value
	fieldName   string
}

// withStringMetadata returns the patch with its labels and annotations as strings, so that a null deletes nothing.
func (p mergePatch) withStringMetadata() mergePatch {
	p.body = editMetadata(p.body, "labels", func(labels value.Value) value.Value {
		removeStyle := func(label value.Value) value.Value { return label.WithStyle(value.Unstyled) }
		return traverse.MapChildren(stringifyValues(labels), removeStyle)
	})
	p.body = editMetadata(p.body, "annotations", stringifyValues)
	return p
}

func (b *builder) mergeIntoSelectedTargets(acc *accumulator, p mergePatch, target value.Value) error {
	indexes, err := b.selectPatchTargets(acc, target)
	if err != nil {
		return err
	}
	return tryEach(indexes, func(i int) error { return b.applyMergePatch(acc, i, p) })
}

func (b *builder) mergeIntoNamedTarget(acc *accumulator, p mergePatch) error {
	id := b.readResourceID(p.body)
	found := acc.findByExactID(id)
	if len(found) == 1 {
		return b.applyMergePatch(acc, found[0], p)
	}
	targetID := manifest.Identify(p.body)
	if len(found) > 1 {
		return b.Origins.Errorf(p.body,
			"%d objects are or were named %s", len(found), targetID).Hint("add a target to the patch")
	}
	err := b.Origins.Errorf(p.body, "no object matches %s of %s", targetID, p.body.Get("apiVersion").Str())
	if near := acc.findByID(id.name, func(other resourceID) bool { return other.kind == id.kind }); len(near) > 0 {
		r := acc.resources[near[0]]
		return err.Hint("did you mean %s, of %s?", r, r.object.Get("apiVersion").Str())
	}
	return err.Suggest(id.name, acc.findSimilarNames(id.name, func(g gvk) bool { return g.kind == id.kind }))
}

// applyMergePatch merges p into the resource at index.
func (b *builder) applyMergePatch(acc *accumulator, index int, p mergePatch) error {
	r := acc.resources[index]
	if err := b.Meter.Charge(r.object.ExpandedSize()*walkSteps + p.body.ExpandedSize()*loadSteps); err != nil {
		return err
	}
	options := p.entry.Get("options")
	renames, changesKind := options.Get("allowNameChange").Bool(), options.Get("allowKindChange").Bool()
	body := p.body.Without("apiVersion")
	if renames || changesKind {
		r = r.withPreviousID()
		body = editMetadata(body, "annotations", stringifyValues)
	}
	if !changesKind {
		body = body.Without("kind")
	}
	// The patch's name and namespace only select the object, so the old values are kept, with their history.
	metadata, oldMetadata := body.Get("metadata").Without("namespace"), r.object.Get("metadata")
	if !renames {
		metadata = metadata.Without("name")
	}
	body = withField(body, "metadata", metadata)
	o := b.newOverlay("merged", p.fieldName, p.entry)
	merged, err := o.MergeWithSchema(r.object, body, b.findSchema(r.object))
	if err != nil {
		return diag.AddCallSite(err, b.Origins.Pos(r.object), "while patching "+r.String()+" from")
	}
	if !merged.Exists() {
		b.Origins.RecordDeletedDocument(r.object, p.body, o.Op.WithVerb("removed"))
		b.storeResource(acc, index, r, merged)
		return nil
	}
	b.recordPatchWrites(merged, o.Kustomize.Overwritten)
	merged = restoreName(merged, oldMetadata)
	annotations := metadata.Get("annotations")
	if annotations.Kind() == value.Null || hasReplaceOrDeleteDirective(annotations) ||
		hasReplaceOrDeleteDirective(metadata) {
		r = b.dropBuildAnnotations(r, p.body)
	}
	b.warnIfNullStringified(p.body)
	b.storeResource(acc, index, r, merged)
	return nil
}

func hasReplaceOrDeleteDirective(part value.Value) bool {
	directive := part.Get("$patch").Str()
	return directive == "replace" || directive == "delete"
}

// restoreName copies the name and the namespace from oldMetadata to object, if a patch removed them.
func restoreName(object, oldMetadata value.Value) value.Value {
	metadata := object.Get("metadata")
	if metadata.Kind() != value.Map {
		metadata = value.NewMap().InheritFrom(oldMetadata)
	}
	for _, key := range []string{"name", "namespace"} {
		if old := oldMetadata.Entry(key); manifest.ScalarText(old.Value) != "" && !metadata.Get(key).Exists() {
			metadata = metadata.With(old)
		}
	}
	if manifest.ScalarText(metadata.Get("namespace")) == "" {
		metadata = metadata.Without("namespace")
	}
	return withField(object, "metadata", metadata)
}

func (b *builder) warnIfNullStringified(body value.Value) {
	for _, field := range []string{"labels", "annotations"} {
		for _, e := range body.Get("metadata").Get(field).Entries() {
			if b.isStringifiedNull(e.Value) {
				b.Warn(b.Origins.Errorf(e.Value, "Kustomize does not remove %q here, but sets it to the string null",
					e.Name()).
					Hint("put the patch under patches, with no target, or use a JSON patch"))
			}
		}
	}
}

// isStringifiedNull reports whether v is the string "null" where its source file has a null.
func (b *builder) isStringifiedNull(v value.Value) bool {
	if v.Str() != "null" {
		return false
	}
	pos := b.Origins.Pos(v)
	file := b.Origins.Files.File(pos)
	return file != nil && strings.HasPrefix(file.Text[file.Offset(pos):], "null")
}
