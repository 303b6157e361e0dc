package yisp_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"yisp"
)

// serverFixture is a project whose index file includes a path from a loopback server.
type serverFixture struct {
	*testing.T
	yisp.Options
	url      string
	size     atomic.Int64
	requests atomic.Int64
}

func newServerFixture(t *testing.T, path string) *serverFixture {
	s := &serverFixture{T: t, Options: yisp.Options{Dir: t.TempDir(), Root: ".", CacheDir: t.TempDir(), MaxSize: 1000}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.requests.Add(1)
		switch r.URL.Path {
		case "/lib/app.yaml":
			fmt.Fprint(w, "size: !ref '../50% #1.json#'")
		case "/50% #1.json":
			fmt.Fprint(w, s.size.Load())
		case "/private.yaml":
			if _, password, _ := r.BasicAuth(); password == "hunter2" && r.URL.Query().Get("token") == "swordfish" {
				fmt.Fprint(w, "a: 1")
			} else {
				w.WriteHeader(http.StatusForbidden)
			}
		case "/local.yaml":
			fmt.Fprintf(w, "!files.read %s/index.yaml", filepath.ToSlash(s.Dir))
		case "/cut.yaml":
			w.Header().Set("Content-Length", "100")
			fmt.Fprint(w, "a: 1")
		case "/large.yaml":
			fmt.Fprint(w, strings.Repeat("# padding\n", 1000))
		case "/any.yaml":
			fmt.Fprint(w, "a: 1")
		case "/loop.yaml":
			http.Redirect(w, r, "/loop.yaml", http.StatusFound)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	s.url = server.URL
	s.writeFile("index.yaml", "!include "+s.url+path)
	return s
}

func (s *serverFixture) writeFile(name, text string) {
	if err := os.WriteFile(filepath.Join(s.Dir, name), []byte(text), 0o666); err != nil {
		s.Fatal(err)
	}
}

func (s *serverFixture) readLockFile() string {
	text, _ := os.ReadFile(filepath.Join(s.Dir, "yisp.lock")) // there may be none
	return string(text)
}

// build and lock return the output or the error, as a string.
func (s *serverFixture) build() string {
	text, err := buildToBytes(s.Context(), s.Options, yisp.Encoding{})
	return fmt.Sprint(string(text), err)
}

func (s *serverFixture) lock(update bool) string {
	pinned, err := yisp.Lock(s.Context(), s.Options, yisp.LockOptions{Update: update})
	return fmt.Sprint(len(pinned), " pinned ", err)
}

func (s *serverFixture) expectContains(actual, expected string) {
	s.Helper()
	if !strings.Contains(actual, expected) {
		s.Errorf("expected %q in\n%s", expected, actual)
	}
}

func TestOnlyPinnedContentIsUsed(t *testing.T) {
	s := newServerFixture(t, "/lib/app.yaml")
	s.expectContains(s.build(), "run yisp lock")
	s.expectContains(fmt.Sprint(s.requests.Load()), "0")
	s.expectContains(s.lock(false), "2 pinned <nil>")
	s.expectContains(s.readLockFile(), "version: 1\nmodules:\n  "+s.url+"/50%25%20%231.json: sha256:5feceb66")

	// A warm cache needs no server, whatever that now has.
	s.size.Store(1)
	s.expectContains(s.build(), "size: 0")
	if n := s.requests.Load(); n != 2 {
		t.Errorf("there were %d requests", n)
	}
	// A corrupt cache is not trusted, and changed content is rejected.
	cached, _ := filepath.Glob(filepath.Join(s.CacheDir, "sha256", "5feceb66*"))
	if err := os.WriteFile(cached[0], []byte("7"), 0o666); err != nil {
		t.Fatal(err)
	}
	before := s.readLockFile()
	s.expectContains(s.build(), "has changed since it was pinned")
	s.expectContains(s.lock(false), "yisp lock --update")
	s.expectContains(s.readLockFile(), before)
	s.expectContains(s.lock(true), "1 pinned <nil>")

	// Parallel builds fill one cold cache.
	s.CacheDir = t.TempDir()
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() { s.expectContains(s.build(), "size: 1") })
	}
	wg.Wait()

	s.writeFile("yisp.lock", "version: 3\n")
	s.expectContains(s.build(), "needs a newer yisp")
	s.writeFile("yisp.lock", "version: 1\nmodules: {a: ../../etc}\n")
	s.expectContains(s.build(), "corrupt")
}

func TestAFailedDownloadPinsNothing(t *testing.T) {
	for path, expected := range map[string]string{
		"/nope.yaml":  "404 Not Found",
		"/local.yaml": "404 Not Found",
		"/cut.yaml":   "unexpected EOF",
		"/large.yaml": "size limit",
		"/loop.yaml":  "limit of 5 redirects",
	} {
		s := newServerFixture(t, path)
		s.expectContains(s.lock(false), expected)
		if s.readLockFile() != "" {
			t.Errorf("%s was pinned", path)
		}
	}
}

func TestCredentialsStayOutOfTheLockAndOfMessages(t *testing.T) {
	s := newServerFixture(t, "")
	include := func(path string) {
		s.writeFile("index.yaml", "!include "+strings.Replace(s.url, "//", "//me:hunter2@", 1)+path+"?token=swordfish")
	}
	include("/private.yaml")
	output := s.build() + s.lock(false) + s.build() + s.readLockFile()
	s.expectContains(output, "a: 1")
	include("/loop.yaml")
	output += s.lock(false)
	if strings.Contains(output, "hunter2") || strings.Contains(output, "swordfish") {
		t.Error(output)
	}
}

func TestLocksAtOnceKeepEveryPin(t *testing.T) {
	s := newServerFixture(t, "")
	s.MaxSize = 0 // the lock file outgrows the small limit
	const runs = 16
	var wg sync.WaitGroup
	for i := range runs {
		entry := fmt.Sprint(i, ".yaml")
		s.writeFile(entry, fmt.Sprintf("!include %s/any.yaml?%d", s.url, i))
		wg.Go(func() {
			if _, err := yisp.Lock(t.Context(), s.Options, yisp.LockOptions{}, entry); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	if pins := strings.Count(s.readLockFile(), "sha256:"); pins != runs {
		t.Errorf("%d runs left %d pins", runs, pins)
	}
}

func TestAPinThatArrivesDuringALockIsNotReplaced(t *testing.T) {
	s := newServerFixture(t, "/any.yaml")
	theirs := fmt.Sprintf("version: 1\nmodules: {%q: 'sha256:%064d'}\n", s.url+"/any.yaml", 0)
	writeLock := func(string) { s.writeFile("yisp.lock", theirs) }
	_, err := yisp.Lock(t.Context(), s.Options, yisp.LockOptions{Progress: writeLock})
	s.expectContains(fmt.Sprint(err), "has changed since it was pinned")
	s.expectContains(s.readLockFile(), theirs)
}

func TestLockRemovesStaleTemporaryFiles(t *testing.T) {
	s := newServerFixture(t, "/any.yaml")
	s.expectContains(s.lock(false), "1 pinned <nil>")
	s.writeFile(".yisp-0123456789abcdef.tmp", "version")
	s.expectContains(s.lock(false), "0 pinned <nil>")
	if left, _ := filepath.Glob(filepath.Join(s.Dir, ".*")); len(left) > 0 {
		t.Errorf("the root contains %s", left)
	}
}
