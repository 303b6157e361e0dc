package kustomize

import (
	"yisp/internal/provenance"
	"yisp/value"
)

// withEventLog wraps step to charge and log each run, even one that changes nothing. A diff compares the inputs of a
// transformer in the two builds, and so finds the edit that made it start or stop applying to a field.
func (b *builder) withEventLog(step func(input value.Value) error) func(value.Value) error {
	return func(input value.Value) error {
		if b.Origins.EventLog.IsEnabled {
			outer := b.transformerEvent
			b.transformerEvent = b.Origins.EventLog.Record(b.Origins.Pos(input), input)
			defer func() { b.transformerEvent = outer }()
		}
		err := step(input)
		if err == nil {
			err = b.Meter.Charge(operationSteps + input.ExpandedSize()*loadSteps)
		}
		return b.locateError(input, err)
	}
}

// newHistoryOp returns the history record for a change that the running transformer makes because of source.
func (b *builder) newHistoryOp(verb, fieldName string, source value.Value) *provenance.Op {
	op := b.NewOp(verb, fieldName, b.Origins.Pos(source))
	if op != nil {
		op.Event = b.transformerEvent
	}
	return op
}
