package lsp

// These are the parts of the protocol that the server uses, under the protocol's own names.

// Position counts from 0, and its characters are UTF-16 code units.
type Position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

// Range is the text from Start up to, and not including, End.
type Range struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

// Location is a range in a file.
type Location struct {
	URI   string `json:"uri"`
	Range Range  `json:"range"`
}

// documentParams is the union of the parameters of all textDocument methods.
type documentParams struct {
	TextDocument struct {
		URI     string `json:"uri"`
		Version int    `json:"version"`
		Text    string `json:"text"`
	} `json:"textDocument"`
	Position       Position `json:"position"`
	ContentChanges []struct {
		Text string `json:"text"`
	} `json:"contentChanges"`
}

// getLatestText returns the text of a document that was opened or changed. Each change contains the whole text.
func (p documentParams) getLatestText() string {
	if len(p.ContentChanges) == 0 {
		return p.TextDocument.Text
	}
	return p.ContentChanges[len(p.ContentChanges)-1].Text
}

// Severity ranks a diagnostic.
type Severity int

// The severities.
const (
	Error Severity = iota + 1
	Warning
	Information
	Hint
)

// Diagnostic is a problem as the editor shows it.
type Diagnostic struct {
	Range    Range                `json:"range"`
	Severity Severity             `json:"severity"`
	Source   string               `json:"source"`
	Message  string               `json:"message"`
	Related  []RelatedInformation `json:"relatedInformation,omitempty"`
}

// RelatedInformation is a secondary location of a diagnostic.
type RelatedInformation struct {
	Location Location `json:"location"`
	Message  string   `json:"message"`
}

// PublishDiagnosticsParams replaces all the diagnostics of a file.
type PublishDiagnosticsParams struct {
	URI         string       `json:"uri"`
	Version     *int         `json:"version,omitempty"`
	Diagnostics []Diagnostic `json:"diagnostics"`
}

// MarkupContent is formatted text.
type MarkupContent struct {
	Kind  string `json:"kind"`
	Value string `json:"value"`
}

func newMarkdown(text string) *MarkupContent { return &MarkupContent{Kind: "markdown", Value: text} }

// Hover explains what is under the cursor.
type Hover struct {
	Contents *MarkupContent `json:"contents"`
}

// CompletionItemKind picks an item's icon.
type CompletionItemKind int

const (
	functionItem CompletionItemKind = 3
	fieldItem    CompletionItemKind = 5
	variableItem CompletionItemKind = 6
	typeItem     CompletionItemKind = 7
	moduleItem   CompletionItemKind = 9
	keywordItem  CompletionItemKind = 14
	fileItem     CompletionItemKind = 17
	folderItem   CompletionItemKind = 19
)

// CompletionItem is one suggestion at the cursor.
type CompletionItem struct {
	Label         string             `json:"label"`
	Kind          CompletionItemKind `json:"kind"`
	Detail        string             `json:"detail,omitempty"`
	Documentation *MarkupContent     `json:"documentation,omitempty"`
	TextEdit      TextEdit           `json:"textEdit"`
}

// TextEdit replaces a range.
type TextEdit struct {
	Range   Range  `json:"range"`
	NewText string `json:"newText"`
}

// SymbolKind picks a symbol's icon.
type SymbolKind int

const (
	moduleSymbol   SymbolKind = 2
	functionSymbol SymbolKind = 12
	variableSymbol SymbolKind = 13
	objectSymbol   SymbolKind = 19
	keySymbol      SymbolKind = 20
)

// SymbolInformation is an entry in a file's outline.
type SymbolInformation struct {
	Name     string     `json:"name"`
	Kind     SymbolKind `json:"kind"`
	Location Location   `json:"location"`
}

// initializeResult requests full text synchronization, since the whole text is parsed again anyway.
const initializeResult = `{
	"serverInfo": {"name": "yisp"},
	"capabilities": {
		"positionEncoding": "utf-16",
		"textDocumentSync": {"openClose": true, "change": 1, "save": true},
		"definitionProvider": true,
		"hoverProvider": true,
		"documentSymbolProvider": true,
		"completionProvider": {"triggerCharacters": ["!", "*", ".", "/"]}
	}
}`

// codeNotInitialized is the error code for a request that comes before "initialize".
const codeNotInitialized = -32002
