package kustomize

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/domain/kube/overlay"
)

// imageIndex maps images to the resources that contain them, so that a long images list does not scan every resource
// for each item. The first item visits every resource, which fills the index. It is stale once any other transformer
// has run. The zero value is ready to use.
type imageIndex struct {
	// resourcesByBaseName has the indexes of the resources that contain or contained an image, by imageBaseName.
	resourcesByBaseName map[string]map[int]bool
	names               map[string]bool
	// dictionary is built from names when an item first matches nothing.
	dictionary *diag.Dictionary
}

// add records that the resource at index contains image.
func (x *imageIndex) add(index int, image string) {
	baseName := imageBaseName(image)
	if x.resourcesByBaseName[baseName] == nil {
		x.resourcesByBaseName[baseName] = map[int]bool{}
	}
	x.resourcesByBaseName[baseName][index] = true
	x.names[overlay.ParseImage(image).Name] = true
}

// findCandidates returns the sorted indexes of the resources in which the image name may match.
func (x *imageIndex) findCandidates(acc *accumulator, name string) []int {
	if x.resourcesByBaseName == nil {
		x.resourcesByBaseName = map[string]map[int]bool{}
		x.names = map[string]bool{}
	} else if hasLiteralBaseName(name) {
		return slices.Sorted(maps.Keys(x.resourcesByBaseName[imageBaseName(name)]))
	}
	return acc.filter("", func(r resource) bool { return r.id.kind != "CustomResourceDefinition" })
}

// findSimilarNames returns the image names of which name may be a typo.
func (x *imageIndex) findSimilarNames(name string) []string {
	if x.dictionary == nil {
		x.dictionary = diag.NewDictionary(slices.Sorted(maps.Keys(x.names)))
	}
	return x.dictionary.Candidates(name)
}

// imageBaseName returns the part of image between its last slash and its tag or digest.
func imageBaseName(image string) string {
	baseName := lastPathSegment(image)
	if end := strings.IndexAny(baseName, ":@"); end >= 0 {
		return baseName[:end]
	}
	return baseName
}

// hasLiteralBaseName reports whether name, as a regular expression, matches only images with its own base name. Dots in
// the host do not affect that.
func hasLiteralBaseName(name string) bool {
	undotted := strings.ReplaceAll(name, ".", "")
	return regexp.QuoteMeta(undotted) == undotted && !strings.Contains(lastPathSegment(name), ".")
}

func lastPathSegment(text string) string { return text[strings.LastIndexByte(text, '/')+1:] }
