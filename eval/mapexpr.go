package eval

import (
	"yisp/internal/diag"
	"yisp/internal/limit"
	"yisp/internal/provenance"
	"yisp/value"
)

// mapLiteralField is an unevaluated entry of a map literal.
type mapLiteralField struct {
	key    operand
	value  operand
	origin value.Origin  // of the key, with the entry's comments
	merges []mergeSource // if set, the key is `<<`
}

// mergeSource is the value of a `<<`, or an item of the list there.
type mergeSource struct {
	operand
	pos    diag.Pos
	isCall bool // so its keys are not visible in the source
}

// constantKeyMap is a map with code in its values, but distinct constant keys.
type constantKeyMap struct {
	fields []mapLiteralField
	pos    diag.Pos
}

func (e *constantKeyMap) eval(t *Thread) (value.Value, error) {
	entries := make([]value.Entry, 0, len(e.fields))
	var omissions []omittedKey
	for i := range e.fields {
		f := &e.fields[i]
		v, err := f.value.eval(t)
		if err != nil {
			return v, err
		}
		if v.Exists() {
			entries = append(entries, value.Entry{Key: f.key.constant, Value: v})
		} else if t.recordsFullHistory() {
			omissions = append(omissions, omittedKey{key: f.key.constant.Str(), none: v})
		}
	}
	m, err := t.finalizeCollection(value.NewMap(entries...), limit.EntrySteps, e.pos)
	if omissions != nil {
		m = t.attachOmittedKeys(m, omissions)
	}
	return m, err
}

// computedKeyMap is a map with computed keys or `<<`.
type computedKeyMap struct {
	fields []mapLiteralField
	pos    diag.Pos
}

// mapEvaluator builds the value of a computedKeyMap.
type mapEvaluator struct {
	*Thread
	value.MapBuilder
	// sources has the source of each entry up to the last merged one, so that a map with no `<<` needs none.
	sources []entrySource
	// These are filled only while recording full history.
	omissions []omittedKey
	merged    []value.Value // the maps merged by <<
}

// entrySource identifies the `<<` source of an entry. It is zero for an explicit entry.
type entrySource struct {
	fieldNumber int32 // the 1-based index of its `<<` field
	sourceIndex int32 // the index among that field's sources
}

func (s entrySource) isExplicit() bool { return s.fieldNumber == 0 }

// mergeContext is the state for merging one source of a `<<`.
type mergeContext struct {
	*mergeSource
	entrySource
	op *provenance.Op
	// requiresDistinctKeys is set when the source is a `for` that produced several values. Those must not repeat a key,
	// while in a list the first map with the key takes precedence, as in YAML.
	requiresDistinctKeys bool
}

func (e *computedKeyMap) eval(t *Thread) (value.Value, error) {
	base := e.findLargeMergeBase(t)
	if !base.Exists() {
		return e.build(t, e.fields)
	}
	// Every field after a leading << overrides it.
	rest, err := e.build(t, e.fields[1:])
	if err != nil {
		return rest, err
	}
	if err := t.Meter.Charge(limit.EditCost(base) * int64(rest.Len())); err != nil {
		return rest, diag.AsList(e.pos, err)
	}
	for _, entry := range rest.Entries() {
		base = base.With(entry)
	}
	return t.finalizeCollection(base, 0, e.pos)
}

// findLargeMergeBase returns the map of a leading `<<: *name` if it is large enough to extend instead of copy, and
// otherwise None.
func (e *computedKeyMap) findLargeMergeBase(t *Thread) value.Value {
	sources := e.fields[0].merges
	if len(sources) != 1 || t.RecordHistory {
		return value.Value{}
	}
	switch sources[0].expr.(type) {
	case localRef, capturedRef, *reference: // build may read these again, and reports any error
		v, err := sources[0].evalOrNull(t)
		if err == nil && v.Kind() == value.Map && v.Len() > maxCopiedLength {
			return v
		}
	}
	return value.Value{}
}

