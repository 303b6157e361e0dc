package diff

import (
	"bytes"

	"yisp/internal/diag"
)

// File is one version of a file that the backend reads directly.
type File struct {
	Name    string
	Content []byte
}

// NewFileChange returns the change between two versions of a file. Its cause is the first edited line. It has no
// content, because the sensitive parts of that are unknown.
func NewFileChange(kind Kind, oldFile, newFile File) *Change {
	c := &Change{Resource: newFile.Name, Kind: kind, IsFile: true}
	if kind == Removed {
		c.Resource = oldFile.Name
	}
	c.Cause = diag.Position{File: c.Resource}
	if kind == Changed {
		common := 0
		for common < min(len(oldFile.Content), len(newFile.Content)) &&
			oldFile.Content[common] == newFile.Content[common] {
			common++
		}
		c.Cause.Line = 1 + bytes.Count(newFile.Content[:common], []byte("\n"))
		c.Cause.Column = 1
	}
	return c
}

// describeFile returns the text that a report shows instead of a file's content.
func describeFile(kind Kind) string {
	return map[Kind]string{
		Added:   "Terraform reads this file, which is new",
		Removed: "Terraform read this file, which was deleted",
		Changed: "Terraform reads this file, which has changed",
	}[kind]
}
