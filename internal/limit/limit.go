// Package limit meters a build's work, and defines the errors for exceeded limits.
package limit

import (
	"context"
	"fmt"

	"yisp/internal/diag"
	"yisp/value"
)

// The limits that flags can raise.
const (
	DefaultSteps = 100_000_000
	DefaultSize  = 256 << 20
)

// The cost of allocating one item or entry, so that the step limit also bounds memory.
const (
	ItemSteps  = 2
	EntrySteps = 4
)

// EditCost returns the steps for changing one child of v. A small collection is copied entirely. A large one copies
// about as much, plus its depth histogram.
func EditCost(v value.Value) int64 {
	const maxCopied, stepsPerChild, depthsPerStep = 32, 3, 8
	return EntrySteps + int64(stepsPerChild*min(v.Len(), maxCopied)+v.Depth()/depthsPerStep)
}

// CopyCost returns the steps for copying v within a document. The copy shares v's memory, but a later pass or a
// recording build may allocate each of its nodes, and repeated copies can double their number.
func CopyCost(v value.Value) int64 {
	const stepsPerNode = 32
	if v.Depth() == 0 {
		return v.ExpandedSize()
	}
	return v.ExpandedSize() * stepsPerNode
}

// EqualCost bounds the work of value.Equal.
func EqualCost(a, b value.Value) int64 {
	if a.Same(b) || a.Len() != b.Len() {
		return 1
	}
	return min(a.ExpandedSize(), b.ExpandedSize())
}

// IsLargeEnoughToCache reports whether v is large enough that a cache lookup is much faster than processing it again.
func IsLargeEnoughToCache(v value.Value) bool {
	const minSize = 256
	return v.Depth() > 0 && v.ExpandedSize() >= minSize
}

// Meter counts steps against a limit, and periodically checks for cancellation. It is not safe for concurrent use.
type Meter struct {
	stepsUntilPoll int64 // the steps until the context is next checked
	stepsAfterPoll int64 // the steps that remain after those
	limit          int64
	ctx            context.Context
}

// NewMeter returns a meter with the given number of steps.
func NewMeter(ctx context.Context, steps int64) Meter {
	return Meter{stepsAfterPoll: steps, limit: steps, ctx: ctx}
}

// Charge counts n steps.
func (m *Meter) Charge(n int64) error {
	m.stepsUntilPoll -= n
	if m.stepsUntilPoll < 0 {
		return m.pollAndCheckLimit()
	}
	return nil
}

// TryCharge is the inlinable fast path of Charge. If it returns false, the caller must call Charge(0).
func (m *Meter) TryCharge(n int64) bool {
	m.stepsUntilPoll -= n
	return m.stepsUntilPoll >= 0
}

// pollAndCheckLimit moves steps from stepsAfterPoll to stepsUntilPoll, and returns an error if the limit is exceeded or
// the build is cancelled.
func (m *Meter) pollAndCheckLimit() error {
	const pollInterval = 1 << 14
	total := m.stepsAfterPoll + m.stepsUntilPoll
	if total < 0 {
		return diag.Errorf(0, "the build exceeded the limit of %d steps", m.limit).
			Hint("check for infinite recursion or exponentially growing data, or raise the limit with --max-steps")
	}
	m.stepsUntilPoll = min(total, pollInterval)
	m.stepsAfterPoll = total - m.stepsUntilPoll
	return context.Cause(m.ctx)
}

// NewSizeError returns the error for a file, string or output that exceeds maxSize.
func NewSizeError(subject string, maxSize int64) *diag.Error {
	size := fmt.Sprintf("%d bytes", maxSize)
	if maxSize%(1<<20) == 0 {
		size = fmt.Sprintf("%d MiB", maxSize>>20)
	}
	return diag.Errorf(0, "%s exceeds the size limit of %s", subject, size).Hint("raise the limit with --max-size")
}

// CheckItemCount returns an error if n exceeds value.MaxItems.
func CheckItemCount(n int64) error {
	if n > value.MaxItems {
		return diag.Errorf(0, "the list exceeds the limit of %d items", value.MaxItems)
	}
	return nil
}

// CheckDepthAndLength returns an error if v is too deep or too long. Every new collection is checked, which lets other
// code recurse without a depth counter.
func CheckDepthAndLength(v value.Value) error {
	if v.Depth() > value.MaxDepth {
		return NewDepthError()
	}
	return CheckItemCount(int64(v.Len()))
}

// NewDepthError returns the error for data that is nested too deeply.
func NewDepthError() *diag.Error {
	return diag.Errorf(0, "data nesting exceeds the limit of %d levels", value.MaxDepth)
}
