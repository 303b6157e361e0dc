package gitrev

import (
	"bytes"
	"crypto/sha256"
	"fmt"

	"yisp/internal/git"
	"yisp/internal/vfs"
)

// readContent returns the file at a path of the revision, as a checkout would write it. A file that git considers
// unchanged is read from the work tree, so no conversion makes it differ and a partial clone need not fetch it.
func (r *Revision) readContent(path string, file *git.Node, maxSize int64) ([]byte, error) {
	if !file.Mode.IsRegular() {
		return nil, vfs.ErrNotRegular
	}
	current, currentID := r.readWorkTreeFile(path, file, maxSize)
	if currentID == file.ID() {
		return current, nil
	}
	r.fetchChangedBlobs()
	converted, err := file.ReadWithCheckoutFilters(path, maxSize)
	if err != nil {
		return nil, r.recordFailure(err)
	}
	switch {
	case current == nil:
		return converted, nil
	case isLFSPointerTo(converted, current):
		return current, nil // Without the Git LFS program, git cannot detect that the file is unchanged.
	}
	return matchLineEndings(file, converted, current, currentID), nil
}

func isLFSPointerTo(pointer, content []byte) bool {
	return git.IsLFSPointer(pointer) &&
		bytes.Contains(pointer, fmt.Appendf(nil, "\noid sha256:%x", sha256.Sum256(content)))
}

// matchLineEndings returns converted, the checkout of file, with the line endings of current, the work tree's version.
// It does so only where git stores both kinds as LF, so that they are no change.
func matchLineEndings(file *git.Node, converted, current []byte, currentID string) []byte {
	crlf, lf := []byte("\r\n"), []byte("\n")
	normalized := bytes.ReplaceAll(converted, crlf, lf)
	switch {
	case file.HashContent(normalized) != file.ID():
		return converted // The blob has CRLF, or a filter has changed more than line endings.
	case !bytes.Contains(current, crlf):
		return normalized
	case file.HashContent(bytes.ReplaceAll(current, crlf, lf)) == currentID:
		return bytes.ReplaceAll(normalized, lf, crlf)
	}
	return converted
}

// readWorkTreeFile returns the work tree's version of file, and its object ID. Both are empty if there is none.
func (r *Revision) readWorkTreeFile(path string, file *git.Node, maxSize int64) (content []byte, id string) {
	content, err := r.disk.ReadFile(path, maxSize)
	if err != nil {
		return nil, ""
	}
	if id = file.HashContent(content); id != file.ID() {
		id, err = file.HashFile(path)
		_ = r.recordFailure(err) // Err reports it.
	}
	return content, id
}

// fetchBlobs makes a partial clone fetch the blobs of all changed files in one request. Git does that before it
// counts changed lines, whereas reading the blobs would fetch them one by one.
func (r *Revision) fetchBlobs() {
	const partialCloneKeys = `^(remote\..*\.promisor|extensions\.partialclone)$`
	if _, err := r.git.Run(r.topLevel, "config", "--get-regexp", partialCloneKeys); err == nil {
		// If this fails, so does the read that needs a blob.
		_, _ = r.git.Run(r.topLevel, "diff-index", "--shortstat", "--no-ext-diff", "--no-textconv", r.treeID, "--")
	}
}
