package yisp_test

import (
	"fmt"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"yisp"
	"yisp/internal/testbed"
)

// gitServerFixture is a serverFixture that runs git http-backend. It serves the repository team/lib, the same as
// private/lib behind a password, and plain files at any path that contains /raw.
type gitServerFixture struct {
	*serverFixture
	repository string
}

func newGitServerFixture(t *testing.T) *gitServerFixture {
	testbed.RequirePrograms(t, "git")
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	f := &gitServerFixture{serverFixture: &serverFixture{
		T: t, Options: yisp.Options{Dir: t.TempDir(), Root: ".", CacheDir: t.TempDir()},
	}}
	f.repository = filepath.Join(t.TempDir(), "lib")
	git, _ := exec.LookPath("git") // Need has found it.
	backend := &cgi.Handler{Path: git, Args: []string{"http-backend"}}
	backend.Env = []string{"GIT_HTTP_EXPORT_ALL=1", "GIT_PROJECT_ROOT=" + filepath.Dir(f.repository)}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.requests.Add(1)
		owner, _, _ := strings.Cut(r.URL.Path[1:], "/")
		_, password, _ := r.BasicAuth()
		switch {
		case strings.Contains(r.URL.Path, "/raw"):
			fmt.Fprint(w, "a plain file")
		case owner == "private" && password != "hunter2":
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
		default:
			http.StripPrefix("/"+owner, backend).ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	f.url = server.URL
	f.commit("web/index.yaml", "size: 1")
	return f
}

// commit adds a file to the repository, and returns the commit's id.
func (f *gitServerFixture) commit(name, text string) string {
	path := filepath.Join(f.repository, name)
	f.failOnError(os.MkdirAll(filepath.Dir(path), 0o777))
	f.failOnError(os.WriteFile(path, []byte(text), 0o666))
	f.git("init", "--initial-branch=main")
	f.git("add", ".")
	f.git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", name)
	return f.git("rev-parse", "HEAD")
}

func (f *gitServerFixture) git(args ...string) string {
	out, err := exec.Command("git", append([]string{"-C", f.repository}, args...)...).Output()
	f.failOnError(err)
	return strings.TrimSpace(string(out))
}

func (f *gitServerFixture) failOnError(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func TestLockDistinguishesAFileFromARepository(t *testing.T) {
	f := newGitServerFixture(t)
	for path, expected := range map[string]string{
		"/team/lib/web":                "size: 1",
		"/team/lib/web?ref=main":       "size: 1",
		"/team/lib//web":               "size: 1",
		"/team/lib/raw/notes":          "a plain file",
		"/team/lib/raw/notes?ref=main": "a plain file",
		"/api/v4/notes/raw?ref=main":   "a plain file",
		"/lib.git/raw/notes?h=main":    "a plain file",
	} {
		f.writeFile("yisp.lock", "version: 1\n")
		f.writeFile("index.yaml", "!include "+f.url+path)
		f.requests.Store(0)
		if _, err := yisp.Build(t.Context(), f.Options); err == nil || f.requests.Load() > 0 {
			t.Errorf("%s was read with no pin", path)
		}
		f.expectContains(f.lock(false), "pinned <nil>")
		f.requests.Store(0)
		f.expectContains(f.build(), expected)
		if f.requests.Load() > 0 {
			t.Errorf("%s needs the server with a warm cache", path)
		}
	}
}

func TestARepositoryPasswordIsNeverShown(t *testing.T) {
	f := newGitServerFixture(t)
	f.commit("bad.yaml", "!nope 1")
	address := strings.Replace(f.url, "//", "//me:hunter2@", 1) + "/private/lib//"
	f.writeFile("index.yaml", "!include "+address+"web")
	output := f.build() + f.lock(false) + f.build() + f.readLockFile()
	f.expectContains(output, "size: 1")
	for _, path := range []string{"bad.yaml", "nope", "nope*", "web?ref=nope", "web?rev=1"} {
		f.writeFile("index.yaml", "!include "+address+path)
		output += f.lock(false)
	}
	f.expectContains(output, f.url+"/private/lib//bad.yaml:1")
	if strings.Contains(output, "hunter2") {
		t.Error(output)
	}
	f.failOnError(filepath.WalkDir(f.CacheDir, func(path string, _ os.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), "hunter2") {
			t.Errorf("%s contains the password", path)
		}
		return err
	}))
}

