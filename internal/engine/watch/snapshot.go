package watch

import (
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"yisp/loader"
)

// snapshot is the state of each input, by path.
type snapshot map[string]pathState

// pathState is enough to detect a change of a path. Both fields are nil if it does not exist.
type pathState struct {
	file  fs.FileInfo // nil for a directory
	names []string    // a directory's entries; its modification time would also change with each temporary file
}

func takeSnapshot(inputs map[string]loader.InputKind) snapshot {
	states := make(snapshot, len(inputs))
	for path := range inputs {
		states[path] = readPathState(path)
	}
	return states
}

func readPathState(path string) pathState {
	info, err := os.Stat(path)
	if err != nil {
		return pathState{}
	}
	if !info.IsDir() {
		return pathState{file: info}
	}
	entries, _ := os.ReadDir(path) // the build reports what cannot be read
	names := []string{"."}         // distinguishes an empty directory from a missing one
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".yisp-") { // those are the build's own
			names = append(names, entry.Name())
		}
	}
	return pathState{names: names}
}

func (s snapshot) equal(other snapshot) bool { return maps.EqualFunc(s, other, pathState.equal) }

func (s pathState) equal(other pathState) bool {
	a, b := s.file, other.file
	if a == nil || b == nil {
		return a == nil && b == nil && slices.Equal(s.names, other.names)
	}
	// A file that is replaced by a rename or a symlink may have the same modification time and size.
	return os.SameFile(a, b) && a.ModTime().Equal(b.ModTime()) && a.Size() == b.Size() && a.Mode() == b.Mode()
}
