package lsp

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"go.yaml.in/yaml/v3"

	"yisp/internal/diag"
	"yisp/internal/format/syntax"
	"yisp/internal/review/explain"
)

// A hover blocks every other response, and has little screen space.
const (
	hoverBuildTimeout   = 3 * time.Second
	maxHoverEntryPoints = 4
	maxHoverFields      = 3
	maxHoverLeaves      = 20
)

// hoverField explains the field whose key is under the cursor, in the nearest entry point that has it.
func (v *projectView) hoverField() *Hover {
	key, val := v.findFieldAtCursor(v.parseRoots(v.outline.File))
	if key == nil {
		return nil
	}
	file := v.outline.File
	sourceEntry := explain.SourceEntry{
		Path: file.Path, Key: file.Offset(syntax.Pos(key)), Value: file.Offset(syntax.Pos(val)),
	}
	ctx, cancel := context.WithTimeout(v.ctx, hoverBuildTimeout)
	defer cancel()
	for entryPoint := range listNearestEntryPoints(v.Project, file.Path, maxHoverEntryPoints) {
		// A build that fails has nothing to show here. Saving reports its error.
		fields, total, err := v.Explain(ctx, entryPoint, sourceEntry, maxHoverFields)
		if err == nil && total > 0 {
			return &Hover{newMarkdown(formatFields(v.Loader.DisplayName(entryPoint), fields, total))}
		}
		// No program loads a kustomization's own files, so a search of the whole project would find nothing.
		isOwnSource := v.Loader.IsDir(entryPoint) && filepath.Clean(entryPoint) == filepath.Dir(file.Path)
		if isOwnSource || ctx.Err() != nil {
			break
		}
	}
	return nil
}

// findFieldAtCursor returns the entry of a map, in or below nodes, whose key is under the cursor. Both are nil if none
// is.
func (v *projectView) findFieldAtCursor(nodes []*yaml.Node) (key, val *yaml.Node) {
	for _, node := range nodes {
		for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
			key := node.Content[i]
			length := len(key.Value)
			if !syntax.IsPlain(key) {
				length += len(`""`)
			}
			if key.Kind == yaml.ScalarNode && v.isCursorIn(syntax.Pos(key), length) {
				return key, node.Content[i+1]
			}
		}
		if key, val := v.findFieldAtCursor(node.Content); key != nil {
			return key, val
		}
	}
	return nil, nil
}

// formatFields formats fields, the first of total, as `yisp explain` does.
func formatFields(entryPoint string, fields []explain.Field, total int) string {
	omittedCount := total - len(fields)
	for i, f := range fields {
		if len(f.Leaves) > maxHoverLeaves {
			omittedCount += len(f.Leaves) - maxHoverLeaves
			fields[i].Leaves = f.Leaves[:maxHoverLeaves]
		}
	}
	// The fence is longer than one that a value is likely to contain.
	text := fmt.Sprintf("In the build of `%s`:\n\n````text\n%s````", entryPoint, explain.FormatText(fields, false))
	if omittedCount > 0 {
		text += fmt.Sprintf("\n\n`yisp explain` shows %s.", diag.FormatCount(omittedCount, "more field"))
	}
	return text
}
