package engine

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"yisp/internal/engine/output"
	"yisp/internal/review/gitrev"
	"yisp/internal/vfs"
)

// entryPath returns the path that identifies the entry point of a. An index file or a kustomization is identified by
// its directory, and a stream by the working directory.
func (a pathArgument) entryPath() string {
	if a.isStream || isMainFile(filepath.Base(a.path)) {
		return a.dir
	}
	return a.path
}

// listOwners returns the owners of the output of a run that was built alone: one for each of its paths.
func (r *run) listOwners() []output.Owner {
	var owners []output.Owner
	for _, path := range r.entryPaths {
		owners = append(owners, output.Owner{Subdirectory: ".", Base: path})
	}
	if len(owners) == 0 {
		return []output.Owner{{Subdirectory: ".", Base: r.workspace.dir}}
	}
	return owners
}

// getOwner returns the owner of a job's output. Its subdirectory is the job's path from the working directory,
// without any leading "../".
func (j *job) getOwner() output.Owner {
	name := strings.TrimPrefix(j.id, filepath.VolumeName(j.id))
	subdirectory := strings.TrimPrefix(path.Join("/", name), "/")
	base := filepath.Clean(strings.TrimSuffix(j.entryPoint.Paths[0], filepath.FromSlash(subdirectory)))
	return output.Owner{Subdirectory: cmp.Or(subdirectory, "."), Base: base}
}

// These methods implement output.Sources.

func (d *entryPointDiscovery) Exists(path string) bool {
	return vfs.Exists(d.workspace.view.files, path)
}
func (d *entryPointDiscovery) DisplayPath(path string) string { return d.workspace.relativePath(path) }

func (d *entryPointDiscovery) IsDeleted(path string) bool {
	return d.isDeleted(path) && !gitrev.IsOutsideSparseCheckout(d.ctx, path)
}
