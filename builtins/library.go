// Package builtins is yisp's standard library: a file for each namespace or topic, each builtin declared as data.
package builtins

import (
	"yisp/eval"
	"yisp/internal/domain"
	"yisp/internal/domain/kube/overlay"
	"yisp/internal/domain/kube/schemas"
	"yisp/internal/domain/terraform/edit"
	"yisp/internal/domain/terraform/provider"
	"yisp/internal/limit"
	"yisp/internal/patch"
	"yisp/value"
)

// Config contains the dependencies and settings of the library.
type Config struct {
	Domains   domain.Set
	Registry  *schemas.Registry
	Providers *provider.Registry
	// SchemasPending is set in the build that determines which provider schemas to pull, and so cannot use them.
	SchemasPending bool
	Cluster        schemas.Cluster            // the capabilities passed to charts; the default comes from Registry
	Authorize      func(program string) error // returns an error for a program that may not run; nil rejects all
}

// library is the state that the builtins of one build share.
type library struct {
	Config

	// indexes lets merges and patches find the items of a list without searching it again.
	indexes patch.Indexes

	// terraformCache is the state that edits of Terraform configuration keep between calls.
	terraformCache edit.State

	// regexpCache contains recently compiled regular expressions, by pattern.
	regexpCache map[string]*limit.Regexp

	// These are the latest results of lists.flatten and documents. They need no second pass when a fold passes them
	// back, which keeps the fold linear.
	lastFlattened, lastDocuments value.Value

	// indexedObjects is the latest list of objects passed to k8s.get or k8s.patch, and objectIndex is its index. A loop
	// that calls one of them many times builds the index once.
	indexedObjects value.Value
	objectIndex    *overlay.Index
}

// Group is the builtins of one topic.
type Group struct {
	Title    string
	Builtins []eval.Builtin
}

// Groups returns the library, in the order of the reference page.
// The builtins share caches, so only one thread may run them.
func Groups(c Config) []Group {
	l := &library{Config: c}
	return []Group{
		{Title: "Arithmetic", Builtins: arithmeticBuiltins()},
		{Title: "Comparing", Builtins: comparisonBuiltins()},
		{Title: "Control", Builtins: l.controlBuiltins()},
		{Title: "Loading and streams", Builtins: l.loadingBuiltins()},
		{Title: "Strings", Builtins: stringBuiltins()},
		{Title: "Regular expressions", Builtins: l.regexBuiltins()},
		{Title: "Lists", Builtins: append(l.listBuiltins(), higherOrderListBuiltins()...)},
		{Title: "Maps", Builtins: l.mapBuiltins()},
		{Title: "Encoding", Builtins: l.encodingBuiltins()},
		{Title: "Files", Builtins: fileBuiltins()},
		{Title: "Terraform", Builtins: l.terraformBuiltins()},
		{Title: "Networks", Builtins: networkBuiltins()},
		{Title: "Types", Builtins: typeBuiltins()},
		{Title: "Kubernetes", Builtins: l.k8sBuiltins()},
		{Title: "Programs", Builtins: l.execBuiltins()},
	}
}

// Table returns the library by name. As with Groups, only one thread may run its builtins.
func Table(c Config) eval.Table {
	table := eval.Table{}
	for _, group := range Groups(c) {
		table.Add(group.Builtins...)
	}
	table.Add(strictFormBuiltins()...)
	return table
}

// newEditor returns the editor for a builtin that changes values. The verb describes the change in their history.
func (l *library) newEditor(c call, verb string) *patch.Editor {
	return &patch.Editor{
		Origins: c.Origins, Meter: &c.Meter, Indexes: &l.indexes, Op: c.NewCallOp(verb), SchemaFinder: l.Domains,
	}
}