func TestAServersRepositoryCannotReachTheDisk(t *testing.T) {
	f := newGitServerFixture(t)
	f.commit("address.yaml", "!include file://"+filepath.ToSlash(f.repository)+"//web")
	f.commit("path.yaml", "!files.read "+filepath.ToSlash(f.Dir)+"/index.yaml")
	f.writeFile("index.yaml", "!include "+f.url+"/team/lib//address.yaml")
	f.expectContains(f.lock(false), "must not refer to the local disk")
	f.writeFile("index.yaml", "!include "+f.url+"/team/lib//path.yaml")
	f.expectContains(f.lock(false), "outside its repository")
}

func TestACorruptCommitCacheIsRepaired(t *testing.T) {
	f := newGitServerFixture(t)
	f.writeFile("index.yaml", "!include "+f.url+"/team/lib//web")
	f.expectContains(f.lock(false), "1 pinned <nil>")
	f.commit("web/index.yaml", "size: 2")

	// One pack is truncated, and a killed fetch has left its directory.
	packs, _ := filepath.Glob(filepath.Join(f.CacheDir, "git/*/*/objects/pack/*.pack"))
	f.failOnError(os.Chmod(packs[0], 0o600))
	f.failOnError(os.Truncate(packs[0], 40))
	sources, _ := filepath.Glob(filepath.Join(f.CacheDir, "git/*"))
	f.failOnError(os.MkdirAll(filepath.Join(sources[0], "incoming-1", "objects"), 0o700))

	var wg sync.WaitGroup
	for range 6 {
		wg.Go(func() { f.expectContains(f.build(), "size: 1") })
	}
	wg.Wait()
	if entries, _ := os.ReadDir(sources[0]); len(entries) != 1 {
		t.Errorf("the cache contains %s", entries)
	}
}

func TestARefThatIsACommitTakesNoOtherPin(t *testing.T) {
	f := newGitServerFixture(t)
	first := f.git("rev-parse", "HEAD")
	second := f.commit("web/index.yaml", "size: 2")
	f.writeFile("index.yaml", "!include "+f.url+"/team/lib//web?ref="+first)
	f.expectContains(f.lock(false)+f.build(), "size: 1")
	f.writeFile("yisp.lock", strings.Replace(f.readLockFile(), ": "+first, ": "+second, 1))
	f.expectContains(f.build(), "to another commit")
	f.writeFile("yisp.lock", strings.Replace(f.readLockFile(), second, "../other", 1))
	f.expectContains(f.build(), "corrupt")
}

func TestAVersion1LockFileOpensWhole(t *testing.T) {
	f := newGitServerFixture(t)
	fixture, err := os.ReadFile("testdata/version-1.lock")
	f.failOnError(err)
	old := strings.ReplaceAll(string(fixture), "http://SERVER", f.url)
	f.writeFile("yisp.lock", old)
	// The second URL looks like a git URL, and remains the download that it was pinned as.
	f.writeFile("index.yaml", fmt.Sprintf("!include [%s/raw/a.txt, %[1]s/team/lib//raw]", f.url))
	f.expectContains(f.build(), "a plain file\n---\na plain file")
	f.expectContains(f.lock(false), "0 pinned <nil>")

	f.writeFile("index.yaml", "!include "+f.url+"/team/lib//web")
	f.expectContains(f.lock(false), "1 pinned <nil>")
	f.expectContains(f.readLockFile(), strings.Replace(old, "version: 1", "version: 2", 1)+"repositories:\n")
}