func (e *computedKeyMap) build(t *Thread, fields []mapLiteralField) (value.Value, error) {
	m := mapEvaluator{Thread: t, MapBuilder: value.MapBuilder{Entries: make([]value.Entry, 0, len(fields))}}
	for i := range fields {
		f := &fields[i]
		if f.merges == nil {
			if err := m.addExplicitField(f); err != nil {
				return value.Value{}, err
			}
		}
		for j := range f.merges {
			from := entrySource{fieldNumber: int32(i + 1), sourceIndex: int32(j)}
			if err := m.addMergeSource(&f.merges[j], from, f.origin); err != nil {
				return value.Value{}, err
			}
		}
	}
	result, err := t.finalizeCollection(m.Map(), limit.EntrySteps, e.pos)
	for _, source := range m.merged {
		result = t.Origins.MergeOmissions(result, source, t.NewOp("merged", "<<", e.pos))
	}
	return t.attachOmittedKeys(result, m.omissions), err
}

func (m *mapEvaluator) sourceAt(i int) entrySource {
	if i < len(m.sources) {
		return m.sources[i]
	}
	return entrySource{}
}

// isAnchoredNull reports whether key is a null literal with an anchor. That is valid YAML, while a computed null key is
// an error.
func isAnchoredNull(key operand) bool {
	a, anchored := key.expr.(*anchorExpr)
	return anchored && a.constant.Is(value.Nulls)
}

// addExplicitField adds a field that is not a `<<`. It overrides a merged entry.
func (m *mapEvaluator) addExplicitField(f *mapLiteralField) error {
	key, err := f.key.evalOrNull(m.Thread)
	if err != nil {
		return err
	}
	if !key.Is(value.NonNullScalars) && !isAnchoredNull(f.key) {
		return m.addValueOrigin(newInvalidKeyError(key, m.Origins.Pos(key.At(f.origin))), key)
	}
	v, err := f.value.eval(m.Thread)
	if err != nil {
		return err
	}
	if !v.Exists() {
		if m.recordsFullHistory() {
			m.omissions = append(m.omissions, omittedKey{key: key.AsKey().Str(), none: v})
		}
		return nil
	}
	if m.DependenciesOnly && f.key.expr != nil {
		v = m.RecordComputedKey(v, key, m.Origins.Pos(key.At(f.origin)))
	}
	e := value.Entry{Key: key.AsKey().At(f.origin), Value: v}
	if err := m.Meter.Charge(e.Key.ExpandedSize() - 1); err != nil { // for hashing a long key
		return diag.AsList(m.Origins.Pos(e.Key), err)
	}
	i := m.Find(e.Name())
	if i < 0 {
		m.Add(e)
		return nil
	}
	if m.sourceAt(i).isExplicit() {
		return m.Origins.NewDuplicateKeyError(m.Entries[i].Key, e.Key)
	}
	m.sources[i] = entrySource{}
	m.Entries[i], err = m.recordOverride(m.Entries[i], e, m.newExplicitKeyOp(e))
	return err
}

func newInvalidKeyError(key value.Value, pos diag.Pos) *diag.Error {
	return diag.Errorf(pos, "a key must be a string, a number or a boolean, not %s", key.Describe())
}

// newExplicitKeyOp returns the history record for an explicit entry that overrides a merged one.
func (m *mapEvaluator) newExplicitKeyOp(explicit value.Entry) *provenance.Op {
	return m.NewOp("written", "a key beside <<", m.Origins.Pos(explicit.Key))
}

// recordOverride returns newEntry, with the replacement of oldEntry in its history.
func (m *mapEvaluator) recordOverride(oldEntry, newEntry value.Entry, op *provenance.Op) (value.Entry, error) {
	if op == nil {
		return newEntry, nil
	}
	if err := m.Meter.Charge(newEntry.Value.ExpandedSize()); err != nil {
		return newEntry, err
	}
	newEntry.Value = m.Origins.Overwrite(oldEntry.Value, newEntry.Value, op)
	return newEntry, nil
}

