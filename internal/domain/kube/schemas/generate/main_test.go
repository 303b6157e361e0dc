package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"testing"
	"testing/fstest"
)

func TestDownloadSchemasReadsCoreAndNamedGroups(t *testing.T) {
	const version = "v1.0.0"
	module := fstest.MapFS{}
	addAPI := func(fileName, group, kind string) {
		directory := "k8s.io/kubernetes@" + version + "/api/"
		module[directory+"discovery/"+fileName+".json"] = &fstest.MapFile{Data: fmt.Appendf(nil,
			`{"groupVersion": %q, "resources": [{"name": "items", "kind": %q}]}`, path.Join(group, "v1"), kind)}
		module[directory+"openapi-spec/v3/"+fileName+"_openapi.json"] = &fstest.MapFile{Data: fmt.Appendf(nil,
			`{"components": {"schemas": {%[1]q: {
				"x-kubernetes-group-version-kind": [{"group": %[2]q, "version": "v1", "kind": %[1]q}]
			}}}}`, kind, group)}
	}
	addAPI("api__v1", "", "Pod")
	addAPI("apis__apps__v1", "apps", "Deployment")
	setUpModuleProxy(t, version, module)

	records, err := downloadSchemas(t.Context(), version)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"v1 Pod", "apps/v1 Deployment"} {
		if !records[name].Exists() {
			t.Errorf("expected a record for %q", name)
		}
	}
}

// setUpModuleProxy points the go command at a file:// proxy that serves module as k8s.io/kubernetes at version.
func setUpModuleProxy(t *testing.T, version string, module fstest.MapFS) {
	t.Helper()
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for name, file := range module {
		entry, err := writer.Create(name)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := entry.Write(file.Data); err != nil {
			t.Fatal(err)
		}
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	prefix, proxyDirectory := "k8s.io/kubernetes/@v/"+version, t.TempDir()
	err := os.CopyFS(proxyDirectory, fstest.MapFS{
		prefix + ".info": {Data: fmt.Appendf(nil, `{"Version": %q}`, version)},
		prefix + ".mod":  {Data: []byte("module k8s.io/kubernetes\n")},
		prefix + ".zip":  {Data: archive.Bytes()},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	t.Setenv("GOPROXY", "file://"+path.Join("/", filepath.ToSlash(proxyDirectory)))
	t.Setenv("GONOPROXY", "none")
	t.Setenv("GOSUMDB", "off")
	t.Setenv("GOTOOLCHAIN", "local")
	t.Setenv("GOMODCACHE", t.TempDir())
	t.Setenv("GOFLAGS", "-modcacherw")
}
