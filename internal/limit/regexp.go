package limit

import (
	"fmt"
	"regexp"
	"regexp/syntax"
)

// Regexp is a regular expression with an estimate of its matching cost.
type Regexp struct {
	*regexp.Regexp
	size int64 // of the compiled program, which repetition makes far longer than the pattern
}

// CompileRegexp rejects a pattern that is invalid, or too large to match in bounded memory.
func CompileRegexp(pattern string) (*Regexp, error) {
	const maxInstructions, maxGroups = 100_000, 200
	tooLarge := fmt.Errorf("the regular expression exceeds the limit of %d instructions or %d groups",
		maxInstructions, maxGroups)
	if len(pattern) > 4*maxInstructions {
		return nil, tooLarge
	}
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil, err
	}
	size := estimateProgramSize(parsed)
	if size > maxInstructions || parsed.MaxCap() > maxGroups {
		return nil, tooLarge
	}
	re, err := regexp.Compile(pattern)
	if err != nil {
		return nil, err
	}
	// Each thread of the matcher copies the bounds of every group.
	const groupsPerStep = 16
	return &Regexp{Regexp: re, size: size * int64(1+parsed.MaxCap()/groupsPerStep)}, nil
}

// estimateProgramSize estimates the number of instructions that an expression compiles to.
func estimateProgramSize(re *syntax.Regexp) int64 {
	size := int64(1)
	if re.Op == syntax.OpLiteral {
		size = int64(len(re.Rune))
	}
	for _, sub := range re.Sub {
		size += estimateProgramSize(sub)
	}
	if re.Op == syntax.OpRepeat {
		size *= int64(max(re.Min, re.Max, 1))
	}
	return size
}

// MatchCost bounds the steps for one pass over length bytes.
func (re *Regexp) MatchCost(length int) int64 { return 1 + int64(length+1)*re.size/8 }
