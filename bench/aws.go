package main

import (
	"os"
	"strings"

	"yisp/internal/testbed"
)

// useProviders makes the providers of a conda environment the only ones that OpenTofu finds, through a mirror in dir.
func useProviders(dir, prefix string) error {
	env, err := testbed.CreateProviderMirror(dir, prefix)
	if err != nil {
		return err
	}
	for _, variable := range env {
		name, text, _ := strings.Cut(variable, "=")
		if err := os.Setenv(name, text); err != nil {
			return err
		}
	}
	return nil
}
