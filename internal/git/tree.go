package git

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"yisp/internal/limit"
	"yisp/internal/vfs"
)

// The git modes of tree entries other than regular files.
const (
	treeMode       = "40000"
	executableMode = "100755"
	symlinkMode    = "120000"
	submoduleMode  = "160000"
)

// maxSymlinkSize bounds the length of a symlink's target.
const maxSymlinkSize = 64 << 10

// Node is a file, a symlink or a directory of a commit. It is safe for concurrent use.
type Node struct {
	Mode fs.FileMode
	// Children returns a directory's entries by name, reading them on the first call. It is nil for other nodes.
	Children func() (map[string]*Node, error)

	objects *Objects // the repository that contains it
	id      string
}

// SubmoduleReader returns the entries of the submodule that the parent repository has at path.
type SubmoduleReader func(parent *Objects, commit, path string) (map[string]*Node, error)

// NewEmptyDir returns an empty directory that is in no repository.
func NewEmptyDir() *Node { return newDirNode(func() (map[string]*Node, error) { return nil, nil }) }

func newDirNode(read func() (map[string]*Node, error)) *Node {
	return &Node{Mode: fs.ModeDir, Children: sync.OnceValues(read)}
}

// OpenTree returns a tree, or a commit's tree, as a directory mounted at path. It is read lazily.
func (o *Objects) OpenTree(id, path string, submodules SubmoduleReader) *Node {
	return newDirNode(func() (map[string]*Node, error) { return o.readTree(id, path, submodules) })
}

func (o *Objects) readTree(id, path string, submodules SubmoduleReader) (map[string]*Node, error) {
	data, err := o.read(id+"^{tree}", limit.DefaultSize)
	if err != nil {
		return nil, err
	}
	// Each entry is a mode, a space, a name, a zero byte, and an id in binary.
	idSize := hex.DecodedLen(len(id))
	children := map[string]*Node{}
	for len(data) > 0 {
		label, rest, _ := bytes.Cut(data, []byte{0})
		mode, name, _ := strings.Cut(string(label), " ")
		if len(rest) < idSize || !isSafeName(name) {
			return nil, fmt.Errorf("git's tree %s is corrupt", id)
		}
		children[name] = o.newNode(mode, hex.EncodeToString(rest[:idSize]), filepath.Join(path, name), submodules)
		data = rest[idSize:]
	}
	return children, nil
}

// isSafeName reports whether name cannot escape its directory. Git does not validate the names in a tree.
func isSafeName(name string) bool {
	return name != "." && name != ".." && name == filepath.Base(name) && filepath.IsLocal(name)
}

func (o *Objects) newNode(mode, id, path string, submodules SubmoduleReader) *Node {
	switch strings.TrimLeft(mode, "0") {
	case treeMode:
		return o.OpenTree(id, path, submodules)
	case submoduleMode:
		return newDirNode(func() (map[string]*Node, error) { return submodules(o, id, path) })
	case symlinkMode:
		return &Node{objects: o, id: id, Mode: fs.ModeSymlink}
	case executableMode:
		return &Node{objects: o, id: id, Mode: 0o755}
	}
	return &Node{objects: o, id: id, Mode: 0o644}
}

// Find returns the node at a clean path under the directory n. It follows no symlinks.
func (n *Node) Find(relative string) (*Node, error) {
	if relative == "." {
		return n, nil
	}
	for name := range strings.SplitSeq(relative, string(filepath.Separator)) {
		if !n.Mode.IsDir() {
			return nil, syscall.ENOTDIR
		}
		children, err := n.Children()
		if err != nil {
			return nil, err
		}
		n = children[name]
		if n == nil {
			return nil, syscall.ENOENT
		}
	}
	return n, nil
}

// ReadLink returns the target of a symlink.
func (n *Node) ReadLink() (string, error) {
	if n.Mode&fs.ModeSymlink == 0 {
		return "", syscall.EINVAL
	}
	target, err := n.objects.read(n.id, maxSymlinkSize)
	return string(target), err
}

// ReadDir lists a directory, sorted by name.
func (n *Node) ReadDir() ([]fs.DirEntry, error) {
	if !n.Mode.IsDir() {
		return nil, syscall.ENOTDIR
	}
	children, err := n.Children()
	entries := make([]fs.DirEntry, 0, len(children))
	for name, child := range children {
		entries = append(entries, fs.FileInfoToDirEntry(vfs.NewFileInfo(name, child.Mode)))
	}
	vfs.SortEntries(entries)
	return entries, err
}

// ReadFile returns the content of a regular file of at most maxSize bytes.
func (n *Node) ReadFile(maxSize int64) ([]byte, error) {
	if !n.Mode.IsRegular() {
		return nil, vfs.ErrNotRegular
	}
	return n.objects.read(n.id, maxSize)
}
