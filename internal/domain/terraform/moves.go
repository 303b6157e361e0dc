package terraform

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"yisp/internal/domain"
	"yisp/internal/domain/terraform/language"
	"yisp/value"
)

// instanceAddress is the address of a block of this module and a suffix, such as [0], ["a"] or the rest of an address
// inside a module.
type instanceAddress struct {
	block, suffix string
}

func parseInstanceAddress(address string) instanceAddress {
	address = strings.TrimPrefix(strings.TrimSpace(address), "resource.")
	nameStart := strings.IndexByte(address, '.') + 1
	length := strings.IndexAny(address[nameStart:], ".[")
	if length < 0 {
		return instanceAddress{block: address}
	}
	return instanceAddress{block: address[:nameStart+length], suffix: address[nameStart+length:]}
}

func (i instanceAddress) String() string { return i.block + i.suffix }

// moveGraph represents the moved and removed blocks of a build.
type moveGraph struct {
	targets map[instanceAddress]instanceAddress
	// partialMoves has the blocks from which an instance, or a nested address, is moved.
	partialMoves map[string]instanceAddress
	// removedWithoutDestroy has the addresses that are removed from the state without being destroyed.
	removedWithoutDestroy map[string]bool
	// resolved caches the end of each chain of moves.
	resolved map[instanceAddress]instanceAddress
}

func newMoveGraph(resources []domain.Resource) moveGraph {
	m := moveGraph{
		targets:               map[instanceAddress]instanceAddress{},
		partialMoves:          map[string]instanceAddress{},
		removedWithoutDestroy: map[string]bool{},
		resolved:              map[instanceAddress]instanceAddress{},
	}
	for _, resource := range resources {
		if resource.Address != "moved" && resource.Address != "removed" {
			continue
		}
		for _, block := range language.AsItemList(resource.Value) {
			from := parseInstanceAddress(block.Get("from").Str())
			if resource.Address == "removed" {
				lifecycles := language.AsItemList(block.Get("lifecycle"))
				m.removedWithoutDestroy[from.String()] = slices.ContainsFunc(lifecycles, disablesDestroy)
				continue
			}
			m.targets[from] = parseInstanceAddress(block.Get("to").Str())
			if from.suffix != "" {
				m.partialMoves[from.block] = from
			}
		}
	}
	return m
}

func disablesDestroy(lifecycle value.Value) bool { return lifecycle.Get("destroy").Text() == "false" }

// resolve returns the final address of from, which is from itself if it is not moved.
func (m moveGraph) resolve(from instanceAddress) instanceAddress {
	if end, known := m.resolved[from]; known {
		return end
	}
	m.resolved[from] = from // Terraform rejects a cycle. This only ensures termination.
	next, isMoved := m.targets[from]
	blockTarget, isBlockMoved := m.targets[instanceAddress{block: from.block}]
	if !isMoved && isBlockMoved && blockTarget.isWholeBlock() {
		next = instanceAddress{block: blockTarget.block, suffix: blockTarget.suffix + from.suffix}
		isMoved = len(next.suffix) <= maxAddressLength
	}
	if isMoved {
		m.resolved[from] = m.resolve(next)
	}
	return m.resolved[from]
}

// maxAddressLength terminates a move of a module into itself, whose address would grow indefinitely.
const maxAddressLength = 1000

// isWholeBlock reports whether the address is that of a whole block, here or in a module.
func (i instanceAddress) isWholeBlock() bool { return !strings.HasSuffix(i.suffix, "]") }

// isInsideModule reports whether more than a key follows the block.
func (i instanceAddress) isInsideModule() bool {
	return strings.HasPrefix(i.suffix, ".") || strings.Contains(i.suffix, "].")
}

// findSuccessor returns the block of this module to which the block at address is moved.
func (m moveGraph) findSuccessor(address string) string {
	from := instanceAddress{block: address}
	if part, found := m.partialMoves[address]; found && !part.isInsideModule() && m.resolve(from) == from {
		from = part
	}
	successor := m.resolve(from)
	if successor.isInsideModule() {
		return "" // It moves into a module, whose arguments are not comparable.
	}
	return successor.block
}

// formatLabel describes a block that the new build lacks, including whether it is moved or forgotten.
func (m moveGraph) formatLabel(address string) string {
	if to := m.resolve(instanceAddress{block: address}); to.block != address {
		return address + ", moved to " + to.String()
	}
	if m.removedWithoutDestroy[address] {
		return address + ", which a removed block keeps from being destroyed"
	}
	return address
}

// instanceKeys is the set of a block's instance keys, such as [0] or ["a"]. A block with neither count nor for_each has
// the one key "". It is nil if only Terraform can compute the keys.
type instanceKeys map[string]bool

func listInstanceKeys(body value.Value) instanceKeys {
	const maxCount = 1000 // A large count takes few bytes of input, so it needs its own limit.
	count, forEach := body.Get("count"), body.Get("for_each")
	keys := instanceKeys{}
	switch {
	case slices.ContainsFunc(language.AsItemList(body.Get("lifecycle")), isDisabledByLifecycle):
	case count.Is(value.Absent) && forEach.Is(value.Absent):
		keys[""] = true
	case count.Kind() == value.Int && count.Int() <= maxCount:
		for i := range count.Int() {
			keys["["+strconv.FormatInt(i, 10)+"]"] = true
		}
	case forEach.Kind() == value.Map && !slices.ContainsFunc(forEach.Names(), language.IsTemplate):
		for _, name := range forEach.Names() {
			keys["["+strconv.Quote(name)+"]"] = true
		}
	default:
		return nil
	}
	return keys
}

// isDisabledByLifecycle reports whether a lifecycle block sets enabled to a literal that converts to false.
func isDisabledByLifecycle(lifecycle value.Value) bool {
	return slices.Contains([]string{"false", "0", "${false}"}, lifecycle.Get("enabled").Text())
}

func (keys instanceKeys) listSorted() []string { return slices.Sorted(maps.Keys(keys)) }

func (keys instanceKeys) mayContain(key string) bool { return keys == nil || keys[key] }

// hasImplicitMoveTarget reports whether keys has the target of Terraform's implicit move of key, between no key and
// [0]. That applies when a resource that no moved block names gains or loses its count.
func (keys instanceKeys) hasImplicitMoveTarget(key string) bool {
	return key == "" && keys["[0]"] || key == "[0]" && keys[""]
}
