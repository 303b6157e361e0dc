package validation

import (
	"errors"
	"regexp"
	"slices"
	"testing"

	"yisp"
)

// AssertResult fails the test unless yisp's err and warnings for the case match its recorded result.
func (c Case) AssertResult(t *testing.T, err error, warnings []yisp.Problem) {
	t.Helper()
	var buildError *yisp.Error
	switch c.Expected {
	case Accepted, Warning:
		if err != nil {
			t.Errorf("expected no error, got: %v\ndocument:\n%.2000s", err, c.YAML)
		}
		if c.Expected == Warning {
			c.assertFieldIsNamed(t, warnings)
		}
	case Rejected, RejectedByYisp:
		if !errors.As(err, &buildError) {
			t.Fatalf("expected a validation error, got: %v\ndocument:\n%.2000s", err, c.YAML)
		}
		c.assertFieldIsNamed(t, buildError.Problems)
	default:
		t.Fatalf("unknown result %q", c.Expected)
	}
}

func (c Case) assertFieldIsNamed(t *testing.T, problems []yisp.Problem) {
	t.Helper()
	var messages []string
	for _, problem := range problems {
		messages = append(messages, problem.Message)
	}
	field := regexp.MustCompile(`(^|\W)` + regexp.QuoteMeta(c.Field) + `(\W|$)`)
	if c.Field != "" && !slices.ContainsFunc(messages, field.MatchString) {
		t.Errorf("expected a diagnostic that names %q, got %.300q", c.Field, messages)
	}
}
