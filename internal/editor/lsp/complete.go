package lsp

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"yisp/eval"
	"yisp/internal/diag"
	"yisp/internal/editor/analysis"
	"yisp/internal/editor/manual"
	"yisp/internal/format/syntax"
	"yisp/internal/schema"
)

// cursorMarker is a word that completion inserts at the cursor. The parser and the resolver then classify it as a tag,
// a reference, a path or a key, which determines the completions.
const cursorMarker = "yispcursor"

// getWordBefore returns the text that ends at offset and may be one name, with its * or !.
func getWordBefore(text string, offset int) string {
	const separators = " \t\n,[]{}(\"'"
	start := strings.LastIndexAny(text[:offset], separators) + 1
	return text[start:offset]
}

// insertCursorMarker is the prepareFunc for completion. The marker replaces the rest of the name at the cursor.
func insertCursorMarker(ctx context.Context, doc *document, cursor Position) (text string, offset int) {
	offset = doc.toOffset(doc.text, cursor)
	word := getWordBefore(doc.text, offset)
	before := doc.text[:offset]
	after := doc.text[offset:]
	after = after[syntax.ReferencePrefixLength(after):]

	inTag := strings.HasPrefix(word, "!")
	inPlaceholder := strings.HasPrefix(word, "*") && strings.HasSuffix(before, "("+word)
	if inTag {
		after = " " + after // Without a space, the tag would include a bracket that follows it.
	} else if inPlaceholder && !strings.HasPrefix(after, ")") {
		after = ")" + after
	}
	text = repairSyntax(ctx, before+cursorMarker+after)
	return text, doc.toOffset(text, cursor)
}

// complete returns the completions at the cursor.
func (v *projectView) complete() []CompletionItem {
	file := v.outline.File
	offset := file.Offset(v.cursor)
	if !strings.HasPrefix(file.Text[offset:], cursorMarker) {
		return nil // The line could not be repaired, and was emptied.
	}
	for _, load := range v.outline.Loads {
		if typed, _, isMarked := strings.Cut(load.Path, cursorMarker); isMarked {
			dir, base := path.Split(typed)
			return v.setEditRanges(base, v.completePaths(load.FunctionName, dir))
		}
	}
	word := getWordBefore(file.Text, offset)
	for _, use := range v.outline.Uses {
		if strings.HasSuffix(use.Name, cursorMarker) {
			return v.completeName(use, word)
		}
	}
	if attributes := v.completeAttributes(word); attributes != nil {
		return attributes
	}
	return v.setEditRanges(word, v.completeKeys(word))
}

// completeName completes a use of a name, of which word has been typed.
func (v *projectView) completeName(use eval.Use, word string) []CompletionItem {
	switch {
	case use.IsBuiltin:
		return v.setEditRanges(word, completeBuiltins())
	case strings.HasPrefix(word, "!"):
		return v.setEditRanges(word[1:], v.completeTags(use))
	case strings.Contains(word, "."):
		lastStep := word[strings.LastIndexByte(word, '.')+1:]
		return v.setEditRanges(lastStep, v.completeMembers(use))
	}
	items := v.completeSymbols(v.outline, v.outline.VisibleSymbols)
	for _, name := range slices.Sorted(maps.Keys(v.Config.Globals)) {
		items = append(items, CompletionItem{Label: name, Kind: variableItem})
	}
	return v.setEditRanges(strings.TrimPrefix(word, "*"), items)
}

// setEditRanges makes each item replace typed, the text before the cursor. The editor filters the items.
func (v *projectView) setEditRanges(typed string, items []CompletionItem) []CompletionItem {
	prefixLength := min(len(typed), v.outline.File.Offset(v.cursor))
	_, typedRange := v.getRange(v.cursor-diag.Pos(prefixLength), len(typed))
	for i := range items {
		edit := &items[i].TextEdit
		edit.Range = typedRange
		if edit.NewText == "" {
			edit.NewText = items[i].Label
		}
	}
	return items
}

