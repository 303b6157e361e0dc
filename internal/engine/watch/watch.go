// Package watch runs a build again whenever one of its inputs changes.
package watch

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"

	"yisp/internal/vfs"
	"yisp/loader"
)

const (
	// debounceDelay lets an editor finish saving.
	debounceDelay = 30 * time.Millisecond
	// maxPollInterval detects changes that send no event, such as the renaming of an ancestor directory.
	maxPollInterval = 2 * time.Second
	// fallbackPollInterval applies while some directory is not watched, as when the system's watch limit is reached.
	fallbackPollInterval = 300 * time.Millisecond
)

// Build reads its files from disk, and returns those that it depends on.
type Build func(disk vfs.FS) map[string]loader.InputKind

// Run calls build, and again after each change to the inputs that it returns, until ctx ends.
//
// It watches directories, not files, because editors save by renaming. An event only triggers a comparison of the
// inputs, so a build's own output does not cause an endless loop.
func Run(ctx context.Context, build Build) {
	runWithWatcher(ctx, build, fsnotify.NewWatcher)
}

func runWithWatcher(ctx context.Context, build Build, open func() (*fsnotify.Watcher, error)) {
	var changes changeNotifier
	if watcher, err := open(); err == nil {
		defer watcher.Close()
		changes.watcher = watcher
	}
	for ctx.Err() == nil {
		disk := newRecordingFS()
		inputs := build(disk)
		changes.setWatchedDirs(listDirsToWatch(inputs))
		after := takeSnapshot(inputs)
		isStale := disk.hasChangedSinceRead(after)
		for !isStale && ctx.Err() == nil {
			changes.waitForEventOrPoll(ctx)
			isStale = !after.equal(takeSnapshot(inputs))
		}
	}
}

// changeNotifier schedules the comparisons of the inputs. Events only make them sooner, so it works without any.
type changeNotifier struct {
	watcher   *fsnotify.Watcher // nil if none could be created
	isPolling bool              // some directory is not watched
}

func (p *changeNotifier) setWatchedDirs(dirs map[string]bool) {
	p.isPolling = p.watcher == nil
	if p.isPolling {
		return
	}
	for _, dir := range p.watcher.WatchList() {
		_ = p.watcher.Remove(dir) // it may have been deleted
	}
	for dir := range dirs {
		if err := p.watcher.Add(dir); err != nil && !os.IsNotExist(err) {
			p.isPolling = true
		}
	}
}

// listDirsToWatch returns the directories that get an event when one of inputs changes.
func listDirsToWatch(inputs map[string]loader.InputKind) map[string]bool {
	dirs := map[string]bool{}
	for path, kind := range inputs {
		dirs[vfs.FindNearestDir(vfs.Disk{}, filepath.Dir(path))] = true
		resolved, err := filepath.EvalSymlinks(path)
		if err != nil {
			continue
		}
		dirs[filepath.Dir(resolved)] = true
		if kind == loader.InputDir {
			dirs[resolved] = true
		}
	}
	return dirs
}

// waitForEventOrPoll returns after a burst of events, or after the poll interval.
func (p *changeNotifier) waitForEventOrPoll(ctx context.Context) {
	var events <-chan fsnotify.Event
	var errs <-chan error
	if p.watcher != nil {
		events, errs = p.watcher.Events, p.watcher.Errors
	}
	var debounce <-chan time.Time
	deadline := time.After(maxPollInterval)
	if p.isPolling {
		deadline = time.After(fallbackPollInterval)
	}
	for {
		select {
		case <-events:
			debounce = time.After(debounceDelay)
		case <-errs:
			debounce = time.After(debounceDelay)
		case <-debounce:
			return
		case <-deadline:
			return
		case <-ctx.Done():
			return
		}
	}
}
