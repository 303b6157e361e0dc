package check

import (
	"encoding/base64"
	"regexp"
	"strings"
	"sync"

	"yisp/internal/domain/terraform/language"
	"yisp/value"
)

// interpolatedReferencePattern matches an interpolation that starts with a dotted name, and splits that at its first
// dot.
var interpolatedReferencePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$?\$\{\s*([\w-]+)\.([\w.-]+)`)
})

// checkBase64Interpolation warns about base64 whose decoded text interpolates a known reference. Terraform sees only
// the encoded form, so the machine that decodes it would receive the ${…} unevaluated.
func (c *checker) checkBase64Interpolation(bc blockContext, v value.Value) {
	const minLength = len("JHthLmJ9") // ${a.b}
	if len(v.Str()) < minLength || len(v.Str())%4 != 0 {
		return
	}
	decoded, err := base64.StdEncoding.DecodeString(v.Str())
	if err != nil || !language.IsTemplate(string(decoded)) {
		return
	}
	for _, match := range interpolatedReferencePattern().FindAllStringSubmatch(string(decoded), -1) {
		interpolation, root, rest := match[0], match[1], match[2]
		if !strings.HasPrefix(interpolation, "$$") && c.startsWithKnownReference(bc, root, rest) {
			c.reportWarning(bc, v, "this is base64 of a string with ${%s.%s}, which Terraform will not evaluate", root,
				rest).
				hint("keep the string in a local value, and write ${base64encode(local.NAME)}")
			return
		}
	}
}
