package git

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"

	"yisp/internal/vfs"
)

// This file relates blobs to the files of a work tree, which differ by line endings and by clean and smudge filters.

// ID returns the name of the node's object.
func (n *Node) ID() string { return n.id }

// HashContent returns the ID of a blob with the given content, in the node's repository.
func (n *Node) HashContent(content []byte) string {
	hash := sha256.New()
	if len(n.id) == 2*sha1.Size {
		hash = sha1.New()
	}
	fmt.Fprintf(hash, "blob %d\x00", len(content))
	hash.Write(content)
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// HashFile returns the ID of the blob that git would store for the file at an absolute path.
// It returns "" for a path outside the work tree of the node's repository.
func (n *Node) HashFile(path string) (id string, err error) {
	relative, isInWorkTree := vfs.RelativeTo(n.objects.dir, path)
	if !isInWorkTree {
		return "", nil
	}
	escaper := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)
	quoted := `"` + escaper.Replace(filepath.ToSlash(relative)) + `"`
	err = n.objects.hashProcess.request(quoted, func(r *bufio.Reader) (err error) {
		id, err = r.ReadString('\n')
		return err
	})
	return strings.TrimSpace(id), err
}

// ReadWithCheckoutFilters returns what a checkout would write for the node at an absolute path in the work tree.
func (n *Node) ReadWithCheckoutFilters(path string, maxSize int64) ([]byte, error) {
	relative, isInWorkTree := vfs.RelativeTo(n.objects.dir, path)
	if !isInWorkTree || strings.Contains(relative, "\n") {
		return n.ReadFile(maxSize)
	}
	// The size in git's header is that of the blob, not of the converted content. So a request for
	// an object that cannot exist follows, and the response to that marks the end.
	sentinel := rand.Text() + "^{blob}"
	end := []byte(sentinel + " missing\n")
	request := fmt.Sprintf("%s %s\n%s sentinel", n.id, filepath.ToSlash(relative), sentinel)
	var header string
	var content []byte
	err := n.objects.checkoutProcess.request(request, func(r *bufio.Reader) (err error) {
		header, err = r.ReadString('\n')
		for err == nil {
			var line []byte
			if line, err = r.ReadBytes('\n'); bytes.Equal(line, end) {
				break
			}
			if int64(len(content)) <= maxSize+1 {
				content = append(content, line...)
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if _, found := parseObjectSize(header); !found {
		return nil, n.objects.newMissingError(n.id)
	}
	content = bytes.TrimSuffix(content, []byte("\n"))
	if int64(len(content)) > maxSize {
		return nil, vfs.ErrTooLarge
	}
	return content, nil
}
