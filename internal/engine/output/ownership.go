package output

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"yisp/internal/diag"
	"yisp/internal/format"
	"yisp/internal/format/emit"
	"yisp/internal/vfs"
)

// Owner is the entry point that a file in an output directory was written for.
type Owner struct {
	// Subdirectory contains the entry point's files. It is "." for one that was built alone.
	Subdirectory string
	// Base, joined with Subdirectory, is the absolute path of the entry point.
	Base string
}

func (o Owner) sourcePath() string { return filepath.Join(o.Base, filepath.FromSlash(o.Subdirectory)) }

// Sources describes the entry points that a list names, by their absolute paths.
type Sources interface {
	Exists(path string) bool
	// IsDeleted reports whether the build searched for an entry point at path, and found none.
	IsDeleted(path string) bool
	// DisplayPath returns a path as messages show it.
	DisplayPath(path string) string
}

// ownershipResolver decides which of an output directory's listed files an update may replace or remove.
type ownershipResolver struct {
	Update
	workingDir     string
	bySource       map[string]Owner
	bySubdirectory map[string]Owner
}

// splitByOwner returns the records of before that belong to other builds, and those that belong to u.
func (d Destination) splitByOwner(out outputDirectory, u Update, before fileList) (kept, owned fileList, err error) {
	o := ownershipResolver{
		Update: u, workingDir: d.Dir, bySource: map[string]Owner{}, bySubdirectory: map[string]Owner{},
	}
	for _, owner := range u.Owners {
		o.bySource[owner.sourcePath()] = owner
		o.bySubdirectory[owner.Subdirectory] = owner
	}
	owners, namesByOwner := before.groupByOwner()
	movedBases := o.findMovedBases(out, owners, namesByOwner)
	exists := func(name string) bool { return vfs.Exists(vfs.Disk{}, filepath.Join(out.root.Name(), name)) }

	kept, owned = fileList{}, fileList{}
	for _, owner := range owners {
		names := namesByOwner[owner]
		owner.Base = cmp.Or(movedBases[owner.Base], owner.Base)
		isOwned, conflict := o.owns(owner, names)
		switch {
		case conflict == nil:
		case !slices.ContainsFunc(names, exists):
			isOwned = true // The user has deleted the files, so only their records remain.
		case !conflict.Warning:
			return nil, nil, conflict
		default:
			if err := d.Warn(conflict); err != nil {
				return nil, nil, err
			}
		}
		records := kept
		if isOwned {
			records = owned
		}
		for _, name := range names {
			records[name] = fileRecord{owner: owner, digest: before[name].digest}
		}
	}
	return kept, owned, nil
}

// findMovedBases returns the current base directory for each listed one that is unknown or no longer exists, as in
// a list from an older version or from another checkout. Projects often have entries of the same name, so
// the evidence is a file that already has the content which the update writes.
func (o ownershipResolver) findMovedBases(
	out outputDirectory, owners []Owner, namesByOwner map[Owner][]string,
) map[string]string {
	isUnchanged := func(name string) bool {
		content, err := out.root.ReadFile(name)
		oldDigest := computeDigest(name, emit.Output{content})
		return err == nil && o.writesFile(name) && oldDigest == computeDigest(name, o.Files[name].Content)
	}
	movedBases := map[string]string{}
	for _, listed := range owners {
		current, isWritten := o.bySubdirectory[listed.Subdirectory]
		isLost := isWritten && movedBases[listed.Base] == "" && (listed.Base == "" || !o.Sources.Exists(listed.Base))
		if isLost && slices.ContainsFunc(namesByOwner[listed], isUnchanged) {
			movedBases[listed.Base] = current.Base
		}
	}
	return movedBases
}

