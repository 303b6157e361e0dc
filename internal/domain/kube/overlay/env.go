package overlay

import (
	"bufio"
	"strings"
	"unicode"

	"yisp/eval"
	"yisp/internal/diag"
	"yisp/internal/format"
	"yisp/internal/format/syntax"
	"yisp/internal/provenance"
	"yisp/value"
)

// ReadEnv returns the variables in a generator's env file, where name is the loader's name for it. As in Kustomize, the
// value is everything after the equals sign, including quotes, white space and comments.
func ReadEnv(t *eval.Thread, name string) ([]value.Entry, error) {
	docs, err := t.Decode(name, format.Reader{Name: "a generator's variables", Decode: decodeEnv})
	variables := make([]value.Entry, len(docs))
	for i, doc := range docs {
		variables[i] = doc.Entries()[0]
	}
	return variables, err
}

// decodeEnv returns a one-entry map for each variable, so that the generator can reject a duplicate key.
func decodeEnv(file *diag.File, _ *provenance.Origins) ([]value.Value, error) {
	if err := syntax.ValidateText(file); err != nil {
		return nil, err
	}
	var variables []value.Value
	end := 0
	for line := range strings.Lines(file.Text) {
		end += len(line)
		if len(line) > bufio.MaxScanTokenSize {
			err := diag.Errorf(file.Pos(end-len(line)),
				"Kustomize drops a line of over 64 KiB, and all that follows it")
			return nil, err.Hint("put the value in a separate file")
		}
		line = strings.TrimLeftFunc(line, unicode.IsSpace)
		start := end - len(line)
		line, isTerminated := strings.CutSuffix(line, "\n")
		if !isTerminated {
			line = strings.TrimSuffix(line, "\r")
		}
		key, text, _ := strings.Cut(line, "=")
		if key == "" || key[0] == '#' {
			continue
		}
		variables = append(variables, value.NewMap(value.Entry{
			Key:   value.NewString(key).At(value.Origin(file.Pos(start))),
			Value: value.NewString(text).At(value.Origin(file.Pos(min(start+len(key)+1, end-1)))),
		}))
	}
	return variables, nil
}
