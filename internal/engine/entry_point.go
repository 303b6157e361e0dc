package engine

import "yisp/internal/domain"

// EntryPoint is one thing to build, such as an environment.
type EntryPoint struct {
	// Paths are the source files and directories, as the command line has them. Several are one stream of documents.
	// An entry point of a batch has exactly one, which is absolute.
	Paths []string
	// Name distinguishes the entry points that have the same path. It may be empty.
	Name string
	// Values are the entry point's own inputs. Those of the command line override them.
	Values []Setting
	// Parent is the entry point whose documents expand to this one, or nil.
	Parent *EntryPoint
	// IsFragment is set if other configuration may complete the documents, as when another entry point includes them.
	IsFragment bool
}

// newEntryPoint returns the complete entry point that consists of paths, by default the working directory.
func newEntryPoint(paths ...string) *EntryPoint {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	return &EntryPoint{Paths: paths}
}

func (e *EntryPoint) newChild(child domain.ChildEntryPoint) *EntryPoint {
	entryPoint := &EntryPoint{Paths: []string{child.Path}, Name: child.Name, Parent: e}
	for _, file := range child.ValuesFiles {
		entryPoint.Values = append(entryPoint.Values, ValuesFile(file))
	}
	return entryPoint
}

// getDepth returns the number of e's ancestors.
func (e *EntryPoint) getDepth() (depth int) {
	for ; e.Parent != nil; e = e.Parent {
		depth++
	}
	return depth
}

// getEntryID returns PATH, or PATH@NAME, for an entry point of a batch.
func (w *Workspace) getEntryID(e *EntryPoint) string {
	if e.Name == "" {
		return w.relativePath(e.Paths[0])
	}
	return w.relativePath(e.Paths[0]) + "@" + e.Name
}
