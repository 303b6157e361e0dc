package vfs

import (
	"io/fs"

	"yisp/internal/parallel"
)

// WithLstatCache returns an FS that calls fsys.Lstat once per path. It is for resolving many entry points, whose paths
// share directories.
func WithLstatCache(fsys FS) FS { return &lstatCacheFS{FS: fsys} }

type lstatCacheFS struct {
	FS
	results parallel.Memo[string, lstatResult]
}

type lstatResult struct {
	info fs.FileInfo
	err  error
}

func (r *lstatCacheFS) Lstat(path string) (fs.FileInfo, error) {
	result := r.results.Get(path, func() lstatResult {
		info, err := r.FS.Lstat(path)
		return lstatResult{info: info, err: err}
	})
	return result.info, result.err
}
