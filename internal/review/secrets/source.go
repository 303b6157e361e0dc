package secrets

import (
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/format/syntax"
	"yisp/internal/traverse"
	"yisp/value"
)

type tokenKind uint8

const (
	keyToken tokenKind = iota
	literalToken
	tagToken // a tag or an anchor
	referenceToken
	commentToken
	unparsedToken // a value in text that does not parse
)

// token is a part of a source file that may have to be redacted.
type token struct {
	diag.Span
	kind    tokenKind
	text    string // a literal's value, or a name with its first character
	context keyContext
	// isInput is set if the syntax tree does not show the value's destination, so that it may become a secret. An input
	// is marked isIdentifier instead if it has a key such as name, or is the name of a builtin.
	isInput, isIdentifier bool
	// isInValuesFile is set in a values file, where an undefined name is more likely a password than a typo.
	isInValuesFile bool
	names          *nameList
	// isArgument is set for an argument of a call, and hasArguments for a tag that is followed by a value.
	isArgument, hasArguments bool
	// origin is the position that a build's values have. It is that of a literal's tag, if it has one.
	origin diag.Pos
	// end is the offset at which the value ends, which for a tag is after its arguments.
	end int
}

// tokenizedSource is the tokens of a file, or of some documents in a large one. It is immutable after buildTokens.
type tokenizedSource struct {
	file   *diag.File
	part   diag.Span
	tree   syntaxTree
	tokens []token // in order, without the keys
	// bindings has the names that the file binds.
	bindings map[string]bool
	flows    []dataFlow
	// isBuiltin reports whether a tag, without its !, needs no definition.
	isBuiltin func(name string) bool
	isParsed  bool
	// hasSink is set if a value from elsewhere may become a secret in this file.
	hasSink bool
	// hasComparison is set if the file compares values, so that an input may equal a secret.
	hasComparison bool
	// loadPaths are the paths of the programs that the file loads. A computed path is "".
	loadPaths []string
}

func newSource(file *diag.File, part diag.Span, isBuiltin func(string) bool) *tokenizedSource {
	return &tokenizedSource{file: file, part: part, isBuiltin: isBuiltin, bindings: map[string]bool{"values": true}}
}

// buildTokens divides the file into tokens, given its tree and the context of its documents.
func (s *tokenizedSource) buildTokens(parsed syntaxTree, c keyContext, isInput bool) {
	s.tree = parsed
	for _, doc := range parsed.docs {
		s.addValue(doc, token{context: c, isInput: isInput, names: &nameList{name: filepath.Base(s.file.Path)}})
	}
	slices.SortStableFunc(s.tokens, func(a, b token) int { return a.From - b.From })
	covered := s.tokens
	s.tokens, s.tree.docs, s.tree.endOffsets = nil, nil, nil
	s.isParsed = len(parsed.docs) > 0
	end := s.part.From
	for _, t := range covered {
		s.addUnparsedText(diag.Span{From: end, To: t.From})
		if t.kind != keyToken && t.To > end {
			s.tokens = append(s.tokens, t)
		}
		end = max(end, t.To)
	}
	s.addUnparsedText(diag.Span{From: end, To: s.part.To})
}

// addValue adds the tokens of v, and returns the offset at which v ends. The token t has what v inherits.
func (s *tokenizedSource) addValue(v value.Value, t token) (end int) {
	offset := s.file.Offset(diag.Pos(v.Origin()))
	if !s.tree.isHCL && v.Is(value.Collections) {
		t.origin = 0
	} else if t.origin == 0 && !v.Is(value.Collections) {
		t.origin = s.file.Pos(offset)
	}
	switch v.Kind() {
	case value.Tagged:
		return s.addTagged(v, offset, t)
	case value.Map:
		end = s.addMap(v, t)
	case value.List:
		for index, item := range v.Items() {
			end = max(end, s.addValue(item, newListItemToken(t, v, index)))
		}
	case value.Null:
		if !s.tree.isComplete {
			return 0 // An empty node has no source text.
		}
		fallthrough
	default:
		t.kind, t.text = literalToken, v.Text()
		if t.isInput && (isIdentifierKey(t.context.key) && !isAssignment(t.text) || s.isBuiltin(t.text)) {
			t.isInput, t.isIdentifier = false, true
		}
		s.addInterpolations(t)
		return s.addToken(t, offset)
	}
	if offset >= 0 && offset < len(s.file.Text) && strings.IndexByte("[{", s.file.Text[offset]) >= 0 {
		end = max(end, offset)
		return end + strings.IndexAny(s.file.Text[end:], "]}") + 1
	}
	return end
}

