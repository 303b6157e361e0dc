package secrets

import (
	"strings"

	"yisp/internal/diag"
)

// punctuation is what stays visible around the values in text that does not parse.
const punctuation = " \t\r\n-:=,[]{}"

var (
	commentPattern = compileLazily(`(?s:/\*.*?\*/)|(?:#|//).*`)
	// These are a key with its separator, and the header of an HCL block.
	keyPattern = compileLazily(`^(?:(?:export +)?[A-Za-z_$<][\w./<-]*(?::(?:\s|$)|\s+=|=[^=\s])|"[\w./ -]*"(?::|\s*=)` +
		`|[a-z_]+(?: +"[\w-]+")* +\{)`)
	indicatorPattern   = compileLazily(`^(?:[|>][-+\d]*|\.\.\.|\?)(?:\s|$)`)
	namePattern        = compileLazily(`^[!*][\w-]+`)
	valueEndPattern    = compileLazily(`,\s*"?[\w./-]+"?\s*(?::\s|=\s|:")`)
	blockHeaderPattern = compileLazily(`[|>][-+\d]*\s*(?:#.*)?\s*$`)
)

// addUnparsedText adds the tokens for text that is in no key, scalar or tag of the syntax tree.
func (s *tokenizedSource) addUnparsedText(gap diag.Span) {
	if gap.From >= gap.To || strings.Trim(s.file.Text[gap.From:gap.To], punctuation+"|>") == "" {
		return
	}
	text := s.file.Text[gap.From:gap.To]
	if s.tree.isComplete {
		for _, match := range commentPattern().FindAllStringIndex(text, -1) {
			s.addUnparsedToken(commentToken, diag.Span{From: gap.From + match[0], To: gap.From + match[1]})
		}
		return
	}
	const noBlock = -1
	offset, blockIndent := gap.From, noBlock
	for line := range strings.Lines(text) {
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		if indent <= blockIndent && strings.TrimSpace(line) != "" {
			blockIndent = noBlock
		}
		s.addUnparsedLine(strings.TrimRight(line, " \t\r\n"), offset, blockIndent == noBlock)
		if blockIndent == noBlock && strings.ContainsAny(line, "|>") && blockHeaderPattern().MatchString(line) {
			blockIndent = indent
		}
		offset += len(line)
	}
}

// addUnparsedLine adds tokens for all of line, which starts at offset, apart from its keys, its punctuation and the
// tags and references that are defined. A key is recognized only at the start, if allowsKey is set, and inside braces.
func (s *tokenizedSource) addUnparsedLine(line string, offset int, allowsKey bool) {
	isInBraces := false
	for rest := line; ; {
		trimmed := strings.TrimLeft(rest, punctuation)
		skipped := rest[:len(rest)-len(trimmed)]
		isInBraces = isInBraces || strings.Contains(skipped, "{")
		allowsKey = allowsKey || isInBraces && strings.ContainsAny(skipped, "{,")
		rest = trimmed
		start := len(line) - len(rest)
		if rest == "" {
			return
		}
		if indicator := indicatorPattern().FindString(rest); indicator != "" {
			rest = strings.TrimPrefix(rest, strings.TrimSpace(indicator))
			continue
		}
		if rest[0] == '#' && (start == 0 || line[start-1] == ' ' || line[start-1] == '\t') {
			s.addUnparsedToken(commentToken, diag.Span{From: offset + start, To: offset + len(line)})
			return
		}
		s.isParsed = false
		// In HCL, a string before a colon may be a branch of a condition.
		key := keyPattern().FindString(rest)
		if key != "" && allowsKey && (!s.tree.isHCL || !strings.Contains(key, ":")) {
			rest, allowsKey = rest[strings.LastIndexAny(key, ":={"):], false
			continue
		}
		word, _, hasMore := strings.Cut(strings.TrimPrefix(rest[:min(len(rest), maxNameLength)], "export "), " ")
		isKey := allowsKey && hasMore && isPlainName(strings.ReplaceAll(word, "_", "")) && isCredentialName(word)
		if word = strings.TrimRight(word, ",]}"); isKey || namePattern().MatchString(word) && s.isDefined(word[1:]) {
			rest = rest[strings.Index(rest, word)+len(word):] // This is a name, or a key that lacks its separator.
			allowsKey = allowsKey && !isKey
			continue
		}
		length := len(rest)
		if isInBraces {
			quoted := len(multilinePattern().FindString(rest))
			if next := valueEndPattern().FindStringIndex(rest[quoted:]); next != nil {
				length = quoted + next[0]
			}
		}
		length = max(1, len(strings.TrimRight(rest[:length], " ,]}")))
		s.addUnparsedToken(unparsedToken, diag.Span{From: offset + start, To: offset + start + length})
		rest = rest[length:]
	}
}

func (s *tokenizedSource) addUnparsedToken(kind tokenKind, span diag.Span) {
	text := s.file.Text[span.From:span.To]
	s.tokens = append(s.tokens, token{Span: span, kind: kind, text: text, isInput: true, end: span.To})
}
