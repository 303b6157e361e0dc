package check

import (
	"github.com/hashicorp/go-version"

	"yisp/internal/domain/terraform/language"
	"yisp/internal/domain/terraform/provider"
)

// checkProviders counts the blocks whose provider has no schema, and checks the version of each provider that has one.
func (c *checker) checkProviders(blocks []language.Block) {
	c.Unvalidated = map[string]int{}
	hasSchemas := map[string]bool{} // by local name
	for _, b := range blocks {
		name := provider.LocalName(b)
		if name == "" {
			continue
		}
		if _, isSeen := hasSchemas[name]; !isSeen {
			p, _ := c.requirements.Provider(b) // findSchema reports the same error.
			hasSchemas[name] = p != nil
			c.checkSchemaVersion(name, p)
		}
		switch kind := provider.Kind(b.Type); {
		case hasSchemas[name], kind == provider.Config:
		case kind == provider.Resource:
			c.Unvalidated[b.Labels[0]]++
		default:
			c.Unvalidated[b.Type+"."+b.Labels[0]]++
		}
	}
}

// checkSchemaVersion warns if the version of p, which may be nil, does not satisfy the constraint on localName. The
// other diagnostics may then be about a version that Terraform will not install.
func (c *checker) checkSchemaVersion(localName string, p *provider.Provider) {
	declared := c.requirements.Constraint(localName)
	if p == nil || declared.Str() == "" {
		return
	}
	stored, versionErr := version.NewVersion(p.Version) // A dump has no version.
	constraints, constraintErr := version.NewConstraint(declared.Str())
	if versionErr == nil && constraintErr == nil && !constraints.Check(stored) {
		const message = "the stored schemas are of %s, which does not satisfy the version constraint %q"
		c.reportWarning(blockContext{rule: ruleSchemaVersion}, declared, message, p, declared.Str()).
			hint("run yisp schemas pull --providers to validate against the version that Terraform installs")
	}
}
