package integration

import (
	"fmt"
	"strings"
	"testing"
)

const (
	doublingCount = 40
	poolObject    = "{apiVersion: x.example/v1, kind: Pool, metadata: {name: a}, spec: {text: a.a, json: '{\"a\": 1}'}}"
)

// repeatLine returns doublingCount lines, in each of which @ is the line's index.
func repeatLine(line string) string {
	var lines strings.Builder
	for i := range doublingCount {
		lines.WriteString(strings.ReplaceAll(line, "@", fmt.Sprint(i)) + "\n")
	}
	return lines.String()
}

// newComponentChain returns components that each include the next twice, down to one with lastStep.
func newComponentChain(lastStep string) files {
	tree := files{"kustomization.yaml": "resources: [pool.yaml]\ncomponents: [c0]"}
	for i := range doublingCount {
		tree[fmt.Sprintf("c%d/kustomization.yaml", i)] =
			fmt.Sprintf("kind: Component\ncomponents: [../c%d, ../c%[1]d]", i+1)
	}
	tree[fmt.Sprintf("c%d/kustomization.yaml", doublingCount)] = "kind: Component\n" + lastStep
	return tree
}

// newDiamondChain returns a kustomization whose field names a base in which object doubles at each level.
func newDiamondChain(field, object string) files {
	tree := files{"kustomization.yaml": field + ": [k0]", "object.yaml": object}
	for i := range doublingCount {
		tree[fmt.Sprintf("k%d/kustomization.yaml", i)] = "resources: [a, b]"
		for _, prefix := range []string{"a", "b"} {
			tree[fmt.Sprintf("k%d/%s/kustomization.yaml", i, prefix)] =
				fmt.Sprintf("resources: [../../k%d]\nnamePrefix: %s", i+1, prefix)
		}
	}
	tree[fmt.Sprintf("k%d/kustomization.yaml", doublingCount)] = "resources: [../object.yaml]"
	return tree
}

// Each of these would take 2^40 steps. The lowered limit keeps the test short.
func TestExponentialBuildsReachTheStepLimit(t *testing.T) {
	const copyOperation = "{op: copy, from: /spec, path: /spec/a@}"
	const config = "{apiVersion: builtin, kind: %s, metadata: {name: a}}"
	withStep := func(step string) files { return files{"kustomization.yaml": "resources: [pool.yaml]\n" + step} }
	replace := func(source, target, options string) files {
		return withStep("replacements:\n" + repeatLine("- {source: {kind: Pool, fieldPath: "+source+"}, "+
			"targets: [{select: {kind: Pool}, fieldPaths: ["+target+"], options: "+options+"}]}"))
	}
	operations := "[" + repeatLine("  "+copyOperation+",") + "  ]"
	aliases := "a: &a [0x1, 0x1]\n"
	for range 18 {
		aliases += fmt.Sprintf("k%d: &a [*a, *a]\n", len(aliases))
	}
	for name, tree := range map[string]files{
		"copies in one patch": withStep("patches:\n- target: {kind: Pool}\n  patch: |\n" +
			repeatLine("    - "+copyOperation)),
		"a copy in each patch": withStep("patches:\n" +
			repeatLine("- {target: {kind: Pool}, patch: '- "+copyOperation+"'}")),
		"maps.patch": {"index.yaml": "!maps.patch [{spec: {a: 1}}, " + operations + "]"},
		"k8s.patch":  {"index.yaml": "!k8s.patch [!include [pool.yaml], {target: Pool, patch: " + operations + "}]"},

		"a replacement of a map":       replace("spec", "spec.a@", "{create: true}"),
		"a replacement of a string":    replace("spec.text", "spec.text", "{delimiter: ., index: -1}"),
		"a replacement inside JSON":    replace("spec.json", "spec.json.a@", "{create: true}"),
		"empty components":             newComponentChain(""),
		"components that annotate":     newComponentChain("commonAnnotations: {a: b}"),
		"components that add a prefix": newComponentChain("namePrefix: a"),

		"resources":    newDiamondChain("resources", poolObject),
		"bases":        newDiamondChain("bases", poolObject),
		"generators":   newDiamondChain("generators", fmt.Sprintf(config, "SecretGenerator")),
		"transformers": newDiamondChain("transformers", fmt.Sprintf(config, "HashTransformer")),
		"aliases": {
			"kustomization.yaml": "resources: [aliases.yaml]",
			"aliases.yaml":       "kind: Pool\nmetadata: {name: a}\n" + aliases,
		},
	} {
		t.Run(name, func(t *testing.T) {
			tree["pool.yaml"] = poolObject
			_, err := tryCommand(t, tree.write(t, t.TempDir()), "yisp", "build", "--root=.", "--max-steps=5000000")
			assertErrorContains(t, err, "the limit of 5000000 steps", ".yaml:")
		})
	}
}

// A hundredth of the default limit builds a hundredth of a repository with 2,000 tenants.
func TestTenantsWithComponentsStayWithinTheStepLimit(t *testing.T) {
	const tenantCount, componentCount, objectCount = 20, 10, 10
	tree := files{"base/kustomization.yaml": "resources: [objects.yaml]", "kustomization.yaml": "resources:\n"}
	for i := range objectCount {
		tree["base/objects.yaml"] += strings.Replace(poolObject, "name: a", fmt.Sprint("name: a", i), 1) + "\n---\n"
	}
	components := "components:\n"
	for i := range componentCount {
		components += fmt.Sprintf("- ../c%d\n", i)
		tree[fmt.Sprintf("c%d/kustomization.yaml", i)] = "kind: Component\n" +
			formatPatch("", fmt.Sprintf("{apiVersion: x.example/v1, kind: Pool, metadata: {name: a%d}, size: 1}", i))
	}
	for i := range tenantCount {
		tree["kustomization.yaml"] += fmt.Sprintf("- t%d\n", i)
		tree[fmt.Sprintf("t%d/kustomization.yaml", i)] = components +
			fmt.Sprintf("resources: [../base]\nnamespace: t%d\nnamePrefix: t%[1]d-\ncommonLabels: {a: b}", i)
	}
	built := runCommand(t, tree.write(t, t.TempDir()), "yisp", "build", "--root=.", "--max-steps=1000000")
	if count := strings.Count(built, "size: 1"); count != tenantCount*objectCount {
		t.Errorf("%d objects were patched, expected %d", count, tenantCount*objectCount)
	}
}
