package engine

import (
	"path/filepath"

	"yisp/internal/domain"
)

// markFragments sets IsFragment on each entry point that another one includes. To include it, the other must read its
// source and define most of its addresses. Reading one field is not enough, as then nothing would validate the rest.
func (b *batch) markFragments() {
	jobsBySource := map[string][]*job{}
	addressesByJob := map[*job]map[string]bool{}
	for _, j := range b.jobs {
		addressesByJob[j] = j.new.listAddresses()
		if len(addressesByJob[j]) > 0 {
			source := j.new.getPrimaryInputPath()
			jobsBySource[source] = append(jobsBySource[source], j)
		}
	}
	if len(jobsBySource) == 0 {
		return
	}
	for _, reader := range b.jobs {
		if len(reader.new.run.projectStates) == 0 {
			continue
		}
		for path := range reader.new.run.projectStates[0].loader.Inputs() {
			for _, j := range jobsBySource[path] {
				// A reader that failed has no documents, and its own error is the one to report.
				isIncluded := !reader.new.hasDocs || containsMajorityOf(addressesByJob[reader], addressesByJob[j])
				if isIncluded && j.entryPoint.Paths[0] != reader.entryPoint.Paths[0] {
					j.entryPoint.IsFragment = true
				}
			}
		}
	}
}

// listAddresses returns what the documents of s define, or nil if their domain has no fragments.
func (s *entryPointBuild) listAddresses() map[string]bool {
	if !s.hasDocs {
		return nil
	}
	if lister, ok := s.run.listDomains().Detect(s.docs).(domain.AddressLister); ok {
		return lister.ListAddresses(s.docs)
	}
	return nil
}

// containsMajorityOf reports whether whole has more than half of the addresses of part.
func containsMajorityOf(whole, part map[string]bool) bool {
	sharedCount := 0
	for address := range part {
		if whole[address] {
			sharedCount++
		}
	}
	return 2*sharedCount > len(part)
}

// getPrimaryInputPath returns the path on which any build that includes s depends: its main file, or else its
// directory.
func (s *entryPointBuild) getPrimaryInputPath() string {
	files := s.run.projectStates[0].loader
	name, _ := files.LocateEntryPoint(s.entryPoint.Paths[0]) // The evaluation has succeeded.
	if files.IsDir(name) {
		return filepath.Dir(name)
	}
	return name
}