// addInterpolations records the references in the literal t.
func (s *tokenizedSource) addInterpolations(t token) {
	isTemplate := t.context.tag == "fmt" || t.context.level > public && t.context.domains.IsPlaceholder(t.text)
	s.hasSink = s.hasSink || isTemplate && t.context.level > public
	if !containsAny(t.text, "(*", "${") {
		return
	}
	for _, reference := range referencePattern().FindAllString(t.text, -1) {
		s.addReference(reference, t)
	}
	for _, reference := range findCredentialInterpolations(t.text, t.context) {
		s.hasSink, t.context.level = true, credential
		s.addReference(reference, t)
	}
}

// referencePattern matches a reference in a fmt string, and a Terraform variable or local value.
var referencePattern = compileLazily(`(?:\(\*|\b(?:var|local)\.)[\w.?=-]+`)

// newListItemToken returns what the item at index in list inherits from t.
func newListItemToken(t token, list value.Value, index int) token {
	tag := t.context.tag
	t.context, t.isArgument = t.context.enterItem(list, index), tag != ""
	switch {
	case tag == "lambda" && index == 0 && list.Item(0).Kind() == value.List, tag == "assert" && index == 1:
		t.context.level, t.isInput = public, false // These are parameter names, and a message.
	case index == 0 && list.Len() > 1 && slices.Contains([]string{"if", "when", "assert", "let", "for"}, tag):
		t.context.level = public // A condition and a binding are not part of the result.
	}
	return t
}

func (s *tokenizedSource) addMap(m value.Value, t token) (end int) {
	c := t.context
	parent := c.newParentMap(m)
	// Any program may be merged into a Secret.
	s.hasSink = s.hasSink || c.domains.IsSecretKey(parent, "data")
	t.isInput, t.isArgument = t.isInput && !c.domains.IsResource(parent), false
	for _, e := range m.Entries() {
		isStray := strings.Contains(e.Name(), "=") || c.level == secret && strings.ContainsAny(e.Name(), ": ") ||
			e.Value.Kind() == value.Null && !s.isFollowedByColon(e.Key)
		if e.Key.Kind() != value.String || isStray {
			// This key is computed, or is part of a value that lacks its quotes, as in {password: a,b}.
			stray := t
			stray.isInput = true
			if previous := len(s.tokens) - 1; previous >= 0 && s.tokens[previous].context.parent == parent {
				stray.context = s.tokens[previous].context
			}
			if key, _, hasColon := strings.Cut(e.Name(), ":"); hasColon {
				stray.context.level = max(stray.context.level, c.enterField(parent, key).level)
			}
			end = max(end, s.addValue(e.Key, stray))
		} else {
			end = max(end, s.addToken(token{text: e.Name()}, s.file.Offset(diag.Pos(e.Key.Origin()))))
		}
		field := t
		field.context, field.names = c.enterField(parent, e.Name()), t.names.enter(e.Name())
		field.isInput = t.isInput || c.domains.IsInputKey(parent, e.Name())
		if c.tag == "import" {
			field.context.level, field.isInput = public, false
		}
		end = max(end, s.addValue(e.Value, field))
	}
	return end
}

func (s *tokenizedSource) isFollowedByColon(key value.Value) bool {
	span := syntax.FindScalar(s.file.Text, s.file.Offset(diag.Pos(key.Origin())), key.Str())
	return s.tree.isComplete || strings.HasPrefix(strings.TrimLeft(s.file.Text[span.To:], " "), ":")
}

