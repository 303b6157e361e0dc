package lsp

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"yisp/eval"
	"yisp/internal/diag"
	"yisp/internal/domain/kube/manifest"
	"yisp/internal/format/syntax"
)

// getSymbolKinds returns the kind of symbol in an outline and in a completion list.
func getSymbolKinds(symbol *eval.Symbol) (SymbolKind, CompletionItemKind) {
	if params, _ := symbol.Params(); params != nil {
		return functionSymbol, functionItem
	}
	if symbol.Kind == eval.Import {
		return moduleSymbol, moduleItem
	}
	return variableSymbol, variableItem
}

// listSymbols lists the top-level bindings, the Kubernetes objects, and the top keys of other data, in order of line.
func (v *projectView) listSymbols() []SymbolInformation {
	var symbols []SymbolInformation
	add := func(name string, kind SymbolKind, pos diag.Pos) {
		if strings.TrimSpace(name) == "" {
			return // VS Code rejects the whole list if one name is blank.
		}
		for _, location := range v.toLocations(pos) {
			symbols = append(symbols, SymbolInformation{Name: name, Kind: kind, Location: location})
		}
	}
	for _, export := range v.outline.Exports {
		kind, _ := getSymbolKinds(export)
		add(export.Name, kind, export.Pos)
	}
	for _, root := range v.parseRoots(v.outline.File) {
		id := manifest.ID{Kind: getLiteral(root, "kind"), Name: getLiteral(root, "metadata", "name")}
		isObject := id.Kind != "" && getLiteral(root, "apiVersion") != ""
		if isObject {
			add(id.ShortString(), objectSymbol, syntax.Pos(root))
		} else if root.Kind == yaml.MappingNode && root.Tag == "" {
			for pair := range slices.Chunk(root.Content, 2) {
				key := pair[0]
				add(getLiteral(key), keySymbol, syntax.Pos(key))
			}
		}
	}
	slices.SortStableFunc(symbols, func(a, b SymbolInformation) int {
		return cmp.Compare(a.Location.Range.Start.Line, b.Location.Range.Start.Line)
	})
	return symbols
}
