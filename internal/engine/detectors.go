package engine

import (
	"slices"
	"sync"

	"yisp/eval"
	"yisp/internal/domain"
	"yisp/loader"
	"yisp/value"
)

// listDetectors returns the detectors of source directories, in order of precedence: first that of index files.
var listDetectors = sync.OnceValue(func() []domain.EntryPointDetector {
	detectors := []domain.EntryPointDetector{{
		FilePatterns: loader.IndexNames(),
		IsEntryPoint: func(t *eval.Thread, file string) bool { return !t.HasOnlyDefinitions(file) },
	}}
	for d := range domain.Implementations[domain.SourceProvider](backends{}.listDomains()) {
		detectors = append(detectors, d.Detector())
	}
	return detectors
})

// listSourcePatterns returns the patterns of the files that make a directory a source without an index file.
func listSourcePatterns() (patterns loader.FilePatterns) {
	for _, detector := range listDetectors()[1:] {
		patterns = append(patterns, detector.FilePatterns...)
	}
	return patterns
}

// findMainFile returns the one of fileNames that makes their directory discoverable, and its detector.
// The name is empty if there is none.
func findMainFile(fileNames ...string) (string, domain.EntryPointDetector) {
	for _, detector := range listDetectors() {
		for _, name := range detector.FilePatterns {
			if detector.IsEntryPoint != nil && slices.Contains(fileNames, name) {
				return name, detector
			}
		}
	}
	return "", domain.EntryPointDetector{}
}

// isMainFile reports whether fileName is that of an index file or a kustomization, for example.
func isMainFile(fileName string) bool {
	name, _ := findMainFile(fileName)
	return name != ""
}

// findDocumentKey returns the first key of m that belongs at the top level of some backend's documents, or None.
func findDocumentKey(m value.Value) value.Value {
	domains := backends{}.listDomains()
	for _, e := range m.Entries() {
		for d := range domain.Implementations[domain.SourceProvider](domains) {
			if d.IsRootField(m, e) {
				return e.Key
			}
		}
	}
	return value.Value{}
}
