package rules

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// isCronSchedule reports whether text is a CronJob's schedule: five fields, or a macro that starts with @.
func isCronSchedule(text string) bool {
	if interval, found := strings.CutPrefix(text, "@every "); found {
		_, err := time.ParseDuration(interval)
		return err == nil
	}
	if slices.Contains(strings.Fields("@yearly @annually @monthly @weekly @daily @midnight @hourly"), text) {
		return true
	}
	cronFields := []cronField{
		{first: 0, last: 59},
		{first: 0, last: 23},
		{first: 1, last: 31},
		{first: 1, last: 12, names: "jan feb mar apr may jun jul aug sep oct nov dec"},
		{first: 0, last: 6, names: "sun mon tue wed thu fri sat"},
	}
	return slices.EqualFunc(cronFields, strings.Fields(text), cronField.accepts)
}

// cronField describes one field of a schedule, such as the month. names are aliases for its numbers, from first on.
type cronField struct {
	first, last int
	names       string
}

// accepts reports whether field is a list of valid ranges, each with an optional step.
func (u cronField) accepts(field string) bool {
	for part := range strings.FieldsFuncSeq(field, func(c rune) bool { return c == ',' }) {
		span, step, hasStep := strings.Cut(part, "/")
		if size, err := strconv.Atoi(step); hasStep && (err != nil || size < 1) {
			return false
		}
		from, to, isRange := strings.Cut(span, "-")
		if from == "*" || from == "?" {
			continue
		}
		if !isRange {
			to = from
		}
		start, end := u.parseNumber(from), u.parseNumber(to)
		if start < u.first || end < start || end > u.last {
			return false
		}
	}
	return true
}

// parseNumber converts text, a number or a name, to its number, or returns -1.
func (u cronField) parseNumber(text string) int {
	if index := slices.Index(strings.Fields(u.names), strings.ToLower(text)); index >= 0 {
		return u.first + index
	}
	number, err := strconv.Atoi(text)
	if err != nil {
		return -1
	}
	return number
}

// isTimeZone checks only the syntax and the area of text. The zone database differs between machines, and a build's
// result must not.
func isTimeZone(text string) bool {
	const areas = `Africa America Antarctica Arctic Asia Atlantic Australia Brazil Canada Chile Etc Europe Indian Mexico
		Pacific US posix right`
	for part := range strings.SplitSeq(text, "/") {
		if !consistsOf(part, alphanumeric, "_+-") {
			return false
		}
	}
	area, _, hasArea := strings.Cut(text, "/")
	return !strings.EqualFold(text, "Local") && (!hasArea || slices.Contains(strings.Fields(areas), area))
}
