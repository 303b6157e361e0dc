package output

import (
	"cmp"
	"io/fs"
	"os"
	"sync"

	"yisp/internal/diag"
	"yisp/loader"
)

// inputGuard prevents a build from overwriting or removing a file that it read, by any of that file's names.
type inputGuard struct {
	destination Destination
	// bySize indexes the inputs on first use, which narrows the search for a file among them.
	bySize func() map[int64][]fs.FileInfo
}

func (d Destination) newGuard() *inputGuard {
	return &inputGuard{destination: d, bySize: sync.OnceValue(d.groupInputsBySize)}
}

func (d Destination) groupInputsBySize() map[int64][]fs.FileInfo {
	bySize := map[int64][]fs.FileInfo{}
	for path, kind := range d.Inputs {
		if kind != loader.InputFile {
			continue
		}
		if info, err := os.Stat(path); err == nil {
			bySize[info.Size()] = append(bySize[info.Size()], info)
		}
	}
	return bySize
}

// checkFile rejects a path that resolves to an input, or that a symlink in the project redirects.
func (g *inputGuard) checkFile(path string) error {
	return cmp.Or(g.rejectInput(path), g.destination.CheckFilePath(path))
}

func (g *inputGuard) rejectInput(path string) error {
	info, err := os.Stat(g.destination.absolutePath(path))
	if err != nil || !info.Mode().IsRegular() {
		return nil //nolint:nilerr // there is nothing to lose
	}
	for _, input := range g.bySize()[info.Size()] {
		if os.SameFile(info, input) {
			return diag.Errorf(0, "%s is an input of this build, and will not be overwritten", path).
				Hint("write the output where no include or glob finds it")
		}
	}
	return nil
}
