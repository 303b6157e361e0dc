package lsp

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"yisp/internal/diag"
	"yisp/internal/domain/terraform"
	"yisp/internal/domain/terraform/language"
	"yisp/internal/format/syntax"
)

// findBlockDefinition returns the declaration of the block that the Terraform reference or address at the cursor names.
func (v *projectView) findBlockDefinition() []Location {
	pattern, found := v.findAddressAtCursor()
	if !found {
		return nil
	}
	// Only a build can resolve a computed name, or a block in another file.
	const maxBuilds = 8
	for entryPoint := range listNearestEntryPoints(v.Project, v.outline.File.Path, maxBuilds) {
		if v.ctx.Err() != nil {
			break
		}
		for _, file := range append([]string{entryPoint}, v.listSiblingHCLFiles(entryPoint)...) {
			if pos := v.findBlockInBuild(file, pattern); pos != 0 {
				return v.toLocations(pos)
			}
		}
	}
	// The file may not build while it is being written.
	path := append([]string{pattern.Type}, pattern.Labels...)
	return v.toLocations(findKeyInSource(v.parseRoots(v.outline.File), path))
}

// findAddressAtCursor returns the block with which the dotted word under the cursor starts.
func (v *projectView) findAddressAtCursor() (pattern terraform.Pattern, found bool) {
	text := v.outline.File.Text
	offset := v.outline.File.Offset(v.cursor)
	inWord := func(r rune) bool {
		return r == '.' || r == '_' || r == '-' || unicode.IsLetter(r) || unicode.IsDigit(r)
	}
	start := len(strings.TrimRightFunc(text[:offset], inWord))
	end := len(text) - len(strings.TrimLeftFunc(text[offset:], inWord))
	word := text[start:end]
	if strings.HasSuffix(strings.TrimRight(text[:start], ` "'`), "provider:") {
		word = "provider." + word
	}
	if !terraform.LooksLikeAddress(word) {
		return pattern, false
	}
	// An address has at most three steps, and attributes may follow it.
	steps := strings.Split(word, ".")
	for n := min(len(steps), 3); n >= 2; n-- {
		pattern, err := terraform.ParsePattern(strings.Join(steps[:n], "."))
		if err == nil {
			return pattern, true
		}
	}
	return pattern, false
}

// listSiblingHCLFiles returns the .tf files in the directory of entryPoint, which Terraform reads with its output.
func (v *projectView) listSiblingHCLFiles(entryPoint string) []string {
	matches, _ := v.Loader.Glob(filepath.Dir(entryPoint), "*.tf") // Having no match is not an error here.
	files := make([]string, len(matches))
	for i, match := range matches {
		files[i] = match.Name
	}
	return files
}

// findBlockInBuild returns the position at which the build of file declares the block, or zero.
func (v *projectView) findBlockInBuild(file string, pattern terraform.Pattern) diag.Pos {
	docs, _ := v.Evaluate(file) // Saving the file reports why it does not build.
	for _, doc := range docs {
		for block := range language.Blocks(doc) {
			matchesAlias := block.Scope != language.Provider || pattern.MatchesAlias(block.Body.Get("alias").Str())
			if block.Type == pattern.Type && slices.Equal(block.Labels, pattern.Labels) && matchesAlias {
				return v.Config.Origins.Pos(block.Key())
			}
		}
	}
	return 0
}

// findKeyInSource returns the position of the last key of path, at any depth under nodes, or zero.
func findKeyInSource(nodes []*yaml.Node, path []string) diag.Pos {
	for _, node := range nodes {
		var key *yaml.Node
		inner := node
		for _, step := range path {
			key, inner = findChild(inner, step)
		}
		if key != nil {
			return syntax.Pos(key)
		}
		if pos := findKeyInSource(node.Content, path); pos != 0 {
			return pos
		}
	}
	return 0
}
