package emit

import (
	"strings"

	"yisp/internal/provenance"
	"yisp/value"
)

// MayBeCommitID reports whether v is a number whose literal is only digits around an e, like the commit id 94940e5, and
// is valid in format. A program that reads that number as a string needs the literal unchanged.
func MayBeCommitID(v value.Value, format Format) bool {
	if v.Kind() != value.Float {
		return false
	}
	literal := v.Text()
	hasLeadingZero := len(literal) > 1 && literal[0] == '0' && literal[1] >= '0' && literal[1] <= '9'
	return strings.EqualFold(strings.Trim(literal, "0123456789"), "e") && (format == YAML || !hasLeadingZero)
}

// CheckNotCommitID rejects a number that is written like an abbreviated commit id, since data cannot keep its text.
func CheckNotCommitID(origins *provenance.Origins, v value.Value) error {
	const minCommitIDLength = 7
	if !v.IsOctal() && !MayBeCommitID(v, YAML) || len(v.Text()) < minCommitIDLength {
		return nil
	}
	return origins.Errorf(v, "%s looks like a commit id, but YAML reads it as a number", v.Text()).
		Hint("put it in quotes; if a number is intended, write it as in 1e+6 or 0o644")
}
