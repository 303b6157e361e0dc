package check

import (
	"encoding/json"
	"regexp"
	"strings"
	"sync"

	"yisp/internal/domain/terraform/language"
	"yisp/value"
)

// This file checks JSON text with interpolations in its strings, as json.marshal writes it. Terraform interpolates each
// value without JSON escaping.

// simpleInterpolationPattern matches an expression that only names a local value or a variable, or that calls
// jsonencode.
var simpleInterpolationPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$?\$\{\s*(?:((?:local|var)\.[\w.-]+)\s*\}|(jsonencode)\()`)
})

const encodeHint = "generate the JSON with terraform.jsonencode, which escapes each value"

// checkJSONInterpolation reports the interpolations whose values would invalidate the JSON text around them.
func (c *checker) checkJSONInterpolation(bc blockContext, v value.Value) {
	if !isJSONText(v.Str()) {
		return
	}
	for _, match := range simpleInterpolationPattern().FindAllStringSubmatch(v.Str(), -1) {
		interpolation, name, call := match[0], match[1], match[2]
		interpolated, isCertain := c.resolveLiteral(name)
		switch {
		case strings.HasPrefix(interpolation, "$$"):
		case call != "" || strings.HasPrefix(interpolated.Str(), "${jsonencode("):
			c.reportWarning(bc, v, "the quotes that jsonencode writes would break the JSON string around them").
				hint(encodeHint)
		case language.IsTemplate(interpolated.Str()) && !isJSONText(interpolated.Str()):
			// Its quotes may be those of its own expressions.
		case isCertain && isInvalidInJSONString(interpolated.Str()):
			c.reportError(bc, v, "the value of %s would break the JSON string around it", name).
				addRelated(c.Origins.Pos(interpolated), "the value").hint(encodeHint)
		case isInvalidInJSONString(interpolated.Str()) || strings.Contains(interpolated.Str(), `\`):
			c.reportWarning(bc, v, "the value of %s is interpolated into a JSON string without escaping", name).
				addRelated(c.Origins.Pos(interpolated), "the value").hint(encodeHint)
		}
	}
}

func isJSONText(text string) bool {
	return (strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")) && json.Valid([]byte(text))
}

// isInvalidInJSONString reports whether text is invalid between JSON quotes. Text such as a","b is intended to produce
// two strings.
func isInvalidInJSONString(text string) bool { return !json.Valid([]byte(`["` + text + `"]`)) }

// resolveLiteral returns the declared value of a reference such as local.a.b, or None. isCertain is false for a
// variable's default, and for an address that an override file changes.
func (c *checker) resolveLiteral(reference string) (v value.Value, isCertain bool) {
	steps := strings.Split(reference, ".")
	if len(steps) < 2 {
		return v, false
	}
	address := steps[0] + "." + steps[1]
	v = c.declared[address].Body
	if steps[0] == "var" {
		v = v.Get("default")
	}
	for _, step := range steps[2:] {
		v = v.Child(step)
	}
	return v, steps[0] == "local" && !c.overridden[address]
}
