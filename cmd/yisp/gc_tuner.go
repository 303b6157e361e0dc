package main

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

const (
	// minHeapSize is the heap size below which there is no collection. Most builds stay below it.
	minHeapSize = 32 << 20
	// runtimeMinHeapGoal is Go's minimum heap goal at GOGC=100.
	runtimeMinHeapGoal = 4 << 20
	// hugePageThreshold is the input size above which huge pages are worth the millisecond that they cost.
	hugePageThreshold = 256 << 10
	// perFileOverhead is the input size that allocates as much as starting a parser does.
	perFileOverhead = 1 << 10
	// maxMemory stops a build that the step limit should have stopped first.
	maxMemory = 2560 << 20
)

// gcTuner tunes Go's garbage collector for a short process that allocates mostly garbage.
type gcTuner struct {
	stop      context.CancelCauseFunc
	bytesRead atomic.Int64
	// isUnlimited is set if the user has raised a limit, which disables maxMemory.
	isUnlimited atomic.Bool
	// mu guards changes of the GC percentage.
	mu sync.Mutex
}

// gcTunerKey is the context key of the gcTuner.
type gcTunerKey struct{}

// newGCTuner controls the GC percentage, unless the user has set GOGC.
func newGCTuner(stop context.CancelCauseFunc) *gcTuner {
	c := &gcTuner{stop: stop}
	if os.Getenv("GOGC") == "" {
		c.setPercent(computeGCPercent(0))
	}
	return c
}

// computeGCPercent allows the heap to grow by minHeapSize or by twice live, whichever is more.
func computeGCPercent(live uint64) uint64 {
	if live > maxMemory/4 {
		return 25 // Tripling a heap this large would exceed maxMemory.
	}
	return max(200, 100*minHeapSize/max(live, runtimeMinHeapGoal))
}

// setPercent sets the GC percentage until the next collection, and schedules adjustAfterGC.
func (c *gcTuner) setPercent(percent uint64) {
	debug.SetGCPercent(int(percent))
	runtime.AddCleanup(new([32]byte), c.adjustAfterGC, percent)
}

// adjustAfterGC runs after each collection, with the percentage that was in effect.
func (c *gcTuner) adjustAfterGC(percent uint64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	// Package runtime/metrics reports the live heap directly, but linking it slows every start.
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	live := stats.NextGC * 100 / (100 + percent)
	if live > maxMemory && !c.isUnlimited.Load() {
		c.stop(fmt.Errorf("the build exceeded the memory limit of %d MiB; --max-steps or --max-size lifts it",
			maxMemory>>20))
	}
	c.setPercent(computeGCPercent(live))
}

// onRead is for Options.OnRead. It requests huge pages once the input exceeds hugePageThreshold.
func (c *gcTuner) onRead(size int64) {
	size += perFileOverhead
	total := c.bytesRead.Add(size)
	if total < hugePageThreshold || total-size >= hugePageThreshold {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	percent := debug.SetGCPercent(-1)
	useHugePages(minHeapSize)
	debug.SetGCPercent(percent)
}
