package overlay_test

import (
	"testing"

	"yisp/internal/domain/kube/overlay"
)

func TestParseImage(t *testing.T) {
	for reference, expected := range map[string]overlay.Image{
		"app":                       {Name: "app"},
		"app:1":                     {Name: "app", Tag: "1"},
		"app@sha256:ab":             {Name: "app", Digest: "sha256:ab"},
		"app:1@sha256:ab":           {Name: "app", Tag: "1", Digest: "sha256:ab"},
		"host:5000":                 {Name: "host", Tag: "5000"},
		"host:5000/app":             {Name: "host:5000/app"},
		"host:5000/team/app:1":      {Name: "host:5000/team/app", Tag: "1"},
		"host:5000/app@sha256:ab":   {Name: "host:5000/app", Digest: "sha256:ab"},
		"${REGISTRY}/app:${BRANCH}": {Name: "${REGISTRY}/app", Tag: "${BRANCH}"},
	} {
		actual := overlay.ParseImage(reference)
		if actual != expected || actual.String() != reference {
			t.Errorf("ParseImage(%q) = %#v, printed as %q; expected %#v", reference, actual, actual, expected)
		}
	}
}

func TestImageChanges(t *testing.T) {
	var cases []transformCase
	for _, c := range []struct{ image, changes, expected, errorText string }{
		{image: "app:1", changes: "app: 'new:2'", expected: "new:2"},
		{image: "app:1@sha256:ab", changes: "app: {name: new}", expected: "new:1@sha256:ab"},
		{image: "app:1@sha256:ab", changes: "app: {tag: 2}", expected: "app:2"},
		{image: "app:1@sha256:ab", changes: "app: {digest: 'sha256:cd'}", expected: "app@sha256:cd"},
		{image: "app", changes: "app: {tag: 2, digest: 'sha256:cd'}", expected: "app:2@sha256:cd"},
		{image: "app", changes: "app: {name: 'host:5000/new'}", expected: "host:5000/new"},

		{image: "app", changes: "app: {registry: r.example/}", expected: "r.example/app"},
		{image: "app.v1", changes: "app.v1: {registry: r.example}", expected: "r.example/app.v1"},
		{image: "team/app", changes: "'**': {registry: r.example}", expected: "r.example/team/app"},
		{image: "old.example/app", changes: "'**': {registry: r.example}", expected: "r.example/app"},
		{image: "old:5000/app", changes: "'**': {registry: r.example}", expected: "r.example/app"},
		{image: "localhost/app", changes: "'**': {registry: r.example}", expected: "r.example/app"},

		{image: "a/b", changes: "'a/*': {tag: 2}", expected: "a/b:2"},
		{image: "a/b/c", changes: "'a/*': {tag: 2}", errorText: "a/*"},
		{image: "a/b/c", changes: "'a/**': {tag: 2}", expected: "a/b/c:2"},
		{image: "a-b", changes: "'a?b': {tag: 2}", expected: "a-b:2"},
		{image: "a/b", changes: "'a?b': {tag: 2}", errorText: "a?b"},
		{image: "xa-b", changes: "'a?b': {tag: 2}", errorText: "a?b"},
		{image: "a-bx", changes: "'a?b': {tag: 2}", errorText: "a?b"},
		{image: "a-b", changes: "'a.*': {tag: 2}", errorText: "a.*"},
		{image: "app", changes: "app: {name: new, tag: 2}, 'a*': {tag: 3}", expected: "new:3"},
		{image: "app:1", changes: "'app:1': {tag: 2}", errorText: "app:1"},

		{image: "app", changes: "app: 2", errorText: "2"},
		{image: "app", changes: "app: v1.2", errorText: "v1.2"},
		{image: "app", changes: "app: v1x", expected: "v1x"},
		{image: "app", changes: "app: latest", errorText: "latest"},
		{image: "app", changes: "app: abcdef0", errorText: "abcdef0"},
		{image: "app", changes: "app: abcdef", expected: "abcdef"},
		{image: "app", changes: "app: 'sha256:ab'", errorText: "sha256:ab"},
		{image: "app", changes: "app: {}", errorText: "image"},
		{image: "app", changes: "app: null", errorText: "null"},
		{image: "app", changes: "app: {version: 2}", errorText: "version"},
		{image: "app", changes: "app: {tag: ''}", errorText: "tag"},
		{image: "app", changes: "app: {tag: a/b}", errorText: "a/b"},
		{image: "app", changes: "app: {name: 'new:2'}", errorText: "new:2"},
		{image: "app", changes: "app: {digest: '@sha256:ab'}", errorText: "@sha256:ab"},
	} {
		cases = append(cases, transformCase{
			name:      c.image + " " + c.changes,
			objects:   formatPod("name: a", "containers: [{name: a, image: '"+c.image+"'}]"),
			steps:     "!k8s.images {" + c.changes + "}",
			expected:  fieldMap{"0.spec.containers.0.image": c.expected},
			errorText: c.errorText,
		})
	}
	runTransformCases(t, cases)
}

func TestContainerTransformers(t *testing.T) {
	pod := formatPod("name: a", "containers: [{name: a, image: app}, {name: b}], "+
		"initContainers: [{name: c, image: app}], ephemeralContainers: [{name: d, image: app}], "+
		"volumes: [{name: v, image: {reference: app}}]")
	runTransformCases(t, []transformCase{
		{name: "images in every list", objects: pod, steps: "!k8s.images {app: new}", expected: fieldMap{
			"0.spec.containers": "[{name: a, image: new}, {name: b}]", "0.spec.initContainers.0.image": "new",
			"0.spec.ephemeralContainers.0.image": "new", "0.spec.volumes.0.image.reference": "new",
		}},
		{name: "a patch of every container", objects: pod, steps: "!k8s.containers {tty: true}",
			expected: fieldMap{
				"0.spec.containers.1.tty": "true", "0.spec.initContainers.0.tty": "true",
				"0.spec.ephemeralContainers.0.tty": "true", "0.spec.volumes.0.tty": missing,
			}},
		{name: "a patch of the name", objects: pod, steps: "!k8s.containers {name: x}", errorText: "name"},
		{name: "a deletion", objects: pod, steps: "!k8s.containers {$patch: delete}", errorText: "delete"},
	})
}
