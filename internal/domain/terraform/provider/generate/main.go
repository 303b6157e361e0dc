// Command generate rewrites the attribute_blocks directory. Its argument is the prefix of a conda environment that
// contains the terraform-provider package of each name in providerNames. It needs tofu on PATH, and no network.
package main

import (
	"context"
	"log"
	"os"
	"path/filepath"
	"strings"

	"yisp/internal/domain/terraform/provider"
	"yisp/internal/testbed"
)

var providerNames = []string{
	"archive", "aws", "azurerm", "cloudinit", "google", "helm", "kubernetes", "local", "null", "random", "tls",
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: generate CONDA_PREFIX")
	}
	if err := writeSchemas(context.Background(), os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func writeSchemas(ctx context.Context, prefix string) error {
	mirror, err := os.MkdirTemp("", "yisp-mirror-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(mirror)
	environment, err := testbed.CreateProviderMirror(mirror, prefix)
	if err != nil {
		return err
	}
	for _, variable := range environment {
		name, text, _ := strings.Cut(variable, "=")
		if err := os.Setenv(name, text); err != nil {
			return err
		}
	}
	requirements := map[string]provider.Requirement{}
	for _, name := range providerNames {
		requirements[name] = provider.Requirement{}
	}
	providers, err := provider.Pull(ctx, requirements, nil)
	if err != nil {
		return err
	}
	for _, p := range providers {
		reduced, err := p.AttributeBlocks()
		if err != nil {
			return err
		}
		data, err := reduced.Serialize()
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join("attribute_blocks", p.FileName()), data, 0o666); err != nil {
			return err
		}
	}
	return nil
}
