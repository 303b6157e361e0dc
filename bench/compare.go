package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"go.yaml.in/yaml/v3"
)

// canonicalizeDocuments returns the documents of YAML or JSON text as sorted lines of JSON with sorted keys. Order is
// ignored, because Helm and Kustomize sort objects by kind.
func canonicalizeDocuments(text []byte) ([]string, error) {
	var documents []string
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var document map[string]any
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			slices.Sort(documents)
			return documents, nil
		}
		if err != nil {
			return nil, err
		}
		line, err := json.Marshal(document)
		if err != nil {
			return nil, err
		}
		documents = append(documents, string(line))
	}
}

// compareFiles returns an error if the files a and b differ as data.
func compareFiles(a, b string) error {
	var documents [2][]string
	for i, path := range []string{a, b} {
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		documents[i], err = canonicalizeDocuments(text)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	return compareDocuments(documents[0], documents[1])
}

func compareDocuments(a, b []string) error {
	if len(a) != len(b) {
		return fmt.Errorf("%d documents against %d", len(a), len(b))
	}
	for i := range a {
		if a[i] != b[i] {
			return fmt.Errorf("\n%.1000s\nagainst\n%.1000s", a[i], b[i])
		}
	}
	return nil
}
