package engine

import (
	"fmt"
	"math"
	"strings"

	"yisp/eval"
	"yisp/internal/format/emit"
	"yisp/internal/review/secrets"
	"yisp/value"
)

// maxPendingEvents bounds the memory of a trace. Events that are written early are redacted without the output.
const maxPendingEvents = 100_000

// addTraceEvent keeps event until the evaluation ends, because only then is it known which values become secrets.
func (r *run) addTraceEvent(event eval.TraceEvent) {
	r.traceEvents = append(r.traceEvents, event)
	if len(r.traceEvents) == maxPendingEvents || r.workspace.config.ShowSecrets {
		r.flushTrace()
	}
}

// flushTrace writes the pending trace events to the log.
func (r *run) flushTrace() {
	if len(r.traceEvents) == 0 {
		return
	}
	redactor := r.newRedactor()
	for _, event := range r.traceEvents {
		position := r.origins.Files.Position(event.Pos)
		if event.Function == "" {
			r.workspace.config.Log.Printf("trace: %s: %s", position, r.formatTracedValue(redactor, event))
		} else {
			r.workspace.config.Log.Printf("%s: %s\n", position, formatTracedCall(redactor, event))
		}
	}
	r.traceEvents = nil
}

// formatTracedValue returns the argument of the trace builtin as a line of JSON.
func (r *run) formatTracedValue(redactor *secrets.Redactor, event eval.TraceEvent) string {
	redacted := redactor.RedactTraced(event.Result, event.Pos, math.MaxInt)
	options := emit.Options{
		Format:  emit.JSON,
		MaxSize: r.workspace.config.MaxSize,
		Origins: r.origins,
		Backend: r.workspace.policy.Domains,
	}
	out, err := emit.Encode(r.ctx, []value.Value{redacted}, options)
	if err != nil {
		return redacted.Preview() + "\n" // Some values, such as functions, have no JSON.
	}
	return string(out.Bytes())
}

// formatTracedCall returns a call and its result, indented by its depth.
func formatTracedCall(redactor *secrets.Redactor, event eval.TraceEvent) string {
	// Only the start of each value is shown. Redacting all of it would make a fold quadratic.
	const maxValueCount, maxIndent = 64, 20
	formatValue := func(v value.Value) string { return redactor.RedactTraced(v, event.Pos, maxValueCount).Preview() }
	arguments := make([]string, len(event.Args))
	for index, argument := range event.Args {
		arguments[index] = formatValue(argument)
	}
	indent := strings.Repeat("  ", min(event.Depth, maxIndent))
	result := formatValue(event.Result)
	return fmt.Sprintf("%s%s [%s] => %s", indent, event.Function, strings.Join(arguments, ", "), result)
}
