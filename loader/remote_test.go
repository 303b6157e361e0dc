package loader

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"yisp/internal/vfs"
)

func TestASlowServerTimesOut(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "a: ")
		if err := http.NewResponseController(w).Flush(); err == nil {
			<-r.Context().Done()
		}
	}))
	defer server.Close()
	remote := RemoteOptions{PinMode: PinNew, CacheDir: t.TempDir(), Timeout: 50 * time.Millisecond}
	store, err := Open(t.Context(), Config{FS: vfs.Disk{}, Root: t.TempDir(), MaxSize: 100, Remote: remote})
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	l := store.NewLoader(t.Context(), nil)
	if _, err := l.ReadFile(server.URL + "/a.yaml"); err == nil || !strings.Contains(err.Error(), "timed out") {
		t.Errorf("the error is %v", err)
	}
}

// Resolving makes no request.
func TestResolveURLRestrictions(t *testing.T) {
	const module = "https://modules.example/v1/app.yaml?token=x"
	for _, c := range [][3]string{
		{module, "../base/a b.yaml", "https://modules.example/base/a%20b.yaml"},
		{module, "/etc/passwd", "https://modules.example/etc/passwd"},
		{module, "file:///etc/passwd", "https://modules.example/v1/file:///etc/passwd"},
		{module, "http://localhost/a.yaml", "must not refer to this machine"},
		{"/project", "http://modules.example/a.yaml", "is not https"},
		{"/project", "http://[::1]:8080/a.yaml", "http://[::1]:8080/a.yaml"},
	} {
		actual, err := resolveURL(c[0], c[1])
		if err == nil && actual != c[2] || err != nil && !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s from %s returns %s, %v", c[1], c[0], actual, err)
		}
	}
}
