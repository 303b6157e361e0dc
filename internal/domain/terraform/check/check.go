// Package check prepares a configuration for Terraform to read as JSON, and detects what Terraform would reject.
//
// A false error is as bad as a missed one. So input that may be valid gets a warning, and input that depends on a value
// that only Terraform can compute is accepted.
package check

import (
	"context"
	"slices"

	"yisp/internal/diag"
	"yisp/internal/domain/terraform/language"
	"yisp/internal/domain/terraform/provider"
	"yisp/internal/parallel"
	"yisp/internal/provenance"
	"yisp/value"
)

// Options describe a build and its destination.
type Options struct {
	Providers *provider.Registry
	Origins   *provenance.Origins
	// RequireSchemas makes it an error for a block to belong to a provider whose schemas are not known.
	RequireSchemas bool
	// AllowEmpty accepts a build in which no resource or module remains.
	AllowEmpty bool

	// Siblings are the other configuration files in the output directory.
	Siblings []Sibling
	// IsWholeModule is set if the build and its siblings are the entire module, so that an undeclared address is an
	// error.
	IsWholeModule bool
	// IsLoadedWithSiblings is set if Terraform will load the output together with its siblings.
	IsLoadedWithSiblings bool
	// IsPartial is set for an override file or a patch, whose blocks are completed elsewhere.
	IsPartial bool
}

// Sibling is a configuration file in the output directory.
type Sibling struct {
	Name string
	Doc  value.Value
}

// resolveRequirements returns the provider requirements of docs and the siblings.
func (o Options) resolveRequirements(docs []value.Value) provider.Requirements {
	var plain, overrides []value.Value
	for _, sibling := range o.Siblings {
		if language.IsOverride(sibling.Name) {
			overrides = append(overrides, sibling.Doc)
		} else {
			plain = append(plain, sibling.Doc)
		}
	}
	return o.Providers.ResolveRequirements(slices.Concat(plain, docs, overrides)...)
}

// Result is the result of Check.
type Result struct {
	Errors, Warnings diag.List
	// Unvalidated counts the resources and data sources whose provider has no schema, by type.
	Unvalidated map[string]int
}

// checker is the state of one call of Check.
type checker struct {
	Options
	reporter
	parseCache
	requirements provider.Requirements
	// declared has the named blocks of the build and its siblings, by address.
	declared map[string]language.Block
	// overridden has the addresses of the blocks that an override file changes.
	overridden map[string]bool
	// warnedProviders has the local names of the providers that getPartialSchema has warned about.
	warnedProviders map[string]bool
	// fatalErr is a failure of validation itself, such as a corrupt schema file.
	fatalErr error
	// sourceMap is for mappedString, the last argument of locateInString, so that all errors in one string share it.
	mappedString value.Value
	sourceMap    *diag.SourceMap
}

// parseCache caches results by source text, since loops and conventions repeat a few strings many times.
type parseCache struct {
	templates         map[string]*parsedTemplate
	nearMetaArguments map[string]string // the results of findNearMetaArgument
}

func newParseCache() parseCache {
	return parseCache{
		templates:         map[string]*parsedTemplate{},
		nearMetaArguments: map[string]string{},
	}
}

// Check returns what Terraform would reject in docs, which must have been pruned. The error is for a failure of
// validation itself.
func Check(ctx context.Context, docs []value.Value, o Options) (Result, error) {
	c := &checker{
		Options:      o,
		reporter:     reporter{origins: o.Origins, reported: map[diagnosticKey]bool{}},
		requirements: o.resolveRequirements(docs),
		overridden:   map[string]bool{},
		parseCache:   newParseCache(),

		warnedProviders: map[string]bool{},
	}
	blocks := language.ListBlocks(docs)
	c.declareBlocks(blocks)
	c.checkProviders(blocks)
	batches := slices.Collect(slices.Chunk(blocks, batchSize))
	// Most batches have no diagnostics, which is determined in parallel. The rest are then checked in order.
	isClean := make([]bool, len(batches))
	if len(batches) > 1 {
		parallel.ForEach(len(batches), func(i int) { isClean[i] = ctx.Err() == nil && c.hasNoDiagnostics(batches[i]) })
	}
	for i, batch := range batches {
		if isClean[i] {
			continue
		}
		for _, block := range batch {
			if err := ctx.Err(); err != nil {
				return Result{}, err
			}
			c.checkTopLevelBlock(block)
		}
	}
	return c.Result, c.fatalErr
}

// batchSize is the number of blocks that justifies a goroutine.
const batchSize = 64

// hasNoDiagnostics reports whether blocks have no diagnostics. It does not modify c.
func (c *checker) hasNoDiagnostics(blocks []language.Block) bool {
	dryRun := *c
	dryRun.reporter = reporter{origins: c.Origins, isCountOnly: true}
	dryRun.parseCache = newParseCache()
	for _, block := range blocks {
		dryRun.checkTopLevelBlock(block)
		if dryRun.diagnosticCount > 0 || dryRun.fatalErr != nil {
			return false
		}
	}
	return true
}

// blockContext describes the location in a block that is being checked.
type blockContext struct {
	// rule is the ID of a diagnostic here. The default is ruleInvalidBlock.
	rule diag.Rule
	// blockAddress is the address of the top-level block.
	blockAddress string
	// name is that of the nearest argument or key.
	name string
	// resourceSchema is the schema of the enclosing resource, if that is known.
	resourceSchema *provider.Block

	// These select the context-dependent names that are in scope.
	hasCount, hasEach, hasSelf, hasCaller bool
	iterators                             []string

	// isPartial is set if other files may add to the block.
	isPartial bool
	// isLiteral is set where a string is not a template.
	isLiteral bool
	// isSecret is set inside an attribute whose value must be redacted.
	isSecret bool
}

func (bc blockContext) withName(name string) blockContext {
	bc.name = name
	return bc
}

func (bc blockContext) withIterator(name string) blockContext {
	bc.iterators = append(slices.Clip(bc.iterators), name)
	return bc
}

// findSchema returns the schema of a block, or nil if none is known.
func (c *checker) findSchema(b language.Block) *provider.Block {
	schema, err := c.requirements.Block(b)
	if err != nil {
		c.fatalErr = err
	}
	return schema
}
