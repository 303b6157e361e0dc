package output

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"yisp/internal/atomicfile"
	"yisp/internal/diag"
	"yisp/internal/format/emit"
	"yisp/internal/format/syntax"
)

// listFileName is the file that lists what was written to an output directory. Its first line names the format,
// and each other line is one file, in fields that tabs separate.
const (
	listFileName = ".yisp-files"
	// A line of version 1 is a path.
	headerVersion1 = "yisp-files 1"
	// A line of version 2 is an output subdirectory and a path in it.
	headerVersion2 = "yisp-files 2"
	// A line of version 3 is that of version 2, the owner's base directory, and a digest.
	headerVersion3 = "yisp-files 3"
	// unknownField replaces a base directory or a digest that an older version did not record.
	unknownField = "?"
)

// fileRecord is one line of a list. Its digest and its owner's Base are empty if they are unknown.
type fileRecord struct {
	owner  Owner
	digest string
}

// fileList has the record of each written file, by the file's path in the output directory.
type fileList map[string]fileRecord

func (l fileList) names() []string { return slices.Sorted(maps.Keys(l)) }

// groupByOwner returns the owners in the order of their first files, and the files of each.
func (l fileList) groupByOwner() (owners []Owner, namesByOwner map[Owner][]string) {
	namesByOwner = map[Owner][]string{}
	for _, name := range l.names() {
		owner := l[name].owner
		if namesByOwner[owner] == nil {
			owners = append(owners, owner)
		}
		namesByOwner[owner] = append(namesByOwner[owner], name)
	}
	return owners, namesByOwner
}

// computeDigest identifies content as that of the file name. It ignores carriage returns, which a checkout may add.
func computeDigest(name string, content emit.Output) string {
	hash := sha256.New()
	hash.Write([]byte(name + "\n"))
	for _, piece := range content {
		for segment := range bytes.SplitSeq(piece, []byte{'\r'}) {
			hash.Write(segment)
		}
	}
	const digestBytes = 8
	return fmt.Sprintf("%x", hash.Sum(nil)[:digestBytes])
}

// IsListablePath reports whether a list may contain the path name. A list may come from an untrusted branch, and must
// not cause the removal of files that are hidden or outside the directory.
func IsListablePath(name string) bool {
	isHidden := strings.HasPrefix(name, ".") || strings.Contains(name, "/.")
	isPlain := fs.ValidPath(name) && filepath.IsLocal(name) && !strings.Contains(name, `\`)
	return isPlain && !isHidden && !strings.ContainsFunc(name, unicode.IsControl)
}

// readFileList returns the directory's list, or nil if it has none.
func (out outputDirectory) readFileList() (fileList, error) {
	if err := out.rejectSymlink(listFileName); err != nil {
		return nil, err
	}
	data, err := out.root.ReadFile(listFileName)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	listed, invalidLine := parseFileList(syntax.Decode(data), out.root.Name())
	if invalidLine > 0 {
		return nil, diag.Errorf(0, "%s is corrupt at line %d, or from a newer yisp", out.displayPath(listFileName),
			invalidLine).
			Hint("restore it, or write to an empty directory")
	}
	return listed, nil
}

// parseFileList reads the list of outputDir. If it is invalid, parseFileList returns the number of the first invalid
// line.
func parseFileList(text, outputDir string) (listed fileList, invalidLine int) {
	lines := strings.Split(strings.ReplaceAll(text, "\r", ""), "\n")
	header := strings.TrimSpace(lines[0])
	if !slices.Contains([]string{headerVersion1, headerVersion2, headerVersion3}, header) {
		return nil, 1
	}
	listed = fileList{}
	for index, line := range lines {
		if index == 0 || strings.TrimSpace(line) == "" {
			continue
		}
		fields := strings.Split(line, "\t")
		switch header {
		case headerVersion1:
			fields = []string{".", strings.TrimSpace(line), unknownField, unknownField}
		case headerVersion2:
			fields = append(fields, unknownField, unknownField)
		}
		const fieldCount = 4
		if len(fields) != fieldCount || !IsListablePath(fields[1]) || !IsListablePath(path.Join(fields[0], fields[1])) {
			return nil, index + 1
		}
		parsed := fileRecord{owner: Owner{Subdirectory: path.Clean(fields[0])}}
		if base := filepath.FromSlash(fields[2]); base != unknownField {
			parsed.owner.Base = Destination{Dir: outputDir}.absolutePath(base)
		}
		if digest := strings.TrimSpace(fields[3]); digest != unknownField {
			parsed.digest = digest
		}
		listed[path.Join(fields[0], fields[1])] = parsed
	}
	return listed, 0
}

// writeFileList replaces the list. Base directories are relative to the output directory, so that both can move
// together.
func (out outputDirectory) writeFileList(listed fileList) error {
	var text bytes.Buffer
	text.WriteString(headerVersion3 + "\n")
	for _, name := range listed.names() {
		owner := listed[name].owner
		base := cmp.Or(owner.Base, unknownField)
		if relative, err := filepath.Rel(out.root.Name(), owner.Base); err == nil {
			base = filepath.ToSlash(relative)
		}
		if strings.ContainsFunc(base, unicode.IsControl) {
			return fmt.Errorf("%s cannot list the directory %q, whose name has a control character", listFileName, base)
		}
		fmt.Fprintf(&text, "%s\t%s\t%s\t%s\n", owner.Subdirectory, strings.TrimPrefix(name, owner.Subdirectory+"/"),
			base, cmp.Or(listed[name].digest, unknownField))
	}
	return atomicfile.Write(filepath.Join(out.root.Name(), listFileName), text.Bytes())
}

// findProbableOutputFiles returns the files that a list would have if yisp had written them: those at the top, one
// directory down, and next to the files in beside.
func (out outputDirectory) findProbableOutputFiles(beside []string) []string {
	dirs := append([]string{"."}, out.listExistingDirs(beside)...)
	topEntries, _ := fs.ReadDir(out.root.FS(), ".") // an unreadable directory causes no warning
	for _, entry := range topEntries {
		dirs = append(dirs, entry.Name())
	}
	slices.Sort(dirs)
	var found []string
	for _, dir := range slices.Compact(dirs) {
		entries, _ := fs.ReadDir(out.root.FS(), dir)
		for _, entry := range entries {
			name := path.Join(dir, entry.Name())
			if IsListablePath(name) && hasOutputExtension(name) {
				found = append(found, name)
			}
		}
	}
	return found
}

// listParentDirs returns the distinct parent directories of names.
func listParentDirs(names []string) []string {
	dirs := map[string]bool{}
	for _, name := range names {
		dirs[path.Dir(name)] = true
	}
	return slices.Sorted(maps.Keys(dirs))
}
