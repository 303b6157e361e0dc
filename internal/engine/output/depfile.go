package output

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"yisp/internal/vfs"
	"yisp/loader"
)

// alwaysRebuildTarget is a prerequisite that never exists. It replaces a file name that Make cannot express, so that
// the target is rebuilt every time and is never stale.
const alwaysRebuildTarget = ".yisp-always-rebuild"

// formatMakeRule returns a rule for target, and an empty one for each prerequisite so that deleting a file does not
// break Make.
func (d Destination) formatMakeRule(target, depfile string) (string, error) {
	if !isValidMakeName(filepath.ToSlash(target)) && !isValidMakeName("./"+target) {
		return "", fmt.Errorf("a Make rule cannot name the file %q", target)
	}
	escaper := strings.NewReplacer(
		" ", `\ `, "#", `\#`, "$", "$$", ":", `\:`, "=", "$(strip =)", "*", `\*`, "?", `\?`, "[", `\[`,
	)
	formatTarget := func(name string) string {
		// % is a pattern only in a target.
		return strings.ReplaceAll(escaper.Replace(name), "%", `\%`) + ":"
	}
	prerequisites := d.listPrerequisites(target, depfile)
	var rule strings.Builder
	rule.WriteString(formatTarget(target))
	for _, name := range prerequisites {
		rule.WriteString(" \\\n  " + escaper.Replace(name))
	}
	rule.WriteString("\n")
	for _, name := range prerequisites {
		rule.WriteString("\n" + formatTarget(name) + "\n")
	}
	return rule.String(), nil
}

// listPrerequisites names the inputs and the dependencies for Make, sorted. It omits the outputs.
func (d Destination) listPrerequisites(outputs ...string) []string {
	paths := map[string]loader.InputKind{}
	maps.Copy(paths, d.Dependencies)
	for _, output := range outputs {
		delete(paths, vfs.RealPath(vfs.Disk{}, d.absolutePath(output)))
	}
	maps.Copy(paths, d.Inputs)
	var names []string
	for path, kind := range paths {
		if kind == loader.InputMissing {
			// Creating the path would change its nearest existing ancestor.
			path = vfs.FindNearestDir(vfs.Disk{}, filepath.Dir(path))
		}
		if relative, err := filepath.Rel(d.Dir, path); err == nil {
			path = relative
		}
		name := filepath.ToSlash(path)
		if !isValidMakeName(name) {
			name = alwaysRebuildTarget
		}
		names = append(names, name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// isValidMakeName reports whether name can be escaped so that Make does not parse it as syntax.
func isValidMakeName(name string) bool {
	if name == "" {
		return false
	}
	specialTarget := len(name) > 1 && name[0] == '.' && name[1] != '.' && !strings.Contains(name, "/")
	directive := slices.Contains([]string{"define", "export", "unexport", "override", "private", "undefine"}, name)
	homeOrLibrary := strings.HasPrefix(name, "~") || strings.HasPrefix(name, "-l")
	// These would end an archive member or a group of targets, or be trimmed.
	hasReservedSuffix := strings.ContainsAny(name[len(name)-1:], ")& ")
	hasUnescapableChar := strings.ContainsAny(name, `;|\`) || strings.ContainsFunc(name, func(r rune) bool {
		return r < ' '
	})
	return !specialTarget && !directive && !homeOrLibrary && !hasReservedSuffix && !hasUnescapableChar
}