// completeBuiltins returns every form and builtin.
func completeBuiltins() []CompletionItem {
	var items []CompletionItem
	for _, entry := range manual.ListEntries() {
		kind := functionItem
		if eval.FindForm(entry.Name) != nil {
			kind = keywordItem
		}
		items = append(items, CompletionItem{
			Label:         entry.Name,
			Kind:          kind,
			Detail:        entry.Signature,
			Documentation: newMarkdown(entry.Markdown()),
		})
	}
	return items
}

// completeSymbols returns an item for each of symbols, which are in outline.
func (v *projectView) completeSymbols(outline *eval.Outline, symbols []*eval.Symbol) []CompletionItem {
	var items []CompletionItem
	for _, symbol := range symbols {
		target := analysis.Target{Outline: outline, Symbol: symbol}
		_, kind := getSymbolKinds(symbol)
		item := CompletionItem{Label: symbol.Name, Kind: kind, Detail: v.formatSummary(target)}
		if comment := v.getDocComment(target); comment != "" {
			item.Documentation = newMarkdown(comment)
		}
		items = append(items, item)
	}
	return items
}

// completeMembers completes the last segment of use: a module's bindings, or the keys of plain data.
func (v *projectView) completeMembers(use eval.Use) []CompletionItem {
	owner := v.ResolveUse(v.outline, use)
	if owner.Symbol == nil || len(owner.Rest) == 0 {
		return nil
	}
	owner.Rest = owner.Rest[:len(owner.Rest)-1] // The last segment contains the marker.
	if module := v.ResolveImport(owner.Outline, owner.Symbol); module != nil && len(owner.Rest) == 0 {
		return v.completeSymbols(module, module.Exports)
	}
	var items []CompletionItem
	for _, entry := range v.getRedactedData(owner).Entries() {
		if syntax.IsName(entry.Name()) {
			items = append(items, CompletionItem{Label: entry.Name(), Kind: fieldItem, Detail: entry.Value.Preview()})
		}
	}
	return items
}

// completeTags completes the text after a "!". It returns whole names, because the dot in a builtin's name is not a
// path separator.
func (v *projectView) completeTags(use eval.Use) []CompletionItem {
	if dot := strings.LastIndexByte(use.Name, '.'); dot >= 0 {
		return v.completeDottedTags(use, use.Name[:dot+1])
	}
	items := completeBuiltins()
	for _, name := range schema.PredefinedNames() {
		items = append(items, CompletionItem{Label: name, Kind: typeItem})
	}
	for _, name := range append([]string{"yisp"}, v.Config.KeepTags...) {
		items = append(items, CompletionItem{Label: name, Kind: keywordItem})
	}
	isPlainData := func(symbol *eval.Symbol) bool { return symbol.Value.Exists() }
	callable := slices.DeleteFunc(slices.Clone(v.outline.VisibleSymbols), isPlainData)
	return append(items, v.completeSymbols(v.outline, callable)...)
}

// completeDottedTags returns the builtins and the members whose names start with prefix, which ends in a dot.
func (v *projectView) completeDottedTags(use eval.Use, prefix string) []CompletionItem {
	items := slices.DeleteFunc(completeBuiltins(), func(item CompletionItem) bool {
		return !strings.HasPrefix(item.Label, prefix)
	})
	for _, member := range v.completeMembers(use) {
		member.Label = prefix + member.Label
		items = append(items, member)
	}
	return items
}

// completePaths returns the entries of dir that the builtin or form loadedBy accepts.
func (v *projectView) completePaths(loadedBy, dir string) []CompletionItem {
	var items []CompletionItem
	matches, _ := v.Loader.Glob(v.outline.File.Dir, dir+"*") // An unreadable directory has no completions.
	for _, match := range matches {
		name := path.Base(match.Path)
		if match.IsDir {
			items = append(items, CompletionItem{Label: name + "/", Kind: folderItem})
			continue
		}
		isLoadable := loadedBy != "import" || isYAML(name)
		if isLoadable && match.Name != v.doc.name {
			items = append(items, CompletionItem{Label: name, Kind: fileItem})
		}
	}
	return items
}
