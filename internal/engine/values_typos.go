package engine

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/provenance"
	"yisp/value"
)

// valuesDocument is a document of a values file, with the origins of the run that evaluated it.
type valuesDocument struct {
	doc     value.Value
	origins *provenance.Origins
}

// findTypos returns an error for each key at or below m that no file reads, if it is a typo of a key that is read
// and that m lacks. The map m is at path in the document, and reads has the paths that are read below that.
func (d valuesDocument) findTypos(m value.Value, path []string, reads *pathTree) diag.List {
	if reads.isTerminal {
		return nil
	}
	var errs diag.List
	isGiven := func(name string) bool { return m.Get(name).Exists() }
	missing := slices.DeleteFunc(slices.Sorted(maps.Keys(reads.children)), isGiven)
	for i, item := range m.Items() {
		if below := reads.children[strconv.Itoa(i)]; below != nil {
			errs = append(errs, d.findTypos(item, append(slices.Clip(path), strconv.Itoa(i)), below)...)
		}
	}
	for _, e := range m.Entries() {
		key := append(slices.Clip(path), e.Name())
		if below := reads.children[e.Name()]; below != nil {
			errs = append(errs, d.findTypos(e.Value, key, below)...)
			continue
		}
		isIntended := func(name string) bool { return diag.IsTypo(e.Name(), name) }
		if segments := strings.Split(e.Name(), "."); !isGiven(segments[0]) && reads.overlaps(segments) {
			err := d.origins.Errorf(e.Key, "no file reads the key %s, as a dot does not nest keys in a file", e.Name())
			errs = append(errs, err.Hint("write %s under %s", strings.Join(segments[1:], "."), segments[0]))
		} else if i := slices.IndexFunc(missing, isIntended); i >= 0 {
			intended := joinKey(append(slices.Clip(path), missing[i]))
			const message = "no file reads *values.%s, which looks like a typo of %s"
			err := d.origins.Errorf(e.Key, message, joinKey(key), intended)
			errs = append(errs, err.Hint("write %s; if this is another key, set %[1]s in this file too", missing[i]))
		}
	}
	return errs
}
