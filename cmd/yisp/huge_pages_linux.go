package main

import (
	"runtime"
	"syscall"
)

// useHugePages asks the kernel to back the next part of the heap with huge pages. Touching
// fresh memory a small page at a time is otherwise a quarter of a build.
func useHugePages(size int) {
	block := make([]byte, size)
	_ = syscall.Madvise(block, syscall.MADV_HUGEPAGE) // It is only advice, so a failure is harmless.
	// A collection returns the block to the allocator, which allocates the next values from it.
	runtime.GC()
}
