package lsp_test

import (
	"path/filepath"
	"strings"
	"testing"

	"yisp"
	"yisp/internal/editor/lsp"
)

var terraformProject = files{
	"cloud.json": `{"format_version": "1.0", "provider_schemas": {"example.com/acme/cloud": {"resource_schemas": {
		"cloud_database": {"block": {
			"attributes": {
				"id": {"type": "string", "computed": true},
				"class": {"type": "string", "required": true},
				"allow": {"type": ["set", ["object", {"port": "number"}]], "optional": true}},
			"block_types": {"backup": {"nesting_mode": "list", "block": {"attributes": {
				"days": {"type": "number", "optional": true}}}}}}}}}}}`,
	"base/main.tf":      "resource \"terraform_data\" \"db\" {}\n",
	"prod/variables.tf": "variable \"size\" {}\n",
	"prod/index.yaml":   "",
	"server.yaml":       "&server !lambda\n- [name]\n- resource:\n    terraform_data:\n      *name : {}\n",
}

func TestTerraformCompletion(t *testing.T) {
	const body = "resource:\n  cloud_database:\n    a:\n      "
	e := startEditor(t, yisp.Options{Schemas: []string{"cloud.json"}}, terraformProject)
	for text, expected := range map[string]string{
		"resource:\n  clo‸":                                          "cloud_database terraform_data",
		"resource:\n  cloud_database:\n    ‸":                        "",
		body + "‸":                                                   "class backup count lifecycle -id",
		body + "class: a\n      ‸":                                   "backup -class",
		body + "backup: [{‸}]":                                       "days -class",
		body + "allow: [{‸}]":                                        "port",
		body + "lifecycle: {‸}":                                      "prevent_destroy -class",
		body + "dynamic: {backup: {content: {‸}}}":                   "days",
		body + "class: ${cloud_database.b.‸}":                        "id class",
		"&f !lambda [[n], {resource: {cloud_database: {*n : {‸}}}}]": "class",
		"!terraform.patch [{}, {cloud_database.*: {‸}}]":             "class lifecycle",
		"variable:\n  size:\n    ‸":                                  "default sensitive",
		"apiVersion: v1\ndata:\n  ‸":                                 "",
		"data:\n  a:\n    b:\n      ‸":                               "",
	} {
		e.expectCompletions(text, expected)
	}
}

func TestTerraformDefinition(t *testing.T) {
	const server = "!import {lib: ../server.yaml}\n---\n"
	e := startEditor(t, yisp.Options{}, terraformProject)
	for text, expected := range map[string]string{
		"locals:\n  a: {x: 1}\n  b: ${loc‸al.a.x}":                                             "index.yaml 1:2",
		"locals:\n  a: *unbound\n  b: ${local.a‸}":                                             "index.yaml 1:2",
		"locals: {b: '${var.si‸ze}'}":                                                          "variables.tf 0:9",
		"locals: {b: '${var.no‸ne}'}":                                                          "",
		"!terraform.patch [!ref ../base, {terraform_data.d‸b: {}}]":                            "main.tf 0:26",
		server + "!maps.merge [!lib.server [web], {locals: {a: '${terraform_data.w‸eb.id}'}}]": "server.yaml 4:6",
		"provider:\n  aws: {alias: dr}\ndata: {aws_ami: {a: {provider: aws.d‸r}}}":             "index.yaml 1:2",
	} {
		actual := ""
		for _, location := range sendRequest[[]lsp.Location](e, "definition", "prod/index.yaml", text) {
			start, _, _ := strings.Cut(formatRange(location.Range), "-")
			actual += filepath.Base(location.URI) + " " + start
		}
		if actual != expected {
			t.Errorf("%q resolves to %q, expected %q", text, actual, expected)
		}
	}
}
