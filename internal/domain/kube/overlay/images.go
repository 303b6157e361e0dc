package overlay

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"yisp/internal/diag"
	"yisp/internal/domain/kube/manifest"
	"yisp/value"
)

// imageRule is one entry of the changes passed to SetImages.
type imageRule struct {
	value.Entry
	glob   *regexp.Regexp // nil if the key is a plain name
	isUsed bool
}

// SetImages updates the image of every container and image volume. A key of changes is an old image name or a glob, and
// all matching keys apply in order. A key that matches nothing is an error, since it is probably a typo.
func (o Overlay) SetImages(objects []value.Value, changes value.Value) ([]value.Value, error) {
	rules := make([]imageRule, changes.Len())
	for i, entry := range changes.Entries() {
		if err := o.validateImageChange(entry.Value); err != nil {
			return nil, err
		}
		rules[i] = imageRule{Entry: entry, glob: compileImageGlob(entry.Name())}
	}
	rulesByName := map[string][]*imageRule{} // for the name of every image seen so far
	edit := func(image value.Value) value.Value {
		name := ParseImage(image.Text()).Name
		if _, seen := rulesByName[name]; !seen {
			rulesByName[name] = matchImageRules(rules, name)
		}
		for _, rule := range rulesByName[name] {
			image = o.applyImageChange(image, rule.Value)
		}
		return image
	}
	for i, object := range objects {
		if err := o.Meter.Charge(object.ExpandedSize()); err != nil {
			return nil, err
		}
		objects[i] = o.EditImages(object, edit)
	}
	for _, rule := range rules {
		if !rule.isUsed {
			return nil, o.newUnusedImageError(rule.Entry, slices.Sorted(maps.Keys(rulesByName)))
		}
	}
	return objects, nil
}

// compileImageGlob compiles a key in which * matches within one path segment, and ** across segments. It returns nil if
// key has no wildcard.
func compileImageGlob(key string) *regexp.Regexp {
	if !strings.ContainsAny(key, "*?") {
		return nil
	}
	wildcards := strings.NewReplacer(`\*\*`, ".*", `\*`, "[^/]*", `\?`, "[^/]")
	return regexp.MustCompile("^" + wildcards.Replace(regexp.QuoteMeta(key)) + "$")
}

// matchImageRules returns the rules that match the image name, and sets their isUsed.
func matchImageRules(rules []imageRule, name string) (matching []*imageRule) {
	for i := range rules {
		if rule := &rules[i]; rule.Name() == name || rule.glob != nil && rule.glob.MatchString(name) {
			rule.isUsed = true
			matching = append(matching, rule)
		}
	}
	return matching
}

// tagOrDigestPattern matches a string that can only be a tag or a digest, and not an image.
var tagOrDigestPattern = sync.OnceValue(func() *regexp.Regexp {
	const version, commit = `v?\d+(?:(?:\.\d|-)[\w.+-]*)?`, `(?:sha-)?[0-9a-f]{7,64}`
	return regexp.MustCompile(`^(?:[:@].*|sha256:\w+|latest|` + version + `|` + commit + `)$`)
})

func (o Overlay) validateImageChange(change value.Value) error {
	switch {
	case change.Is(value.Numbers) || tagOrDigestPattern().MatchString(change.Str()):
		return o.Origins.Errorf(change, "%s is only a tag or a digest, and would replace the whole image",
			change.Describe()).Hint("write {tag: …} or {digest: …}")
	case change.Str() == "" && (change.Kind() != value.Map || change.Len() == 0):
		return o.Origins.Errorf(change, "the new image must be a string such as name:tag, not %s", change.Describe()).
			Hint("to change a part, pass a map of name, tag, digest or registry")
	}
	// A part must not contain the delimiter of another.
	forbidden := map[string]string{"name": "@", "tag": ":@/", "digest": "@/", "registry": "@"}
	for _, part := range change.Entries() {
		characters, known := forbidden[part.Name()]
		text := manifest.ScalarText(part.Value)
		if !known {
			return diag.Errorf(o.Origins.KeyPos(part), "an image has no part %q", part.Name()).
				Hint("its parts are name, tag, digest and registry")
		}
		if text == "" || strings.ContainsAny(text, characters) || part.Name() == "name" && ParseImage(text).Tag != "" {
			return o.Origins.Errorf(part.Value, "an image's %s cannot be %s", part.Name(), part.Value.Describe())
		}
	}
	return nil
}

func (o Overlay) applyImageChange(old, change value.Value) value.Value {
	if change.Kind() == value.String {
		return o.Origins.Overwrite(old, change, o.Op.WithVerb("replaced"))
	}
	part := func(name string) string { return manifest.ScalarText(change.Get(name)) }
	image := ParseImage(old.Text()).Merge(Image{Name: part("name"), Tag: part("tag"), Digest: part("digest")})
	if registry := part("registry"); registry != "" {
		// The first segment of a name is a registry only if it looks like a host.
		host, rest, found := strings.Cut(image.Name, "/")
		if !found || !strings.ContainsAny(host, ".:") && host != "localhost" {
			rest = image.Name
		}
		image.Name = strings.TrimSuffix(registry, "/") + "/" + rest
	}
	return o.overwriteString(old, image.String(), change, "replaced")
}

// newUnusedImageError returns the error for a key that matches none of the image names inUse.
func (o Overlay) newUnusedImageError(change value.Entry, inUse []string) *diag.Error {
	name := change.Name()
	err := diag.Errorf(o.Origins.KeyPos(change), "no container uses the image %q", name).Suggest(name, inUse)
	if ParseImage(name).Name != name {
		err.Hint("specify the old image without its tag or digest")
	}
	if len(inUse) > 0 {
		err.Hint("the images are %s", diag.FormatNames(inUse))
	}
	return err
}
