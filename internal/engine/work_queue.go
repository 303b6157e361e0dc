package engine

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"yisp/internal/diag"
	"yisp/internal/domain"
	"yisp/internal/parallel"
)

// maxExpansionDepth ends an expansion whose children never repeat an ID.
const maxExpansionDepth = 64

// enqueue adds a job for one entry point, given its version on each side, one of which may be nil. It ignores an ID
// that has been queued, which also ends any cycle of expansions.
func (b *batch) enqueue(oldEntry, newEntry *EntryPoint) {
	j := &job{entryPoint: cmp.Or(newEntry, oldEntry)}
	j.id = b.workspace.getEntryID(j.entryPoint)
	if b.isQueued[j.id] {
		return
	}
	b.isQueued[j.id] = true
	if b.oldWorkspace == nil {
		j.new = &entryPointBuild{run: b.workspace.newRun(b.ctx, b.options), entryPoint: newEntry}
	} else {
		j.new = b.workspace.prepareNewSide(b.ctx, b.options, newEntry)
		j.old = b.oldWorkspace.prepareOldSide(b.ctx, b.options, oldEntry)
	}
	j.new.run.inBatch = true
	b.jobs = append(b.jobs, j)
}

// enqueuePairs queues the entry points of two sides, matched by path and name, and sorted.
func (b *batch) enqueuePairs(oldEntries, newEntries []*EntryPoint) {
	type key struct{ path, name string }
	pairs := map[key][2]*EntryPoint{}
	for sideIndex, entries := range [][]*EntryPoint{oldEntries, newEntries} {
		for _, entryPoint := range entries {
			k := key{entryPoint.Paths[0], entryPoint.Name}
			pair := pairs[k]
			pair[sideIndex] = cmp.Or(pair[sideIndex], entryPoint)
			pairs[k] = pair
		}
	}
	compareKeys := func(x, y key) int { return cmp.Or(cmp.Compare(x.path, y.path), cmp.Compare(x.name, y.name)) }
	for _, k := range slices.SortedFunc(maps.Keys(pairs), compareKeys) {
		b.enqueue(pairs[k][0], pairs[k][1])
	}
}

// processJobs runs the pipeline on every job. It evaluates and expands the jobs until the queue is empty, since only
// then is it known which are fragments. Then it validates each, and passes it to finish, which returns the job's error.
func (b *batch) processJobs(progress func(done, total int), finish func(*job) error) {
	caches := newBatchCaches()
	var mu sync.Mutex
	stepCount := 0
	forEach := func(jobs []*job, step func(*job)) {
		runStep := func(i int) {
			if b.ctx.Err() == nil {
				step(jobs[i])
			}
			mu.Lock()
			defer mu.Unlock()
			if stepCount++; progress != nil && stepCount%2 == 0 { // Each job has two steps.
				progress(stepCount/2, len(b.jobs))
			}
		}
		if !b.discovery.requiresSequentialRuns() {
			parallel.ForEachBlocking(len(jobs), runStep)
			return
		}
		for i := range jobs {
			runStep(i)
		}
	}

	for start := 0; start < len(b.jobs); {
		level := b.jobs[start:]
		start = len(b.jobs)
		forEach(level, func(j *job) {
			for _, s := range j.listSides() {
				s.run.caches = caches
				s.evaluate()
				s.findChildEntryPoints()
			}
		})
		var oldChildren, newChildren []*EntryPoint
		for _, j := range level {
			newChildren = append(newChildren, j.new.children...)
			if j.old != nil {
				oldChildren = append(oldChildren, j.old.children...)
			}
		}
		b.enqueuePairs(oldChildren, newChildren)
	}
	b.markFragments()
	forEach(b.jobs, func(j *job) {
		j.new.validate()
		err := finish(j)
		j.new.run.caches = batchCaches{} // The run outlives the batch, in its result.
		j.err = j.new.run.flushWarningsAndRedact(err)
	})
}

func (j *job) listSides() []*entryPointBuild {
	if j.old == nil {
		return []*entryPointBuild{j.new}
	}
	return []*entryPointBuild{j.new, j.old}
}

// findChildEntryPoints sets s.children to the entry points that the backends would build for the documents of s.
func (s *entryPointBuild) findChildEntryPoints() {
	if !s.hasDocs {
		return
	}
	for expander := range domain.Implementations[domain.EntryPointExpander](s.run.listDomains()) {
		children, err := expander.Expand(s.run.ctx, s.run.newBuild(s.docs))
		if err == nil && len(children) > 0 && s.entryPoint.getDepth() >= maxExpansionDepth {
			err = diag.Errorf(0, "entries expand to more than %d levels of other entries", maxExpansionDepth)
		}
		if err != nil {
			s.err, s.hasDocs, s.children = err, false, nil
			return
		}
		for _, child := range children {
			s.children = append(s.children, s.entryPoint.newChild(child))
		}
	}
}
