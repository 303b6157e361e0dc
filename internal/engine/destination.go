package engine

import (
	"path/filepath"

	"yisp/internal/diag"
	"yisp/internal/domain"
	"yisp/internal/vfs"
	"yisp/loader"
)

// getDestination returns the destination of output that is written to outputFile, which may be empty or a device.
// The directory of the run's first path is then the default, so that all relative paths start from one directory.
func (r *run) getDestination(outputFile string) domain.Destination {
	w := r.workspace
	dir := filepath.Dir(w.absolutePath(outputFile))
	sourceDir := r.projectStates[0].dir
	if outputFile == "" || dir == "/dev" || dir == "/dev/fd" {
		return domain.Destination{Dir: sourceDir, SourceDir: sourceDir}
	}
	dir = vfs.RealPath(w.view.files, dir)
	return domain.Destination{Dir: dir, FileName: filepath.Base(outputFile), SourceDir: sourceDir}
}

// checkRelativePathsValidAt returns an error if the run's documents have a relative path that would be wrong in
// outputFile.
func (r *run) checkRelativePathsValidAt(outputFile string) error {
	if r.locationDependentPathPos == 0 {
		return nil
	}
	builtFor, to := r.getDestination(r.options.Out), r.getDestination(outputFile)
	if to.FileName == "" || to.Dir == builtFor.Dir {
		return nil
	}
	const message = "this path was built for output in the directory %s, and would be wrong in %s"
	return diag.Errorf(r.locationDependentPathPos, message, r.workspace.relativePath(builtFor.Dir), outputFile).
		Hint("set Options.Out to the file before building")
}

// backendHost lets a backend read the files beside a run's output.
type backendHost struct{ *run }

func (h backendHost) FileSystem() (vfs.FS, int64) {
	return h.workspace.view.files, h.workspace.config.MaxSize
}

func (h backendHost) RelativePath(path string) string         { return h.workspace.relativePath(path) }
func (h backendHost) ListInputs() map[string]loader.InputKind { return h.listInputs() }
func (h backendHost) Watch(paths map[string]loader.InputKind) { h.validationInputs.Store(&paths) }
