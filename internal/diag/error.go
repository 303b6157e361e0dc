package diag

import (
	"errors"
	"fmt"
	"slices"
	"sync"
)

// Error is a diagnostic at a source position. NewReport converts it to a Problem.
type Error struct {
	Pos     Pos
	End     Pos  // the end of the source range; if zero, the range is the token at Pos
	Rule    Rule // empty unless a validator reported the error
	Message string
	Hints   []string
	Related []LabeledPos // other positions that contributed
	Trace   []LabeledPos // the calls and includes that led here, innermost first
	Secret  bool         // the value at Pos is a secret, whatever its line looks like
	Warning bool
	IsTypo  bool // the message is about a name that is a near match of a known one
	cause   error
}

// Rule identifies a validation rule, such as "kubernetes/unknown-field".
type Rule string

type LabeledPos struct {
	Pos   Pos
	Label string
}

// Errorf returns an Error at pos. As in fmt.Errorf, %w wraps a cause.
func Errorf(pos Pos, format string, args ...any) *Error {
	err := fmt.Errorf(format, args...)
	return &Error{Pos: pos, Message: err.Error(), cause: errors.Unwrap(err)}
}

func (e *Error) Error() string { return e.Message }
func (e *Error) Unwrap() error { return e.cause }

// WithCause sets the cause for errors.Is, without changing the message.
func (e *Error) WithCause(cause error) *Error {
	e.cause = cause
	return e
}

// Hint adds a suggested fix.
func (e *Error) Hint(format string, args ...any) *Error {
	e.Hints = append(e.Hints, fmt.Sprintf(format, args...))
	return e
}

// Suggest adds a hint with the near match of word among candidates, if there is one.
func (e *Error) Suggest(word string, candidates []string) *Error {
	if near := FindNearMatch(word, candidates); near != "" {
		e.Hint("did you mean %q?", near)
	}
	return e
}

// AddRelated adds a related position, unless pos is zero or is e.Pos.
func (e *Error) AddRelated(pos Pos, label string) *Error {
	if pos != 0 && pos != e.Pos {
		e.Related = append(e.Related, LabeledPos{pos, label})
	}
	return e
}

// Warnings collects diagnostics that do not stop a command. It is safe for concurrent use.
type Warnings struct {
	mu   sync.Mutex
	list List
	seen map[LabeledPos]bool
}

// Add records warning, unless one with the same position and message exists. The caller must not modify it afterwards.
func (w *Warnings) Add(warning *Error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	key := LabeledPos{warning.Pos, warning.Message}
	if w.seen[key] {
		return
	}
	if w.seen == nil {
		w.seen = map[LabeledPos]bool{}
	}
	w.seen[key] = true
	warning.Warning = true
	w.list = append(w.list, warning)
}

// List returns the warnings in the order in which they were added.
func (w *Warnings) List() List {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.list)
}

// List is several errors, reported together.
type List []*Error

func (l List) Error() string { return l[0].Message }
func (l List) Unwrap() error { return l[0] }

// Err returns l, or nil when it is empty.
func (l List) Err() error {
	if len(l) == 0 {
		return nil
	}
	return l
}

// AsList returns the errors in err, and sets Pos to pos on those that have no position.
func AsList(pos Pos, err error) List {
	var list List
	switch err := err.(type) { //nolint:errorlint // a wrapper's own words must not be dropped
	case List:
		list = err
	case *Error:
		list = List{err}
	default:
		list = List{{Message: err.Error(), cause: err}}
	}
	for _, e := range list {
		if e.Pos == 0 {
			e.Pos = pos
		}
	}
	return list
}

// AddCallSite adds the call or include at pos to the trace of the last error in err.
func AddCallSite(err error, pos Pos, label string) error {
	list := AsList(pos, err)
	last := list[len(list)-1]
	previous := LabeledPos{Pos: last.Pos}
	if len(last.Trace) > 0 {
		previous = last.Trace[len(last.Trace)-1]
	}
	// A call site repeats consecutively only in a recursive call.
	if pos != 0 && (previous.Pos != pos || previous.Label == label) {
		last.Trace = append(last.Trace, LabeledPos{pos, label})
	}
	return list
}
