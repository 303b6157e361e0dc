package kustomize

import (
	"slices"

	"yisp/internal/domain/kube/manifest"
	"yisp/internal/domain/kube/overlay"
	"yisp/internal/limit"
	"yisp/value"
)

// imageTransformer applies one item of images.
type imageTransformer struct {
	overlay.Overlay
	entry         value.Value
	pattern       *limit.Regexp
	hasMatched    bool
	images        *imageIndex
	resourceIndex int // of the resource that is being edited
}

// setImage applies entry, an item of images, to every container, and then to the fields that specs select.
func (b *builder) setImage(acc *accumulator, entry value.Value, specs []fieldSpec, images *imageIndex) error {
	const tagAndDigest = `(:[a-zA-Z0-9_.{}-]*)?(@sha256:[a-zA-Z0-9_.{}-]*)?$`
	name := entry.Get("name").Str()
	compiled, err := b.compileRegexp("^" + name + tagAndDigest)
	if err != nil {
		return b.Origins.Errorf(entry,
			"Kustomize reads an image's name as a regular expression, and %q is not a valid one", name)
	}
	edit := imageTransformer{
		Overlay: b.newOverlay("replaced", "images", entry), entry: entry, pattern: compiled, images: images,
	}
	for _, i := range images.findCandidates(acc, name) {
		edit.resourceIndex = i
		r := acc.resources[i]
		if err := b.Meter.Charge(r.object.ExpandedSize()); err != nil {
			return err
		}
		var edited []value.Value
		r.object = edit.EditImages(r.object, func(image value.Value) value.Value {
			changed := edit.transformImage(image)
			if changed != image {
				edited = append(edited, changed)
			}
			return changed
		})
		bySpec := fieldEditor{builder: b, edit: func(image value.Value) (value.Value, error) {
			if !slices.Contains(edited, image) {
				return edit.transformImage(image), nil
			}
			if suffix := entry.Get("tagSuffix"); suffix.Str() != "" {
				return image, b.newUnsupportedError(suffix, "tagSuffix, which Kustomize adds twice").
					Hint("write newTag")
			}
			return image, nil
		}}
		object, err := bySpec.applySpecs(r, specs)
		if err != nil {
			return err
		}
		b.storeResource(acc, i, r, object)
	}
	if !edit.hasMatched {
		b.Warn(b.Origins.Errorf(entry, "no container uses the image %q", name).
			Suggest(name, images.findSimilarNames(name)))
	}
	return nil
}

func (e *imageTransformer) transformImage(old value.Value) value.Value {
	if !e.pattern.MatchString(manifest.ScalarText(old)) {
		e.images.add(e.resourceIndex, manifest.ScalarText(old))
		return old
	}
	e.hasMatched = true
	image := overlay.ParseImage(manifest.ScalarText(old))
	cause := e.entry
	for _, field := range []string{"newName", "tagSuffix", "newTag", "digest"} {
		if e.entry.Get(field).Str() != "" {
			cause = e.entry.Get(field)
		}
	}
	change := overlay.Image{
		Name:   e.entry.Get("newName").Str(),
		Tag:    e.entry.Get("newTag").Str(),
		Digest: e.entry.Get("digest").Str(),
	}
	if suffix := e.entry.Get("tagSuffix").Str(); suffix != "" && change.Tag == "" && change.Digest == "" {
		change.Tag = image.Tag + suffix
	}
	changed := image.Merge(change).String()
	e.Meter.TryCharge(operationSteps + int64(len(changed)))
	e.images.add(e.resourceIndex, changed)
	return e.Origins.Overwrite(old, inheritStyle(old, newUntaggedScalar(changed, cause)), e.Op)
}
