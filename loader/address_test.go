package loader

import (
	"fmt"
	"strings"
	"testing"
)

// Parsing makes no request.
func TestParseAddress(t *testing.T) {
	for literal, expected := range map[string]string{
		"https://h.example/o/r//a/b?ref=v1":         "https://h.example/o/r|a/b|v1",
		"https://h.example/o/r/a/b/?version=v1+x":   "https://h.example/o/r|a/b|v1+x",
		"https://h.example/o/r?version=1&ref=a%2Fb": "https://h.example/o/r||a/b",
		"https://h.example/g/s/r.git/a":             "https://h.example/g/s/r.git|a|",
		"https://h.example/g/s/r//a.yaml":           "https://h.example/g/s/r|a.yaml|",
		"https://h.example/o/p/_git/r/a":            "https://h.example/o/p/_git/r|a|",
		"https://h.example/o/r.github.io/v1.2":      "https://h.example/o/r.github.io|v1.2|",
		"https://token@h.example:8443/o/r.git":      "https://h.example:8443/o/r.git||",
		"git::https://h.example/o/r/a.yaml":         "https://h.example/o/r|a.yaml|",
		"github.com/o/r/a?ref=v1&timeout=90":        "https://github.com/o/r|a|v1",
		"github.com:o/r?timeout=1m30s":              "https://github.com/o/r||",
		"git@github.com/o/r/a":                      "git@github.com:o/r|a|",
		"ssh://git@github.com:o/r.git/a":            "git@github.com:o/r.git|a|",
		"git@h.example:o/r.git//a?submodules=0":     "git@h.example:o/r.git|a|",
		"git@h.example:/srv/r.git/a":                "git@h.example:/srv/r.git|a|",
		"ssh://git@h.example:2222/o/r/a":            "ssh://git@h.example:2222/o/r|a|",
		"file:///srv/git/r//a":                      "file:///srv/git/r|a|",
		"FILE:///srv/git/r?ref=main":                "file:///srv/git/r||main",

		"https://github.com/o/r/releases/download/v1/install.yaml": "no address",
		"https://h.example/o/r/a?token=x":                          "no address",
		"https://h.example/install":                                "no address",
		"icons/logo@2x.png":                                        "no address",
		"ext::program":                                             "no address",

		"git::ext::program":               "invalid git URL",
		"git::--option":                   "invalid git URL",
		"git::git://h.example/o/r":        "invalid git URL",
		"ssh://-option/o/r":               "invalid git URL",
		"ssh://-option@h.example/o/r":     "invalid git URL",
		"git@-option:o/r":                 "invalid git URL",
		"git@h.example:-option/r":         "invalid git URL",
		"file://relative/r":               "invalid git URL",
		"file:///r?ref=--option":          "not a valid ref",
		"file:///r?ref=main:refs/heads/x": "not a valid ref",
		"file:///r?ref=a%0Ab":             "not a valid ref",
		"file:///r?tag=v1":                "takes only ref",
		"file:///r?timeout=soon":          "timeout must be a number",
		"file:///r?submodules=maybe":      "true or false",
	} {
		a, err := parseRepoSpec(literal)
		actual := "no address"
		if err != nil {
			actual = err.Error()
		} else if a != nil {
			actual = fmt.Sprintf("%s|%s|%s", a.publicURL, a.path, a.ref)
		}
		if actual != expected && (err == nil || !strings.Contains(actual, expected)) {
			t.Errorf("%s: actual %q, expected %q", literal, actual, expected)
		}
	}
}

// Resolving a submodule's URL makes no request.
func TestSubmoduleURLRestrictions(t *testing.T) {
	for _, c := range [][3]string{
		{"https://me:secret@h.example/o/r.git", "../lib.git", "https://h.example/o/lib.git"},
		{"git@h.example:o/r.git", "../lib.git", "git@h.example:o/lib.git"},
		{"file:///srv/r", "/srv/lib", "file:///srv/lib"},
		{"https://h.example/o/r", "/srv/lib", "must not refer to the local disk"},
		{"https://h.example/o/r", "git@localhost:o/lib", "must not refer to this machine"},
		{"https://h.example/o/r", "http://h.example/o/lib", "is not https"},
		{"https://h.example/o/r", "ext::program", "invalid git URL"},
	} {
		parent, err := parseGitSource(c[0])
		if err != nil {
			t.Fatal(err)
		}
		actual, err := parent.resolveSubmoduleURL(c[1])
		if err == nil && actual.publicURL != c[2] || err != nil && !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s from %s returns %s, %v", c[1], c[0], actual.publicURL, err)
		}
	}
}
