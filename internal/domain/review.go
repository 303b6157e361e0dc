package domain

import "yisp/value"

// DestructionFinder is a domain whose backend destroys resources that leave the configuration.
type DestructionFinder interface {
	// FindDestroyed returns what applying the new build would destroy, given the result of [Domain.PairResources].
	FindDestroyed(pairs []Pair) []DestroyedResource
}

// KeyOrderProvider is a domain in which the key order of some maps is significant.
type KeyOrderProvider interface {
	// ListOrderedMaps returns the paths of those maps within resource.
	ListOrderedMaps(resource Resource) [][]string
	// IsOrderSignificant reports whether v is such a map.
	IsOrderSignificant(v value.Value) bool
}

// SelectorProvider is a domain whose patches select resources.
type SelectorProvider interface {
	// GetSelector returns the selector that matches exactly resource, or None if there is none.
	GetSelector(resource Resource) value.Value
}

// DestroyedResource is something deployed that the new build no longer has.
type DestroyedResource struct {
	// PairIndex identifies the pair whose old resource deployed it.
	PairIndex int
	Address   string
	// Successor is the resource that appears to be the same one under a new name, if any. SuggestedFix is then the YAML
	// to add to the new build to preserve it.
	Successor, SuggestedFix string
}
