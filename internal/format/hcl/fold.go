package hcl

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Fold calls combine for each node under root in post-order, with the results of its children.
// It returns the result of root.
func Fold[T any](root hclsyntax.Node, combine func(node hclsyntax.Node, children []T) T) T {
	w := &foldWalker[T]{combine: combine, stack: make([][]T, 1)}
	_ = hclsyntax.Walk(root, w) // The walker returns no diagnostics.
	return w.stack[0][0]
}

type foldWalker[T any] struct {
	combine func(hclsyntax.Node, []T) T
	stack   [][]T // for each node that has been entered, the results of its children so far
}

func (w *foldWalker[T]) Enter(hclsyntax.Node) hcl.Diagnostics {
	w.stack = append(w.stack, nil)
	return nil
}

func (w *foldWalker[T]) Exit(node hclsyntax.Node) hcl.Diagnostics {
	top := len(w.stack) - 1
	w.stack[top-1] = append(w.stack[top-1], w.combine(node, w.stack[top]))
	w.stack = w.stack[:top]
	return nil
}
