package engine

import (
	"context"
	goflag "flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"yisp/internal/review/diff"
)

var causeSeeds = goflag.Int("cause-seeds", 100, "how many projects each test of causes generates")

// newVersionsFS returns two versions of a project, under old and new. They also differ in an unused definition, so that
// no cause is correct only because it is the sole edit.
func newVersionsFS(oldProject, newProject generatedProject) fstest.MapFS {
	fsys := fstest.MapFS{}
	for dir, p := range map[string]generatedProject{"old": oldProject, "new": newProject} {
		for name, text := range p.renderFiles() {
			switch name {
			case "lib.yaml":
				text += "---\n!let {unused: " + dir + "}\n"
			case "kustomization.yaml":
				text += "metadata: {name: " + dir + "}\n"
			}
			fsys[dir+"/"+name] = &fstest.MapFile{Data: []byte(text)}
		}
	}
	return fsys
}

func diffProjects(t *testing.T, oldProject, newProject generatedProject) []diff.Change {
	t.Helper()
	w := Open(context.Background(), Config{FS: newVersionsFS(oldProject, newProject)})
	defer w.Close()
	d, err := w.Diff(context.Background(), RunOptions{SkipValidation: true}, "old", "new")
	if err != nil {
		t.Fatalf("%v\nthe project is in %s", err, saveProject(t, oldProject, newProject))
	}
	return d.Changes
}

// saveProject writes both versions of a failing project to a directory that outlives the test.
func saveProject(t *testing.T, oldProject, newProject generatedProject) string {
	t.Helper()
	dir := filepath.Join(os.TempDir(), "yisp-causes", t.Name())
	if err := os.RemoveAll(dir); err != nil {
		t.Fatal(err)
	}
	if err := os.CopyFS(dir, newVersionsFS(oldProject, newProject)); err != nil {
		t.Fatal(err)
	}
	return dir
}

// isAttributedTo reports whether the cause of c is line i, in either version.
func isAttributedTo(c diff.Change, oldProject, newProject generatedProject, i int) bool {
	cause := fmt.Sprint(c.Cause.File, ":", c.Cause.Line)
	// It is ambiguous which of several equal adjacent lines was added.
	for j := max(0, i-1); j <= min(i+1, len(oldProject)-1); j++ {
		isLikeEdit := j == i || oldProject[j].String() == oldProject[i].String() ||
			newProject[j].String() == newProject[i].String()
		if isLikeEdit && (cause == "old/"+oldProject.getPosition(j) || cause == "new/"+newProject.getPosition(j)) {
			return true
		}
	}
	return false
}

func failWrongCause(t *testing.T, c diff.Change, oldProject, newProject generatedProject, i int) {
	t.Helper()
	t.Fatalf("%s %s was %s, and names %s\nthe edit is at %s%s\n- %s\n+ %s\nthe project is in %s",
		c.Resource, c.Path, c.Kind, c.Cause, newProject.getPosition(i), " or old "+
			oldProject.getPosition(i), oldProject[i], newProject[i], saveProject(t, oldProject, newProject))
}

func forEachProject(t *testing.T, check func(t *testing.T, r *rand.Rand, p generatedProject) (checked int)) {
	t.Helper()
	checked, ran := 0, 0
	for seed := range *causeSeeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(uint64(seed), 0))
			files := programFiles
			if seed%3 == 0 {
				files = kustomizationFiles
			}
			checked += check(t, r, generateProject(r, files))
			ran++
		})
	}
	t.Logf("%d changes were checked", checked)
	if checked < ran/2 {
		t.Errorf("only %d changes were checked in %d projects", checked, ran)
	}
}

func TestEveryChangeNamesTheEditedLine(t *testing.T) {
	forEachProject(t, func(t *testing.T, r *rand.Rand, oldProject generatedProject) int {
		i, line := oldProject.chooseEdit(r)
		newProject := oldProject.withLine(i, line)
		changes := diffProjects(t, oldProject, newProject)
		for _, c := range changes {
			if !isAttributedTo(c, oldProject, newProject, i) {
				failWrongCause(t, c, oldProject, newProject, i)
			}
		}
		return len(changes)
	})
}

// isOverlapping reports whether two changes are to the same field of the same kind of object, or to one inside the
// other.
func isOverlapping(a, b diff.Change) bool {
	kindA, _, _ := strings.Cut(a.Resource, "/")
	kindB, _, _ := strings.Cut(b.Resource, "/")
	// An edit of a list moves the items after it.
	pathA, pathB := strings.TrimRight(a.Pointer, "0123456789"), strings.TrimRight(b.Pointer, "0123456789")
	return kindA == kindB && (strings.HasPrefix(pathA, pathB) || strings.HasPrefix(pathB, pathA))
}

// The oracle is counterfactual: an edit can cause a change only if applying it alone, or reverting it alone,
// changes that field.
func TestOfSeveralEditsAChangeNamesItsOwnOrNone(t *testing.T) {
	var knownCount, unknownCount int
	forEachProject(t, func(t *testing.T, r *rand.Rand, oldProject generatedProject) int {
		newProject := oldProject
		var edited []int
		for editCount := 2 + r.IntN(3); len(edited) < editCount; {
			if i, line := oldProject.chooseEdit(r); !slices.Contains(edited, i) {
				newProject = newProject.withLine(i, line)
				edited = append(edited, i)
			}
		}
		effects := map[int][]diff.Change{}
		for _, i := range edited {
			applied := diffProjects(t, oldProject, oldProject.withLine(i, newProject[i]))
			reverted := diffProjects(t, newProject.withLine(i, oldProject[i]), newProject)
			effects[i] = slices.Concat(applied, reverted)
		}
		changes := diffProjects(t, oldProject, newProject)
		for _, c := range changes {
			isSameField := func(effect diff.Change) bool { return isOverlapping(c, effect) }
			isCause := func(i int) bool {
				return slices.ContainsFunc(effects[i], isSameField) && isAttributedTo(c, oldProject, newProject, i)
			}
			switch {
			case c.Cause.File == "":
				unknownCount++
			case slices.ContainsFunc(edited, isCause):
				knownCount++
			default:
				t.Errorf("%s %s names %s, which is not its cause\nthe project is in %s",
					c.Resource, c.Path, c.Cause, saveProject(t, oldProject, newProject))
			}
		}
		return len(changes)
	})
	if unknownCount*100 > knownCount {
		t.Errorf("%d changes have no cause, and only %d have one", unknownCount, knownCount)
	}
}
