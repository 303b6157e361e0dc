package language

import "yisp/internal/format/hcl"

// The modes in which Terraform interprets the strings in an argument's value, at any depth, including keys.
const (
	Template = hcl.Template // text in which ${…} and %{…} are evaluated
	Bare     = hcl.Bare     // an expression with no ${} around it
	Literal  = hcl.Literal  // text that is not evaluated
	Static   = hcl.Static   // a Template that only recent versions evaluate, so a constant is written as a Literal
)

// scopeSchema lists the arguments and block types that Terraform defines in one scope.
type scopeSchema struct {
	arguments   []Argument
	blocks      []BlockType
	isOpen      bool
	defaultMode hcl.Mode // of the arguments that are not listed
}

// scopes is statically initialized, so it has no start-up cost. The escaping block, named _, contains arguments whose
// names would otherwise be meta-arguments.
var scopes = [...]scopeSchema{
	Root: {blocks: []BlockType{
		{"terraform", 0, Settings}, {"provider", 1, Provider}, {"variable", 1, Variable}, {"locals", 0, Locals},
		{"data", 2, Data}, {"ephemeral", 2, Data}, {"resource", 2, Resource}, {"action", 2, Action},
		{"module", 1, Module}, {"output", 1, Output}, {"check", 1, Check},
		{"moved", 0, Moved}, {"import", 0, Import}, {"removed", 0, Removed}, {"language", 0, Language},
	}},
	Nested: {isOpen: true, blocks: []BlockType{{"dynamic", 1, Dynamic}}},
	Resource: {
		isOpen:    true,
		arguments: []Argument{{"count", Template}, {"for_each", Template}, {"provider", Bare}, {"depends_on", Bare}},
		blocks: []BlockType{
			{"lifecycle", 0, Lifecycle}, {"provisioner", 1, Provisioner}, {"connection", 0, Connection},
			{"dynamic", 1, Dynamic}, {"_", 0, Nested},
		},
	},
	Data: {
		isOpen:    true,
		arguments: []Argument{{"count", Template}, {"for_each", Template}, {"provider", Bare}, {"depends_on", Bare}},
		blocks:    []BlockType{{"lifecycle", 0, Lifecycle}, {"dynamic", 1, Dynamic}, {"_", 0, Nested}},
	},
	Action: {
		arguments: []Argument{{"count", Template}, {"for_each", Template}, {"provider", Bare}},
		blocks:    []BlockType{{"config", 0, Nested}},
	},
	Module: {
		isOpen: true,
		arguments: []Argument{
			{"source", Template}, {"version", Template}, {"count", Template}, {"for_each", Template},
			{"providers", Bare}, {"depends_on", Bare},
		},
		blocks: []BlockType{{"lifecycle", 0, Lifecycle}, {"_", 0, Nested}},
	},
	Provider: {
		isOpen:    true,
		arguments: []Argument{{"alias", Literal}, {"version", Literal}, {"for_each", Template}},
		blocks:    []BlockType{{"dynamic", 1, Dynamic}, {"_", 0, Nested}},
	},
	Variable: {
		arguments: []Argument{
			{"type", Bare}, {"default", Literal}, {"description", Literal}, {"sensitive", Literal},
			{"nullable", Literal}, {"ephemeral", Literal}, {"deprecated", Literal}, {"const", Literal},
		},
		blocks: []BlockType{{"validation", 0, Condition}},
	},
	Output: {
		arguments: []Argument{
			{"value", Template}, {"description", Literal}, {"sensitive", Literal}, {"ephemeral", Literal},
			{"deprecated", Literal}, {"type", Bare}, {"depends_on", Bare},
		},
		blocks: []BlockType{{"precondition", 0, Condition}},
	},
	Locals: {isOpen: true},
	Check:  {blocks: []BlockType{{"data", 2, Data}, {"assert", 0, Condition}}},
	Moved:  {arguments: []Argument{{"from", Bare}, {"to", Bare}}},
	Import: {arguments: []Argument{
		{"to", Bare}, {"id", Template}, {"identity", Template}, {"for_each", Template}, {"provider", Bare},
	}},
	Removed: {
		arguments: []Argument{{"from", Bare}},
		blocks: []BlockType{
			{"lifecycle", 0, Lifecycle}, {"provisioner", 1, Provisioner}, {"connection", 0, Connection},
		},
	},
	Language: {
		arguments: []Argument{{"edition", Bare}, {"experiments", Bare}},
		blocks:    []BlockType{{"compatible_with", 0, Compatibility}},
	},
	Compatibility: {isOpen: true, defaultMode: Literal},
	Settings: {
		arguments: []Argument{{"required_version", Literal}, {"experiments", Bare}, {"language", Bare}},
		blocks: []BlockType{
			{"required_providers", 0, RequiredProviders}, {"backend", 1, Backend}, {"cloud", 0, Backend},
			{"state_store", 1, Backend}, {"provider_meta", 1, ProviderMeta}, {"encryption", 0, Encryption},
		},
	},
	RequiredProviders: {isOpen: true, defaultMode: Static},
	Backend:           {isOpen: true},
	ProviderMeta:      {isOpen: true, defaultMode: Literal},
	Encryption: {blocks: []BlockType{
		{"key_provider", 2, Backend}, {"method", 2, Backend}, {"state", 0, Encrypted}, {"plan", 0, Encrypted},
		{"remote_state_data_sources", 0, RemoteStates},
	}},
	Encrypted: {
		arguments: []Argument{{"method", Bare}, {"enforced", Literal}},
		blocks:    []BlockType{{"fallback", 0, Encrypted}},
	},
	RemoteStates: {blocks: []BlockType{{"default", 0, Encrypted}, {"remote_state_data_source", 1, Encrypted}}},
	Lifecycle: {
		arguments: []Argument{
			{"create_before_destroy", Literal}, {"prevent_destroy", Template}, {"ignore_changes", Bare},
			{"replace_triggered_by", Bare}, {"enabled", Template}, {"destroy", Literal},
		},
		blocks: []BlockType{
			{"precondition", 0, Condition}, {"postcondition", 0, Condition}, {"action_trigger", 0, ActionTrigger},
		},
	},
	ActionTrigger: {arguments: []Argument{
		{"events", Bare}, {"actions", Bare}, {"condition", Template}, {"on_failure", Bare},
	}},
	Condition: {arguments: []Argument{{"condition", Template}, {"error_message", Template}}},
	Provisioner: {
		isOpen:    true,
		arguments: []Argument{{"when", Bare}, {"on_failure", Bare}},
		blocks:    []BlockType{{"connection", 0, Connection}, {"dynamic", 1, Dynamic}, {"_", 0, Nested}},
	},
	Connection: {isOpen: true},
	Dynamic: {
		arguments: []Argument{{"for_each", Template}, {"iterator", Bare}, {"labels", Template}},
		blocks:    []BlockType{{"content", 0, Nested}},
	},
}