func (s *tokenizedSource) addTagged(v value.Value, offset int, t token) (end int) {
	tag, inner := v.Tag()
	name := strings.TrimLeft(tag, "!&*")
	group, _, _ := strings.Cut(name, ".")
	tagTok := t
	tagTok.kind, tagTok.text, tagTok.hasArguments = tagToken, tag, inner.Kind() != value.Null
	switch {
	case strings.HasPrefix(tag, "*"):
		tagTok.kind = referenceToken
		s.hasSink = s.hasSink || t.context.level > public
		s.addReference(tag, t)
		if t.isArgument { // A function that is passed to a call may be applied to the other arguments.
			s.flows = append(s.flows, dataFlow{
				name: t.names.name, targets: &nameList{name: getLastNameSegment(tag) + "()"},
			})
		}
		if s.tree.isHCL && (strings.ContainsAny(name, ".[") || slices.Contains(s.tree.loopNames, name)) {
			return s.tree.endOffsets[offset] // Only a single name may be a value without its quotes.
		}
		return s.addToken(tagTok, offset)
	case s.tree.isHCL:
		if name == "sensitive" {
			t.context.level = secret
		}
		return s.addValue(inner, t)
	case strings.HasPrefix(tag, "&"):
		s.bindings[name] = true
		t.context.level, t.isInput = max(t.context.level, public.enterKey(name)), true
		if inner.Kind() == value.String {
			tagTok.context = t.context // The value has the position of its anchor.
		}
	case name == "import" || name == "include" || name == "ref":
		s.addLoadPaths(inner)
		fallthrough
	case group == "files" || name == "schema" || name == "error" || isReferenceTag(tag):
		s.hasSink = s.hasSink || t.context.level > public
		s.addLoads(inner, t)
		t.context.level, t.isInput = public, false // The arguments are paths, types or messages.
	case inner.Is(value.Collections):
		s.hasSink = s.hasSink || group == "helm"
		// A name that is bound, and an argument of the program's own function, may be used anywhere.
		t.isInput = t.isInput || !s.isBuiltin(name) || name == "let" || name == "for" || name == "lambda"
		if inner.Kind() == value.Map && t.context.level < secretExpression {
			tagTok.context.level = public // Under a name such as "secret", this call more likely returns an object.
		}
	}
	if strings.HasPrefix(tag, "!") {
		t.context.tag, t.isArgument = name, true
		s.addBindings(name, inner, t)
		s.hasComparison = s.hasComparison || isComparison(name)
		if isComparison(name) && readsCredential(inner) {
			t.context.level = max(t.context.level, credential) // What a credential is compared with may equal it.
		}
	}
	t.names = t.names.enter(getLastNameSegment(name))
	index := len(s.tokens)
	end = max(s.addToken(tagTok, offset), s.addValue(inner, t))
	s.tokens[index].end = end
	return end
}

// addBindings records the names that the call t of function binds.
func (s *tokenizedSource) addBindings(function string, arguments value.Value, t token) {
	if !slices.Contains([]string{"let", "for", "lambda", "import"}, function) {
		return
	}
	for _, name := range slices.Concat(arguments.Names(), arguments.Item(0).Names()) {
		s.bindings[name] = true
	}
	for _, parameter := range arguments.Item(0).Items() {
		for parameter.Kind() == value.Tagged {
			_, parameter = parameter.Tag()
		}
		s.bindings[parameter.Str()] = true
		// A positional parameter may be any argument of a call of the function's name.
		targets := &nameList{name: parameter.Str()}
		s.flows = append(s.flows, dataFlow{name: t.names.name, targets: targets})
		s.flows = append(s.flows, dataFlow{name: t.names.name + "()", targets: targets})
	}
}

func isComparison(function string) bool {
	switch function {
	case "eq", "==", "neq", "!=", "=", "regex.match", "lists.contains",
		"strings.contains", "strings.starts-with", "strings.ends-with":
		return true
	}
	return false
}

// readsCredential reports whether v, or an argument at any depth in it, is a reference to a credential.
func readsCredential(v value.Value) bool {
	if v.Kind() != value.Tagged {
		return slices.ContainsFunc(v.Items(), readsCredential)
	}
	tag, inner := v.Tag()
	if reference, isReference := strings.CutPrefix(tag, "*"); isReference {
		return getPathSensitivity(reference) > public
	}
	return !isComparison(strings.TrimPrefix(tag, "!")) && readsCredential(inner)
}

func (s *tokenizedSource) addLoadPaths(v value.Value) {
	traverse.VisitLeaves(v, func(leaf value.Value) {
		path, _, _ := strings.Cut(leaf.Str(), "#")
		s.loadPaths = append(s.loadPaths, path)
	})
}

// addToken adds t, which starts at offset, and returns the offset at which it ends.
func (s *tokenizedSource) addToken(t token, offset int) (end int) {
	if end, isKnown := s.tree.endOffsets[offset]; isKnown {
		t.Span = diag.Span{From: offset, To: end}
	} else {
		t.Span = syntax.FindScalar(s.file.Text, offset, t.text)
	}
	t.end = t.To
	s.tokens = append(s.tokens, t)
	return t.To
}

// getTokens returns the tokens that overlap span.
func (s *tokenizedSource) getTokens(span diag.Span) []token {
	first := sort.Search(len(s.tokens), func(i int) bool { return s.tokens[i].To > span.From })
	last := sort.Search(len(s.tokens), func(i int) bool { return s.tokens[i].From >= span.To })
	return s.tokens[first:max(first, last)]
}

// getValueTokens returns the tokens of the scalar, the reference or the call at pos.
func (s *tokenizedSource) getValueTokens(pos diag.Pos) []token {
	offset := s.file.Offset(pos)
	next := s.getTokens(diag.Span{From: offset, To: len(s.file.Text)})
	if len(next) == 0 || next[0].From > offset && next[0].origin != pos {
		return nil
	}
	return s.getTokens(diag.Span{From: offset, To: next[0].end})
}