// addMergeSource adds the entries of the maps that source produces. The key is the origin of its `<<`.
func (m *mapEvaluator) addMergeSource(source *mergeSource, from entrySource, key value.Origin) error {
	base := len(m.stack)
	if err := m.pushMergeSourceMaps(source); err != nil {
		return err
	}
	values := m.stack[base:] // nothing below pushes, so these are not overwritten
	m.stack = m.stack[:base]
	_, spliced := source.expr.(*spliceExpr)
	mergeCtx := mergeContext{
		mergeSource:          source,
		entrySource:          from,
		op:                   m.NewOp("merged", "<<", m.Origins.Pos(value.Value{}.At(key))),
		requiresDistinctKeys: len(values) > 1 && !spliced,
	}
	for _, v := range values {
		maps := v.Items()
		if v.Kind() != value.List {
			maps = []value.Value{v}
		}
		for _, sourceMap := range maps {
			if v.Kind() == value.List {
				sourceMap = m.addTraceStep(sourceMap, provenance.DependencyTrace{Parent: v})
			}
			if err := m.mergeMap(sourceMap, &mergeCtx); err != nil {
				return diag.AsList(source.pos, err)
			}
		}
	}
	return nil
}

func (m *mapEvaluator) mergeMap(v value.Value, mergeCtx *mergeContext) error {
	if !v.Is(value.Maps | value.Nulls) {
		return diag.Errorf(mergeCtx.pos, "<< takes a map, a list of maps or null, not %s", v.Describe())
	}
	if err := m.Meter.Charge(1 + int64(v.Len())); err != nil {
		return err
	}
	if m.recordsFullHistory() {
		m.merged = append(m.merged, v)
	}
	for _, e := range v.Entries() {
		if m.DependenciesOnly {
			e.Value = m.addTraceStep(e.Value, provenance.DependencyTrace{Parent: v})
		}
		if err := m.mergeEntry(e, mergeCtx); err != nil {
			return err
		}
	}
	return nil
}

func (m *mapEvaluator) mergeEntry(e value.Entry, mergeCtx *mergeContext) (err error) {
	i := m.Find(e.Name())
	if i < 0 {
		explicitCount := len(m.Entries) - len(m.sources)
		m.sources = append(m.sources, make([]entrySource, explicitCount)...)
		m.sources = append(m.sources, mergeCtx.entrySource)
		e, err = m.recordOverride(value.Entry{}, e, mergeCtx.op)
		m.Add(e)
		return err
	}
	old, oldSource := m.Entries[i], m.sourceAt(i)
	switch {
	case oldSource.isExplicit() && mergeCtx.isCall:
		return diag.Errorf(mergeCtx.pos,
			"the call under << returns the key %q, which is already set above it and takes precedence", e.Name()).
			AddRelated(m.Origins.Pos(old.Key), "defined here").
			Hint("to override it, use maps.merge; to keep the explicit value, move it below <<")
	case oldSource == mergeCtx.entrySource && mergeCtx.requiresDistinctKeys:
		return diag.Errorf(mergeCtx.pos, "the for under << produces the key %q twice", e.Name()).
			AddRelated(m.Origins.KeyPos(e), "defined here")
	case oldSource.isExplicit(): // an explicit entry takes precedence
		m.Entries[i], err = m.recordOverride(e, old, m.newExplicitKeyOp(old))
	case oldSource.fieldNumber == mergeCtx.fieldNumber: // under one <<, the first takes precedence
		if mergeCtx.op != nil {
			old.Value = m.Origins.History(old.Value).Operand // or it would be recorded as merged twice
		}
		m.Entries[i], err = m.recordOverride(e, old, mergeCtx.op)
	default: // a later << takes precedence
		m.sources[i] = mergeCtx.entrySource
		m.Entries[i], err = m.recordOverride(old, e, mergeCtx.op)
	}
	return err
}
