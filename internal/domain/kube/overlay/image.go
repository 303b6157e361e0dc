package overlay

import (
	"slices"
	"strconv"
	"strings"

	"yisp/internal/domain/kube/manifest"
	"yisp/internal/domain/kube/refs"
	"yisp/value"
)

// Image is a parsed image reference. It is not validated, since a later tool may substitute placeholders.
type Image struct {
	Name, Tag, Digest string
}

// ParseImage splits name:tag@digest.
func ParseImage(text string) Image {
	var image Image
	image.Name, image.Digest, _ = strings.Cut(text, "@")
	// A colon before the first slash belongs to the registry's port.
	host := image.Name[:strings.IndexByte(image.Name, '/')+1]
	path, tag, _ := strings.Cut(image.Name[len(host):], ":")
	image.Name = host + path
	image.Tag = tag
	return image
}

// Merge returns image with the non-empty fields of override. A tag and a digest both select a version, so setting
// either one clears the old value of both.
func (image Image) Merge(override Image) Image {
	if override.Name != "" {
		image.Name = override.Name
	}
	if override.Tag != "" || override.Digest != "" {
		image.Tag = override.Tag
		image.Digest = override.Digest
	}
	return image
}

func (image Image) String() string {
	text := image.Name
	if image.Tag != "" {
		text += ":" + image.Tag
	}
	if image.Digest != "" {
		text += "@" + image.Digest
	}
	return text
}

// EditImages returns object with edit applied to each image. In a kustomization it skips ephemeral containers, as
// Kustomize does, and image volumes, which a field spec covers.
func (o Overlay) EditImages(object value.Value, edit func(image value.Value) value.Value) value.Value {
	for _, pod := range refs.PodSpecs(object) {
		for _, list := range append(refs.ContainerListKeys(), "volumes") {
			if o.Kustomize != nil && (list == "ephemeralContainers" || list == "volumes") {
				continue
			}
			field := []string{"image"}
			if list == "volumes" {
				field = append(field, "reference")
			}
			for i, item := range pod.Spec.Get(list).Items() {
				image := manifest.GetPath(item, field)
				if manifest.ScalarText(image) == "" {
					continue
				}
				if edited := edit(image); edited != image {
					path := slices.Concat(pod.Path, []string{list, strconv.Itoa(i)}, field)
					object = manifest.SetPath(object, path, edited)
				}
			}
		}
	}
	return object
}
