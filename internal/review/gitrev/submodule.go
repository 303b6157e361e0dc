package gitrev

import (
	"fmt"
	"path/filepath"

	"yisp/internal/git"
	"yisp/internal/vfs"
)

// readSubmodule returns the entries of the submodule that the parent repository has at path.
func (r *Revision) readSubmodule(parent *git.Objects, commit, path string) (map[string]*git.Node, error) {
	if entries, err := r.disk.ReadDir(path); err == nil && len(entries) == 0 {
		return nil, nil // it is not checked out, so it is empty on both sides
	}
	objects, err := r.openSubmodule(parent, path)
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	r.repositories = append(r.repositories, objects)
	r.mu.Unlock()
	return objects.OpenTree(commit, path, r.readSubmodule).Children()
}

func (r *Revision) openSubmodule(parent *git.Objects, path string) (*git.Objects, error) {
	if vfs.Exists(r.disk, filepath.Join(path, ".git")) {
		return r.git.OpenObjects(path), nil
	}
	// The submodule has been removed since. Git keeps its objects, by default under the path that it had.
	gitDir, err := r.git.Run(parent.Dir(), "rev-parse", "--absolute-git-dir")
	if err != nil {
		return nil, err
	}
	name, _ := vfs.RelativeTo(parent.Dir(), path)
	moduleDir := filepath.Join(gitDir, "modules", name)
	if name == "" || !vfs.IsDir(r.disk, moduleDir) {
		return nil, fmt.Errorf("the revision has a submodule at %s, and its objects are not on this machine", path)
	}
	return r.git.OpenObjects(moduleDir, "--git-dir=.", "--work-tree=."), nil
}
