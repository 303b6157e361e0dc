package value

// Origin is an opaque handle to a value's provenance. Only the build that created the value can resolve it.
type Origin uint32

// MetadataBit is set in an Origin that indexes the build's metadata (comments, a type or history) instead of being a
// position.
const MetadataBit Origin = 1 << 31
