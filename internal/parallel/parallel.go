// Package parallel distributes work across cores while keeping results in order, so that output never depends on the
// core count.
package parallel

import (
	"cmp"
	"iter"
	"runtime"
	"sync"
	"sync/atomic"
)

// taskQueue distributes the indexes 0 to count-1, each to one goroutine.
type taskQueue struct {
	count int
	next  atomic.Int64
}

func (t *taskQueue) take() (i int, ok bool) {
	i = int(t.next.Add(1)) - 1
	return i, i < t.count
}

// drain runs tasks until the queue is empty.
func (t *taskQueue) drain(work func(i int)) {
	for i, ok := t.take(); ok; i, ok = t.take() {
		work(i)
	}
}

// cancel discards the tasks that have not started.
func (t *taskQueue) cancel() { t.next.Store(int64(t.count)) }

// startWorkers drains the queue with perCore goroutines for each core, minus one for the calling goroutine.
func (t *taskQueue) startWorkers(perCore int, work func(i int)) *sync.WaitGroup {
	var workers sync.WaitGroup
	for range min(t.count, perCore*runtime.GOMAXPROCS(0)) - 1 {
		workers.Go(func() { t.drain(work) })
	}
	return &workers
}

// ForEach calls work(0) to work(n-1) on all cores and waits for them.
func ForEach(n int, work func(i int)) { runTasks(n, 1, work) }

// ForEachBlocking is ForEach for tasks that often block, on each other or on a subprocess. It starts more goroutines
// than there are cores, to keep the cores busy.
func ForEachBlocking(n int, work func(i int)) { runTasks(n, 4, work) }

func runTasks(n, perCore int, work func(i int)) {
	queue := taskQueue{count: n}
	workers := queue.startWorkers(perCore, work)
	queue.drain(work)
	workers.Wait()
}

// TryEach is ForEach for work that can fail. It returns the error with the lowest index.
func TryEach(n int, work func(i int) error) error {
	errs := make([]error, n)
	ForEach(n, func(i int) { errs[i] = work(i) })
	return cmp.Or(errs...)
}

// resultSlot passes one result from the goroutine that computed it to the one that yields it.
type resultSlot[T any] struct {
	result T
	ready  atomic.Bool
}

// MapOrdered yields work(0) to work(n-1) in order, computing later results concurrently. No work is left running when
// the iteration ends.
func MapOrdered[T any](n int, work func(i int) T) iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		slots := make([]resultSlot[T], n)
		progress := make(chan struct{}, 1) // signals that a new result is ready
		compute := func(i int) {
			slots[i].result = work(i)
			slots[i].ready.Store(true)
			select {
			case progress <- struct{}{}:
			default:
			}
		}
		queue := taskQueue{count: n}
		workers := queue.startWorkers(1, compute)
		defer workers.Wait()
		defer queue.cancel()
		for i := range slots {
			// The consumer works rather than waits, so that there is one goroutine for each core.
			for !slots[i].ready.Load() {
				if task, ok := queue.take(); ok {
					compute(task)
				} else {
					<-progress
				}
			}
			result := slots[i].result
			var zero T
			slots[i].result = zero // so that the result can be freed once the consumer is done with it
			if !yield(i, result) {
				return
			}
		}
	}
}
