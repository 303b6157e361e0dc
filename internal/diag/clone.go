package diag

import (
	"slices"
	"sync"
)

// Clone returns a deep copy of err if it is an *Error or a List, and otherwise err itself. At, Via and Hint modify
// those types in place, so a cache must return a clone to each caller.
func Clone(err error) error {
	switch err := err.(type) { //nolint:errorlint // At and Via modify only errors that are not wrapped.
	case *Error:
		return err.clone()
	case List:
		clones := make(List, len(err))
		for i, original := range err {
			clones[i] = original.clone()
		}
		return clones
	}
	return err
}

func (e *Error) clone() *Error {
	clone := *e
	clone.Hints = slices.Clone(e.Hints)
	clone.Related = slices.Clone(e.Related)
	clone.Trace = slices.Clone(e.Trace)
	return &clone
}

// OnceValues is sync.OnceValues for a result that several builds share: each call returns a Clone of the error.
func OnceValues[T any](compute func() (T, error)) func() (T, error) {
	once := sync.OnceValues(compute)
	return func() (T, error) {
		result, err := once()
		return result, Clone(err)
	}
}
