package lsp

import (
	"context"
	"maps"
	"slices"
)

// This file schedules builds and stores their diagnostics. The caller of each method holds the server's lock, except
// for runBuild.

// buildAfterSave starts a build for a saved file, and again for the files whose failed builds read it.
func (s *server) buildAfterSave(ctx context.Context, name string) {
	// A save may have created a file that any open document was looking for.
	for other := range s.open {
		s.staleDocuments[other] = true
	}
	for other, found := range s.buildResults {
		if other != name && found.dependsOn(name) {
			s.startBuild(ctx, other)
		}
	}
	s.startBuild(ctx, name)
}

// startBuild starts a build for a saved file, and cancels any that is in progress for it.
func (s *server) startBuild(parent context.Context, name string) {
	if s.stopped {
		return
	}
	s.cancelBuild(name)
	ctx, cancel := context.WithCancel(parent)
	s.buildCancels[name] = cancel
	b := onSaveBuilder{backend: s.backend, openDocuments: s.open, savedFile: name}
	s.workers.Go(func() {
		defer cancel()
		s.runBuild(ctx, b)
	})
}

// runBuild waits for buildMu, builds, and records the result unless the build was cancelled meanwhile.
func (s *server) runBuild(ctx context.Context, b onSaveBuilder) {
	s.buildMu.Lock()
	defer s.buildMu.Unlock()
	found, err := b.run(ctx)
	if err != nil {
		found = newErrorDiagnosticSet(b.savedFile, err)
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if ctx.Err() != nil {
		return
	}
	// In a file that was edited during the build, the lines of the errors may have moved.
	maps.DeleteFunc(found.byFile, func(file string, _ []Diagnostic) bool {
		return b.openDocuments[file].isOutdatedBy(s.open[file])
	})
	s.recordBuild(ctx, b.savedFile, found)
}

func (s *server) cancelBuild(name string) {
	if cancel := s.buildCancels[name]; cancel != nil {
		cancel()
		delete(s.buildCancels, name)
	}
}

// invalidateBuilds drops the build diagnostics of a file whose text has changed.
func (s *server) invalidateBuilds(name string) {
	s.cancelBuild(name)
	for _, found := range s.buildResults {
		delete(found.byFile, name)
	}
}

// recordBuild replaces the diagnostics of earlier builds for the same saved file or entry point with found. It then
// publishes the diagnostics of every affected file.
func (s *server) recordBuild(ctx context.Context, saved string, found diagnosticSet) {
	affected := slices.AppendSeq([]string{saved}, maps.Keys(found.byFile))
	for other, old := range s.buildResults {
		sameEntry := found.entryPoint != "" && old.entryPoint == found.entryPoint
		if other == saved || sameEntry {
			affected = slices.AppendSeq(affected, maps.Keys(old.byFile))
			delete(s.buildResults, other)
		}
	}
	if len(found.byFile) > 0 {
		s.buildResults[saved] = found
	}
	slices.Sort(affected)
	for _, file := range slices.Compact(affected) {
		if !s.hasPendingCheck(file) {
			s.publish(ctx, file)
		}
	}
}

// hasPendingCheck reports whether a check of the file is queued or in progress. That check will publish its
// diagnostics.
func (s *server) hasPendingCheck(name string) bool {
	return s.open[name] != nil && (s.staleDocuments[name] || s.checkResults[name].isPending)
}
