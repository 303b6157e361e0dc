package edit

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"yisp/internal/domain/terraform/language"
	"yisp/internal/domain/terraform/provider"
	"yisp/internal/patch"
	"yisp/value"
)

const tagsKey = "tags"

// AddTags adds tags to each resource whose schema has a tags map or tag blocks.
func (ed Editor) AddTags(config, tags value.Value) (value.Value, error) {
	if !config.Get("resource").Exists() || tags.Len() == 0 {
		return config, nil
	}
	t := tagger{Editor: ed, providers: ed.resolveRequirements(config), tags: tags}
	for _, e := range tags.Entries() {
		if !e.Value.Is(value.NonNullScalars) {
			return config, ed.Origins.Errorf(e.Value,
				"the tag %s must be a string, not %s", e.Name(), e.Value.Describe())
		}
		// A tag is a string, so 1.10 keeps its literal.
		if e.Value.Kind() != value.String {
			e.Value = value.NewString(e.Value.Text()).At(e.Value.Origin())
			t.tags = t.tags.With(e)
		}
	}
	return t.tagEntry(config, config.Entry("resource").Key, language.Block{Type: "resource", Scope: language.Resource})
}

// tagger is the state of one terraform.tags call.
type tagger struct {
	Editor
	providers provider.Requirements
	tags      value.Value
}

// tagEntry tags the resources under key in parent. block has the labels up to that key.
func (t tagger) tagEntry(parent, key value.Value, block language.Block) (value.Value, error) {
	block.Keys = append(slices.Clip(block.Keys), key)
	tagItem := func(item value.Value) (value.Value, error) {
		if len(block.Labels) == 2 {
			block.Body = item
			return t.tagResource(block)
		}
		for _, e := range item.Entries() {
			var err error
			item, err = t.tagEntry(item, e.Key, withLabel(block, e.Name()))
			if err != nil {
				return item, err
			}
		}
		return item, nil
	}
	return t.updateEntry(parent, key.Str(), func(labelMap value.Value) (value.Value, error) {
		return t.transformEach(labelMap, tagItem)
	})
}

func (t tagger) tagResource(b language.Block) (value.Value, error) {
	if b.Body.Kind() != value.Map {
		return b.Body, nil // Validation rejects it.
	}
	schema, err := t.providers.Block(b)
	switch {
	case err != nil:
		return b.Body, err
	case schema == nil:
		return b.Body, t.newNoSchemaError(b)
	case acceptsTagBlocks(schema):
		return t.withTagBlocks(b, schema.Blocks[tagBlock].Block)
	case !acceptsTags(schema):
		return b.Body, nil
	}
	tags, err := t.mergeWithExisting(b.Body.Get(tagsKey))
	if err != nil {
		return b.Body, err
	}
	return t.Merge(b.Body, value.NewMap(value.Field(tagsKey, tags)), patch.Deep)
}

func acceptsTags(schema *provider.Block) bool {
	tags := schema.Attributes[tagsKey]
	return tags != nil && tags.IsSettable() && tags.Type.Equals(cty.Map(cty.String))
}

// mergeWithExisting returns the value to merge over a resource's existing tags.
func (t tagger) mergeWithExisting(existing value.Value) (value.Value, error) {
	if existing.Is(value.Maps | value.Absent) {
		return t.tags, nil
	}
	expression, isExpression := extractSingleInterpolation(existing.Str())
	if !isExpression {
		return existing, t.Origins.Errorf(existing, "tags must be a map or one ${…}, not %s", existing.Describe())
	}
	added, err := t.formatExpression(t.tags)
	if err != nil {
		return existing, err
	}
	joined := value.NewString("${merge(" + expression + ", " + added + ")}").At(value.Origin(t.Origins.Pos(existing)))
	return joined, t.Meter.Charge(joined.ExpandedSize())
}

func (t tagger) newNoSchemaError(b language.Block) error {
	typeName := b.Labels[0]
	known, err := t.providers.Provider(b)
	if err != nil {
		return err
	}
	diagnostic := t.Origins.Errorf(b.Keys[1], "there is no schema for %s, to determine whether it takes tags", typeName)
	if known != nil {
		diagnostic.Suggest(typeName, known.Types(provider.Resource))
	}
	return diagnostic.Hint("run yisp schemas pull --providers PATH").
		Hint("or pass the output of tofu providers schema -json to --schemas")
}
