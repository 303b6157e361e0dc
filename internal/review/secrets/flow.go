package secrets

import (
	"path"
	"strings"

	"yisp/value"
)

// This file finds, from syntax alone, the inputs that may become secrets. It matches names without resolving them, so
// it over-approximates.

// nameList is the keys, anchors and calls around a token, innermost first. The last is the name of the file.
type nameList struct {
	name  string
	outer *nameList
}

func (l *nameList) enter(name string) *nameList { return &nameList{name: name, outer: l} }

// dataFlow records that the value called name is used at level, and flows into each of targets.
type dataFlow struct {
	name    string
	level   sensitivity
	targets *nameList
}

// addReference records that the value at reference, such as *db.pin or ${var.pin}, is used at t.
func (s *tokenizedSource) addReference(reference string, t token) {
	s.flows = append(s.flows, dataFlow{name: getLastNameSegment(reference), level: t.context.level, targets: t.names})
}

// addLoads records that the files at paths, or the fields that follow a # in them, are used at t.
func (s *tokenizedSource) addLoads(paths value.Value, t token) {
	visitScalars(paths, keyContext{}, func(scalar value.Value, c keyContext) {
		name := path.Base(scalar.Str())
		if _, field, hasField := strings.Cut(scalar.Str(), "#"); hasField {
			name = getLastNameSegment(field)
		}
		s.flows = append(s.flows, dataFlow{name: name, level: t.context.level, targets: t.names.enter(c.key)})
	})
}

// getLastNameSegment returns the last segment of reference that is not an index or a selector.
func getLastNameSegment(reference string) (name string) {
	isSeparator := func(r rune) bool { return strings.ContainsRune(`.*!?$(){}[]"/`, r) }
	for step := range strings.FieldsFuncSeq(reference, isSeparator) {
		if name == "" || value.ParseIndex(step) < 0 && !strings.Contains(step, "=") {
			name = step
		}
	}
	return name
}

// sinkLevels maps each name whose value may flow into a secret to the level of that secret.
type sinkLevels map[string]sensitivity

// findSinkLevels propagates levels backwards along the data flows of sources.
func findSinkLevels(sources ...*tokenizedSource) sinkLevels {
	var pending []dataFlow
	namesByTarget := map[string][]string{}
	for _, s := range sources {
		for _, f := range s.flows {
			pending = append(pending, f)
			for target := f.targets; target != nil; target = target.outer {
				namesByTarget[target.name] = append(namesByTarget[target.name], f.name)
			}
		}
	}
	levels := sinkLevels{}
	for len(pending) > 0 {
		f := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if f.name != "" && f.level > levels[f.name] {
			levels[f.name] = f.level
			for _, name := range namesByTarget[f.name] {
				pending = append(pending, dataFlow{name: name, level: f.level})
			}
		}
	}
	return levels
}

// getLevel returns the highest level of t and of the secrets that it may become part of.
func (levels sinkLevels) getLevel(t token) sensitivity {
	l := t.context.level
	for names := t.names; names != nil; names = names.outer {
		l = max(l, levels[names.name])
	}
	return l
}
