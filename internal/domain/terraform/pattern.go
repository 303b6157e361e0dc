package terraform

import (
	"fmt"
	"path"
	"strings"

	"yisp/internal/domain/terraform/language"
)

// Pattern matches top-level blocks by an address in which each label may be a glob.
type Pattern struct {
	Type   string
	Labels []string
	// Alias selects a provider's configurations. It is empty for the default one.
	Alias string
}

// IsGlob reports whether label contains glob metacharacters.
func IsGlob(label string) bool { return strings.ContainsAny(label, `*?[\`) }

// LooksLikeAddress reports whether text starts like aws_vpc.main or module.network, unlike most file names.
func LooksLikeAddress(text string) bool {
	head, _, isDotted := strings.Cut(text, ".")
	isType := strings.Contains(head, "_") && !strings.ContainsAny(head, "/: ")
	return isDotted && (isType || language.Root.IsMetaName(expandBlockType(head)))
}

// ParsePattern parses an address such as aws_vpc.main, data.aws_ami.*, var.region or provider.aws.dr. A last segment
// that ends in * also matches the segments that would follow it.
func ParsePattern(text string) (Pattern, error) {
	if _, err := path.Match(text, ""); err != nil {
		return Pattern{}, fmt.Errorf("invalid glob pattern %s", text)
	}
	blockType, labels := splitBlockType(strings.Split(text, "."))
	if language.IsUnnamedBlockType(blockType.Name) {
		return Pattern{}, fmt.Errorf("%s blocks have no address; add one with terraform.merge", blockType.Name)
	}
	minLabels, maxLabels := blockType.LabelCount, blockType.LabelCount
	if blockType.Scope == language.Locals || blockType.Scope == language.Provider {
		maxLabels++
	}
	for strings.HasSuffix(text, "*") && len(labels) < maxLabels {
		labels = append(labels, "*")
	}
	if len(labels) < minLabels || len(labels) > maxLabels {
		return Pattern{}, fmt.Errorf("%s is not the address of a block, such as aws_vpc.main or module.network", text)
	}
	if blockType.Scope == language.Provider && len(labels) == maxLabels {
		return Pattern{Type: blockType.Name, Labels: labels[:minLabels], Alias: labels[minLabels]}, nil
	}
	return Pattern{Type: blockType.Name, Labels: labels}, nil
}

// MatchesAlias reports whether p selects the provider configuration with alias, which is "" for the default one.
func (p Pattern) MatchesAlias(alias string) bool {
	isMatch, _ := path.Match(p.Alias, alias) // ParsePattern has rejected an invalid glob.
	return isMatch
}

// splitBlockType returns the block type at the start of segments, and the segments after it.
func splitBlockType(segments []string) (blockType language.BlockType, rest []string) {
	if blockType, known := language.Root.Block(expandBlockType(segments[0])); known {
		return blockType, segments[1:]
	}
	blockType, _ = language.Root.Block("resource")
	return blockType, segments
}

// expandBlockType returns the block type for var or local, and any other word unchanged.
func expandBlockType(word string) string {
	switch word {
	case "var":
		return "variable"
	case "local":
		return "locals"
	}
	return word
}
