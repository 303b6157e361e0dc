// Command generate regenerates builtin.jsonl. It starts a real kube-apiserver of the oldest supported version, with
// every API group and feature gate, and pulls its schemas as `yisp schemas pull` does. Only a server publishes enums.
// It then adds the kinds and fields of later versions, from the OpenAPI documents in their Go modules.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/domain/kube/schemas"
	"yisp/internal/format/syntax"
	"yisp/internal/testbed"
	"yisp/value"
)

// laterVersions are the supported versions after that of the server, in order.
var laterVersions = []string{"v1.35.12", "v1.36.8", "v1.37.3"}

func main() {
	if err := generate(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func generate(ctx context.Context) error {
	everyAPI := []string{"--runtime-config=api/all=true", "--feature-gates=AllAlpha=true,AllBeta=true"}
	cluster, err := testbed.StartCluster(ctx, everyAPI...)
	if err != nil {
		return err
	}
	defer cluster.Stop()
	pulled, err := schemas.Pull(ctx, []string{"--kubeconfig=" + cluster.Kubeconfig})
	if err != nil {
		return err
	}
	all, err := parseRecords(pulled.Data)
	if err != nil {
		return err
	}
	for _, version := range laterVersions {
		later, err := downloadSchemas(ctx, version)
		if err != nil {
			return err
		}
		all.mergeLaterVersion(later, version)
	}
	all.addLaterEnumValues()
	text, err := schemas.Serialize(ctx, pulled.Source+" to "+laterVersions[len(laterVersions)-1], all)
	if err != nil {
		return err
	}
	return os.WriteFile("builtin.jsonl", text, 0o666)
}

// downloadSchemas returns the schemas in the source of a version of Kubernetes.
func downloadSchemas(ctx context.Context, version string) (recordSet, error) {
	report, err := exec.CommandContext(ctx, "go", "mod", "download", "-json", "k8s.io/kubernetes@"+version).Output()
	if err != nil {
		return nil, fmt.Errorf("cannot download Kubernetes %s: %w\n%s", version, err, report)
	}
	var module struct{ Dir string }
	if err := json.Unmarshal(report, &module); err != nil {
		return nil, err
	}
	paths, err := filepath.Glob(filepath.Join(module.Dir, "api/discovery/api*__v*.json"))
	if err != nil {
		return nil, err
	}
	apis := make([]schemas.API, len(paths))
	for i, path := range paths {
		apis[i].Discovery, err = readJSON(path)
		if err != nil {
			return nil, err
		}
		name := strings.TrimSuffix(filepath.Base(path), ".json") + "_openapi.json"
		apis[i].OpenAPI, err = readJSON(filepath.Join(module.Dir, "api/openapi-spec/v3", name))
		if err != nil {
			return nil, err
		}
	}
	packed, _, err := schemas.BuildSchemaSet(ctx, version, apis)
	if err != nil {
		return nil, err
	}
	return parseRecords(packed)
}

func readJSON(path string) (value.Value, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return value.Value{}, err
	}
	return syntax.ParseJSON(&diag.File{Text: string(text)})
}
