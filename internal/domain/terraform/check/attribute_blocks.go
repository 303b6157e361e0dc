package check

import (
	"path"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/domain/terraform/language"
	"yisp/internal/domain/terraform/module"
	"yisp/internal/domain/terraform/provider"
	"yisp/value"
)

const pullHint = "run yisp schemas pull --providers, or pass its schemas with --schemas"

// getPartialSchema returns the embedded schema for a block that has no complete one, or nil. If the provider has no
// embedded schemas either, it warns about the provider's first nested HCL block, whose JSON form is then unknown.
func (c *checker) getPartialSchema(b language.Block) *provider.Block {
	schema, isKnown, err := c.requirements.PartialBlock(b)
	if err != nil {
		c.fatalErr = err
	}
	name := provider.LocalName(b)
	if isKnown || name == "" || c.RequireSchemas || c.warnedProviders[name] {
		return schema
	}
	for _, e := range b.Body.Entries() {
		if b.Scope.IsMetaName(e.Name()) || !c.isNativeSyntaxBlock(e) {
			continue
		}
		const message = "there is no schema for the provider %s, so %s is written as a block; " +
			"Terraform rejects that JSON if the provider declares it as an attribute"
		c.reportWarning(blockContext{rule: ruleMissingSchema}, e.Key, message, name, e.Name()).hint(pullHint)
		if !c.isCountOnly {
			c.warnedProviders[name] = true
		}
		break
	}
	return nil
}

// isNativeSyntaxBlock reports whether e was written as a block, and not as an argument, in HCL's native syntax.
func (c *checker) isNativeSyntaxBlock(e value.Entry) bool {
	if !e.Value.Is(value.Collections) {
		return false
	}
	pos := c.Origins.Pos(e.Key)
	file := c.Origins.Files.File(pos)
	if !isModuleFile(file) {
		return false
	}
	rest, startsWithName := strings.CutPrefix(file.Text[file.Offset(pos):], e.Name())
	return startsWithName && strings.HasPrefix(strings.TrimLeft(rest, " \t"), "{")
}

func isModuleFile(file *diag.File) bool { return file != nil && module.IsFile(path.Base(file.Name)) }
