package kustomize

import (
	"yisp/internal/limit"
	"yisp/value"
)

// The costs of kustomization operations, in evaluation steps. A step takes about 10 ns, so the default limit rejects
// kustomizations that multiply their work after about a second, and before they use a gigabyte.
const (
	kustomizationSteps = 512    // running a kustomization or a component once
	operationSteps     = 256    // running one item of a field such as patches, images or resources
	fileSteps          = 2048   // reading a generator's file
	configMergeSteps   = 30_000 // merging the field specs of two configs
	schemaSteps        = 32     // compiling one node of an OpenAPI schema

	resourceSteps = 32 // storing an edited resource
	indexSteps    = 64 // indexing one current or previous name of a resource
	filterSteps   = 2  // testing whether a transformer selects a resource
	fieldSteps    = 4  // traversing one segment of a field path

	loadSteps   = 8 // each node that is accumulated from a file or from a repeated base
	walkSteps   = 4 // each node of an object that a patch traverses
	parseSteps  = 4 // each byte of YAML that is parsed from a string
	growthSteps = 8 // each byte that a transformer adds to a string
)

// charge counts steps where no error can be returned. The next call of Meter.Charge reports an exceeded limit.
func (b *builder) charge(stepCount int64) { b.Meter.TryCharge(stepCount) }

// chargeDocuments counts the steps for loading docs, in which aliases may multiply a small file.
func (b *builder) chargeDocuments(docs []value.Value) error {
	b.charge(operationSteps)
	for _, doc := range docs {
		b.charge(doc.ExpandedSize() * loadSteps)
	}
	return b.Meter.Charge(0)
}

// compileRegexp returns the compiled pattern, which it caches for the build.
func (b *builder) compileRegexp(pattern string) (*limit.Regexp, error) {
	if b.regexps[pattern] == nil {
		compiled, err := limit.CompileRegexp(pattern)
		if err != nil {
			return nil, err
		}
		b.regexps[pattern] = compiled
	}
	return b.regexps[pattern], nil
}
