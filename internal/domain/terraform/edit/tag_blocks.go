package edit

import (
	"slices"
	"strings"

	"yisp/internal/domain/terraform/language"
	"yisp/internal/domain/terraform/provider"
	"yisp/internal/patch"
	"yisp/value"
)

// This file tags the types that have a block for each tag, as aws_autoscaling_group does.

const (
	tagBlock = "tag"
	// propagateAtLaunch copies a group's tag to the instances that it launches. Those incur the cost, and no other tag
	// in the configuration reaches them, so a new block enables it.
	propagateAtLaunch = "propagate_at_launch"
)

func acceptsTagBlocks(schema *provider.Block) bool {
	tag := schema.Blocks[tagBlock]
	if tag == nil || acceptsTags(schema) {
		return false
	}
	isRepeatable := tag.MaxItems != 1 && (tag.Mode == provider.List || tag.Mode == provider.Set)
	return isRepeatable && tag.Block.Has("key") && tag.Block.Has("value")
}

// withTagBlocks returns the body of b with a block for each tag. An existing block with the same key gets the new value
// and keeps its other settings. schema is that of a tag block.
func (t tagger) withTagBlocks(b language.Block, schema *provider.Block) (value.Value, error) {
	if setting := findUnsupportedAttribute(schema); setting != "" {
		t.Warn(t.Origins.Errorf(b.Key(), "%s is not tagged, as its tag blocks need %s", b.Address(), setting).
			Hint("add its tag blocks explicitly, and merge it into the configuration after terraform.tags"))
		return b.Body, nil
	}
	blocks := toList(b.Body.Get(tagBlock))
	if blocks.Len() > 0 && !isMapOrMapList(blocks) {
		return b.Body, t.Origins.Errorf(blocks, "%s must be a block or a list of blocks", tagBlock)
	}
	t.warnAboutComputedKeys(b)
	for _, tag := range t.tags.Entries() {
		var err error
		blocks, err = t.setTagBlock(blocks, tag, schema)
		if err != nil {
			return b.Body, err
		}
	}
	key := b.Body.Entry(tagBlock).Key
	if !key.Exists() {
		key = value.NewString(tagBlock)
		blocks = blocks.At(value.Origin(t.Origins.Pos(t.tags)))
	}
	return t.setEntry(b.Body, value.Entry{Key: key, Value: blocks})
}

// setTagBlock returns a list of tag blocks in which the tag has its value.
func (t tagger) setTagBlock(blocks value.Value, tag value.Entry, schema *provider.Block) (value.Value, error) {
	hasKey := func(block value.Value) bool {
		key, isText := block.FieldIdentity("key")
		return isText && key == tag.Name()
	}
	if slices.ContainsFunc(blocks.Items(), hasKey) {
		return t.transformEach(blocks, func(block value.Value) (value.Value, error) {
			if !hasKey(block) {
				return block, nil
			}
			return t.Merge(block, value.NewMap(value.Field("value", tag.Value)), patch.Deep)
		})
	}
	origin := value.Origin(t.Origins.KeyPos(tag))
	block := value.NewMap(value.Field("key", value.NewString(tag.Name()).At(origin)), value.Field("value", tag.Value))
	if schema.Has(propagateAtLaunch) {
		block = block.With(value.Field(propagateAtLaunch, value.NewBool(true).At(origin)))
	}
	block, err := t.recordInsertion(block.At(origin))
	return blocks.Append(block), err
}

// findUnsupportedAttribute returns a required attribute of a tag block that only the user can set, or "".
func findUnsupportedAttribute(schema *provider.Block) string {
	for _, name := range schema.Names() {
		attribute := schema.Attributes[name]
		if attribute != nil && attribute.Required && name != "key" && name != "value" && name != propagateAtLaunch {
			return name
		}
	}
	return ""
}

// warnAboutComputedKeys warns about tag blocks whose keys Terraform computes, since a tag cannot override those.
func (t tagger) warnAboutComputedKeys(b language.Block) {
	var computed []value.Value
	for _, dynamic := range toList(b.Body.Get("dynamic")).Items() {
		computed = append(computed, dynamic.Entry(tagBlock).Key)
	}
	for _, block := range toList(b.Body.Get(tagBlock)).Items() {
		if key := block.Get("key"); strings.Contains(key.Str(), "${") && !t.tags.Get(key.Str()).Exists() {
			computed = append(computed, key)
		}
	}
	if i := slices.IndexFunc(computed, value.Value.Exists); i >= 0 {
		t.Warn(t.Origins.Errorf(computed[i],
			"%s computes the keys of tag blocks, so a tag may be duplicated", b.Address()).
			AddRelated(t.Origins.Pos(t.tags), "the tags that are added").
			Hint("make sure that the computed keys are not among these"))
	}
}
