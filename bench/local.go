package main

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"yisp/internal/domain/kube/kustomize"
)

var (
	// pluginFields list files, directories or inline text that configure plugins, which have their own paths.
	pluginFields = strings.Fields("generators transformers validators")
	pathFields   = append(strings.Fields(
		"resources bases components crds configurations patchesstrategicmerge path paths files envs env"),
		pluginFields...)
	remoteURLPattern = regexp.MustCompile(
		`://|^git::|^[\w-]+@|^(github\.com|gitlab\.com|bitbucket\.org)[/:]|\?(ref|version)=`)
)

// findLocalKustomizations returns the relative directories of the kustomizations under repoDir that reference no remote
// URL and no chart, even transitively. It parses them, because a build would download what they reference.
func findLocalKustomizations(repoDir string) ([]string, error) {
	var found []string
	cache := localityCache{}
	err := filepath.WalkDir(repoDir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if findKustomizationFile(path) == "" || !cache.isLocal(referencedPath{path: path}) {
			return nil
		}
		relative, err := filepath.Rel(repoDir, path)
		found = append(found, relative)
		return err
	})
	return found, err
}

// findKustomizationFile returns the path of the kustomization file in dir, or "".
func findKustomizationFile(dir string) string {
	for _, name := range kustomize.RecognizedFileNames() {
		path := filepath.Join(dir, name)
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}

// A referencedPath is a file or a directory that a kustomization references.
type referencedPath struct {
	path           string
	isPluginConfig bool   // its objects configure plugins
	baseDir        string // the base directory of the plugins' paths
}

// localityCache memoizes whether a source and all its transitive references are local.
type localityCache map[referencedPath]bool

func (l localityCache) isLocal(s referencedPath) bool {
	if local, seen := l[s]; seen {
		return local
	}
	l[s] = false // This ends a cycle, which Kustomize would reject.
	l[s] = l.computeIsLocal(s)
	return l[s]
}

func (l localityCache) computeIsLocal(s referencedPath) bool {
	file, dir := findKustomizationFile(s.path), s.path
	if file == "" {
		if !s.isPluginConfig {
			return true
		}
		file, dir = s.path, s.baseDir
	}
	text, err := os.ReadFile(file)
	return err == nil && l.isLocalText(text, dir, s)
}

// isLocalText checks YAML that is part of parent, and whose paths are relative to dir.
func (l localityCache) isLocalText(text []byte, dir string, parent referencedPath) bool {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var document any
		if err := decoder.Decode(&document); err != nil {
			return errors.Is(err, io.EOF)
		}
		if !l.isLocalField("", document, dir, parent) {
			return false
		}
	}
}

func (l localityCache) isLocalField(field string, content any, dir string, parent referencedPath) bool {
	if strings.HasPrefix(field, "helmchart") {
		return false
	}
	switch content := content.(type) {
	case map[string]any:
		for key, child := range content {
			// Kustomize reads field names in any case.
			if !l.isLocalField(strings.ToLower(key), child, dir, parent) {
				return false
			}
		}
	case []any:
		return !slices.ContainsFunc(content, func(item any) bool { return !l.isLocalField(field, item, dir, parent) })
	case string:
		return !slices.Contains(pathFields, field) || l.isLocalPath(field, content, dir, parent)
	}
	return true
}

func (l localityCache) isLocalPath(field, path, dir string, parent referencedPath) bool {
	next := referencedPath{path: filepath.Join(dir, path)}
	switch {
	case slices.Contains(pluginFields, field):
		next.isPluginConfig, next.baseDir = true, dir
	case field == "resources" || field == "bases" || field == "components":
		next.isPluginConfig, next.baseDir = parent.isPluginConfig, parent.baseDir
	}
	if strings.Contains(path, "\n") {
		return !next.isPluginConfig || l.isLocalText([]byte(path), dir, next)
	}
	return !remoteURLPattern.MatchString(path) && l.isLocal(next)
}