// owns reports whether the update replaces names, which are the files of listed.
// A conflict between the two is an error or a warning.
func (o ownershipResolver) owns(listed Owner, names []string) (isOwned bool, conflict *diag.Error) {
	const suggestion = "write to another directory, or delete that output first"
	source := o.Sources.DisplayPath(listed.sourcePath())
	directory := filepath.Join(o.Dir, listed.Subdirectory)
	current, isBuilt := o.bySource[listed.sourcePath()]
	_, isWritten := o.bySubdirectory[listed.Subdirectory]
	hasSource := listed.Base != "" && o.Sources.Exists(listed.sourcePath())
	switch {
	case o.IsExclusive && listed.Subdirectory != ".":
		return false, diag.Errorf(0, "%s contains the output of multiple entries, which this one would replace", o.Dir).
			Hint("pass --each to write it alongside them, or write to another directory")
	case isWritten && !hasSource && slices.ContainsFunc(names, o.writesFile):
		return true, nil // The entry point has moved, or the list does not name it.
	case listed.Base == "":
		isDeleted := o.Sources.IsDeleted(filepath.Join(o.workingDir, listed.Subdirectory))
		if isWritten || isDeleted || listed.Subdirectory == "." {
			conflict = diag.Errorf(0, "the old files in %s are kept, because %s does not name their entry",
				directory, listFileName).Hint("if they are stale, delete them")
			conflict.Warning = true
		}
		return false, conflict
	case isBuilt && (listed.Subdirectory == current.Subdirectory || listed.Subdirectory == "."):
		return true, nil
	case isBuilt:
		return false, diag.Errorf(0, "%s contains the output of the entry %s, built in another working directory",
			directory, source).Hint("build in %s, %s", o.Sources.DisplayPath(listed.Base), suggestion)
	case isWritten:
		return false, diag.Errorf(0, "%s contains the output of another entry, %s", directory, source).Hint(suggestion)
	}
	return o.Sources.IsDeleted(listed.sourcePath()), nil
}

// selectRemovableFiles returns the stale files that yisp provably wrote. The list alone is no proof, as anyone can edit
// it.
func (d Destination) selectRemovableFiles(
	out outputDirectory, u Update, owned fileList, stale []string,
) ([]string, error) {
	var removable, modified, unproven []string
	isAmongSources := out.containsSources(u)
	for _, name := range stale {
		content, err := out.root.ReadFile(name)
		listed := owned[name]
		hasOutputName := name == path.Join(listed.owner.Subdirectory, u.FileName)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			removable = append(removable, name)
		case err != nil:
			return nil, err
		case listed.digest == "" && !isAmongSources && (hasOutputName || isNamedAfterObject(name, content)):
			removable = append(removable, name)
		case listed.digest == "":
			unproven = append(unproven, out.displayPath(name))
		case listed.digest == computeDigest(name, emit.Output{content}) && (hasOutputName || hasOutputExtension(name)):
			removable = append(removable, name)
		default:
			modified = append(modified, out.displayPath(name))
		}
	}
	if len(modified) > 0 {
		const message = "cannot remove stale files that differ from what yisp wrote: %s"
		return nil, diag.Errorf(0, message, diag.FormatNames(modified)).
			Hint("delete them, or keep them by deleting their lines from %s", out.displayPath(listFileName))
	}
	if len(unproven) > 0 {
		const message = "%s lists files that are kept, because nothing shows that yisp wrote them: %s"
		return removable, d.Warn(diag.Errorf(0, message, out.displayPath(listFileName), diag.FormatNames(unproven)).
			Hint("if they are stale, delete them"))
	}
	return removable, nil
}

// containsSources reports whether one of the update's entry points is in the output directory. Users' own manifests may
// be there too, so a record with no digest is no evidence.
func (out outputDirectory) containsSources(u Update) bool {
	return slices.ContainsFunc(u.Owners, func(owner Owner) bool {
		_, inside := vfs.RelativeTo(out.root.Name(), owner.sourcePath())
		return inside
	})
}

func hasOutputExtension(name string) bool {
	return format.HasExtension(name, ".yaml", ".yml", ".kyaml", ".json")
}

// isNamedAfterObject reports whether content is the Kubernetes object that yisp would write to the file name.
// That is the only evidence for a file in a list of version 1 or 2, which have no digests.
func isNamedAfterObject(name string, content []byte) bool {
	var object struct {
		Kind     string
		Metadata struct {
			Name, Namespace string
			GenerateName    string `yaml:"generateName"`
		}
	}
	if yaml.Unmarshal(content, &object) != nil || !hasOutputExtension(name) {
		return false
	}
	objectName := cmp.Or(object.Metadata.Name, strings.TrimSuffix(object.Metadata.GenerateName, "-"))
	expected := FileName(object.Metadata.Namespace, object.Kind+"-"+objectName, path.Ext(name))
	return strings.HasSuffix("/"+name, "/"+expected)
}
