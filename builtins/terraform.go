package builtins

import (
	"yisp/internal/domain/terraform/edit"
	"yisp/internal/domain/terraform/language"
	"yisp/value"
)

func (l *library) terraformBuiltins() []builtin {
	const parts = value.Maps | value.Lists | value.Nulls
	config := arg("CONFIG", value.Maps|value.Lists)
	return []builtin{
		{
			Name:   "terraform.merge",
			Params: params{zeroOrMore("PART", parts)},
			Doc: "Merges parts of a configuration as Terraform merges files. Identical definitions are deduplicated, " +
				"and any other duplicate address is an error. Null is skipped and a list argument expands to its " +
				"items.",
			Example: "!terraform.merge [{locals: {a: 1}}, {locals: {a: 1, b: 2}}]",
			Result:  "{locals: {a: 1, b: 2}}",
			Run: func(c call) (result, error) {
				return mergeConfigParts(c, l.newTerraformEditor(c, "merged"), len(c.Args))
			},
		},
		{
			Name:   "terraform.patch",
			Params: params{config, oneOrMore("PATCH", parts)},
			Doc: "Merges each body of a map {ADDRESS: BODY} into the blocks that the address or glob matches. " +
				"Null deletes, and matching nothing is an error.",
			Example: "!terraform.patch [{module: {db: {size: 1, debug: true}}}, {module.*: {size: 2, debug: null}}]",
			Result:  "{module: {db: {size: 2}}}",
			Run:     l.patchBlocks,
		},
		{
			Name:   "terraform.tags",
			Params: params{config, arg("TAGS", value.Maps)},
			Doc: "Tags each resource whose schema has a map of tags or tag blocks, overriding any tag of the same " +
				"name. Tags that are an expression are combined with merge(). A type with no schema is an error.",
			Example: "!terraform.tags [{resource: {terraform_data: {takes_none: {}}}}, {Env: prod}]",
			Result:  "{resource: {terraform_data: {takes_none: {}}}}",
			Run:     l.tagResources,
		},
		{
			Name:   "terraform.jsonencode",
			Params: params{arg("VALUE", value.Any)},
			Doc: "Returns one ${jsonencode(…)}, so that Terraform evaluates the expressions in a value and then " +
				"encodes it as JSON.",
			Example:       "!terraform.jsonencode {Resource: '${var.arn}/*'}",
			Result:        `'${jsonencode({"Resource" = "${var.arn}/*"})}'`,
			Run:           l.encodeTerraformJSON,
			SerializesArg: true,
		},
		{
			Name:    "terraform.escape",
			Params:  params{arg("S", value.Strings)},
			Doc:     "Escapes ${ and %{ so that Terraform treats them as literal text.",
			Example: "!terraform.escape 'echo ${HOME}'",
			Result:  "'echo $${HOME}'",
			Run:     newStringBuiltin(language.Escape),
		},
	}
}

// newTerraformEditor is [library.editor] for Terraform configuration.
func (l *library) newTerraformEditor(c call, verb string) edit.Editor {
	return edit.Editor{
		Editor: l.newEditor(c, verb), State: &l.terraformCache, Providers: l.Providers, Warner: c.Thread,
	}
}

// mergeConfigParts merges the first n arguments into one configuration.
func mergeConfigParts(c call, editor edit.Editor, n int) (result, error) {
	var config value.Value // None until the first part
	for i := range n {
		err := forEachMap(c, i, func(part value.Value) error {
			if !config.Exists() {
				config = part
				return nil
			}
			var err error
			config, err = editor.Join(config, part)
			return err
		})
		if err != nil {
			return fail(err)
		}
	}
	if !config.Exists() {
		return value.NewMap(), nil
	}
	return config, nil
}

func (l *library) patchBlocks(c call) (result, error) {
	editor := l.newTerraformEditor(c, "merged")
	config, err := mergeConfigParts(c, editor, 1)
	if err != nil {
		return fail(err)
	}
	for i := 1; i < len(c.Args); i++ {
		err := forEachMap(c, i, func(changes value.Value) error {
			for _, change := range changes.Entries() {
				patched, err := editor.Patch(config, change)
				if err != nil {
					return err
				}
				config = patched
			}
			return nil
		})
		if err != nil {
			return fail(err)
		}
	}
	return config, nil
}

func (l *library) tagResources(c call) (result, error) {
	editor := l.newTerraformEditor(c, "merged")
	config, err := mergeConfigParts(c, editor, 1)
	if err != nil || l.SchemasPending {
		return config, err
	}
	return editor.AddTags(config, c.Args[1])
}

func (l *library) encodeTerraformJSON(c call) (result, error) {
	template, err := l.newTerraformEditor(c, "computed").JSONEncode(c.Args[0])
	if err != nil {
		return fail(err)
	}
	return value.NewString(template), c.ReserveString(int64(len(template)))
}
