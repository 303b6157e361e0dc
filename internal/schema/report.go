package schema

// This file formats and positions a Checker's violations.

import (
	"cmp"
	"fmt"
	"strings"

	"yisp/internal/diag"
	"yisp/value"
)

// MaxViolations is the number of violations reported before the rest are omitted.
const MaxViolations = 100

// Path locates a descendant of a value.
type Path []Segment

// Segment is a key, or else an index.
type Segment struct {
	Key   string
	Index int // -1 for a key
}

// String formats the path as in spec.ports[0].name.
func (p Path) String() string {
	var b strings.Builder
	for i, step := range p {
		switch {
		case step.Index >= 0:
			fmt.Fprintf(&b, "[%d]", step.Index)
		case i > 0:
			b.WriteString("." + step.Key)
		default:
			b.WriteString(step.Key)
		}
	}
	return b.String()
}

// reportf records a violation at the current path. The formatted text follows that path in the message. It returns the
// error for adding hints.
func (c *Checker) reportf(at value.Value, format string, args ...any) *diag.Error {
	if !c.markFailed() {
		return new(diag.Error)
	}
	err := c.newViolation(c.Origins.Pos(at), fmt.Sprintf(format, args...))
	err.End = c.Origins.End(at)
	c.addViolation(err, false)
	return err
}

// Report records a violation that the caller has found at subpath of the value being inspected. The message follows the
// full path. It returns the error for adding hints.
func (c *Checker) Report(subpath Path, at value.Value, message string) *diag.Error {
	if c.shouldSkip(at) {
		return new(diag.Error)
	}
	depth := len(c.path)
	c.path = append(c.path, subpath...)
	err := c.reportf(at, "%s", message)
	c.path = c.path[:depth]
	return err
}

// Path returns the path of the value being inspected. The caller must not retain it.
func (c *Checker) Path() Path { return c.path }

// reportUnknownField records that a map has an entry that its schema does not allow.
func (c *Checker) reportUnknownField(e value.Entry, known []string) {
	if !c.markFailed() {
		return
	}
	err := c.newViolation(c.Origins.KeyPos(e), fmt.Sprintf("has no field %q", e.Name()))
	err.Suggest(e.Name(), known)
	c.addViolation(err, true)
}

// markFailed records that the value is invalid, and reports whether a violation should be reported.
func (c *Checker) markFailed() bool {
	c.hasFailed = true
	return c.speculativeDepth == 0 && len(c.errs) < MaxViolations
}

func (c *Checker) newViolation(pos diag.Pos, message string) *diag.Error {
	err := diag.Errorf(pos, "%s %s", cmp.Or(c.path.String(), c.subject), message)
	err.Secret = c.isPathSensitive()
	return err
}

func (c *Checker) addViolation(err *diag.Error, unknownField bool) {
	if c.AnnotateViolation != nil {
		c.AnnotateViolation(err, unknownField)
	}
	c.errs = append(c.errs, err)
}

func (c *Checker) isPathSensitive() bool { return c.IsSensitive != nil && c.IsSensitive(c.path) }

// formatOrRedact returns form(v), or only the kind of v if the current path is sensitive. Every message must format
// values through it.
func (c *Checker) formatOrRedact(v value.Value, form func(value.Value) string) string {
	if c.isPathSensitive() {
		return v.Kind().Describe()
	}
	return form(v)
}

// describeOrRedact is formatOrRedact with Value.Describe, which includes the kind.
func (c *Checker) describeOrRedact(v value.Value) string {
	return c.formatOrRedact(v, value.Value.Describe)
}
