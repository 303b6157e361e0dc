package integration

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"yisp"
	"yisp/internal/testbed"
)

// The destroyed resources that diff reports are those that OpenTofu plans to destroy.
func TestDiffPredictsPlannedDeletions(t *testing.T) {
	testbed.RequirePrograms(t, "tofu")
	const base = "resource: {terraform_data: {a: {}, b: {}, n: {count: 2}, e: {for_each: {x: 1, z: 2}}}}"
	dir := files{"old.yaml": base}.write(t, t.TempDir())
	runCommand(t, dir, "yisp", "build", "old.yaml", "--out", "main.tf.json")
	runCommand(t, dir, "tofu", "apply", "-auto-approve")

	// In a change, @ expands to the resource type.
	for _, change := range []struct{ blocks, rest string }{
		{"a: null, c: {}", ""},
		{"a: null, c: {}", "moved: [{from: @a, to: @m}, {from: @m, to: @c}]"},
		{"a: null", "moved: {from: @a, to: @b}"},
		{"a: null, b: null, c: {}", "moved: {from: @a, to: @c}"},
		{"a: null", "moved: {from: @a, to: @typo}"},
		{"a: null", "removed: {from: @a, lifecycle: {destroy: false}}"},
		{"a: null", "removed: {from: @a, lifecycle: {destroy: true}}"},
		{"a: {count: 1}, n: {count: null}", ""},
		{"a: {for_each: {k: 1}}", ""},
		{"a: {for_each: {k: 1}}", `moved: {from: @a, to: '@a["k"]'}`},
		{"a: null, n: {count: 3}", "moved: {from: @a, to: '@n[2]'}"},
		{"n: null, m: {count: 1}", "moved: {from: @n, to: @m}"},
		{"n: null, m: {}", "moved: {from: '@n[1]', to: @m}"},
		{"e: {for_each: {z: null}}, z: {}", `moved: {from: '@e["z"]', to: @z}`},
		{"e: {for_each: {z: null}}, n: {count: 0}", ""},
		{"a: null, c: {count: 1}", "moved: {from: @a, to: @c}"},
	} {
		rest := strings.ReplaceAll(change.rest, "@", "terraform_data.")
		patch := "{resource: {terraform_data: {" + change.blocks + "}}, " + rest + "}"
		program := "!maps.merge-patch [!ref old.yaml, " + patch + "]"
		files{"new.yaml": program}.write(t, dir)
		runCommand(t, dir, "yisp", "build", "new.yaml", "--out", "main.tf.json", "--disable-type-check")
		expected := listPlannedDeletions(t, dir)

		o := yisp.Options{Dir: dir, DisableTypeCheck: true}
		differences, err := yisp.Diff(t.Context(), o, "old.yaml", "new.yaml")
		requireNoError(t, err)
		actual := map[string]bool{}
		for _, c := range differences.Changes {
			for _, destroyed := range c.Destroys {
				actual[destroyed.Address] = true
			}
		}
		if !maps.Equal(actual, expected) {
			t.Errorf("%v: diff names %q, and the plan %q",
				change, slices.Sorted(maps.Keys(actual)), slices.Sorted(maps.Keys(expected)))
		}
	}
}

// listPlannedDeletions returns the addresses, as the state has them, of the instances that a plan would destroy.
func listPlannedDeletions(t *testing.T, dir string) map[string]bool {
	type resource struct{ Addr string }
	deleted := map[string]bool{}
	for line := range strings.Lines(runCommand(t, dir, "tofu", "plan", "-json")) {
		var message struct {
			Type   string
			Change struct {
				Action   string
				Resource resource
				Previous *resource `json:"previous_resource"`
			}
		}
		requireNoError(t, json.Unmarshal([]byte(line), &message))
		if message.Type != "planned_change" || message.Change.Action != "delete" {
			continue
		}
		if message.Change.Previous != nil {
			message.Change.Resource = *message.Change.Previous
		}
		deleted[message.Change.Resource.Addr] = true
	}
	return deleted
}

func TestTerraformJSONEncode(t *testing.T) {
	testbed.RequirePrograms(t, "tofu")
	const program = `locals: {words: {a: 'say "hi"'}, n: 2}
output:
  text:
    value: !terraform.jsonencode
      ${local.words.a}: ['${local.words["a"]}/*', "line\n\\ $${x}", "${local.n}", 1e3, null]
`
	dir := files{"index.yaml": program}.write(t, t.TempDir())
	runCommand(t, dir, "yisp", "build", "--out", "main.tf.json")
	runCommand(t, dir, "tofu", "apply", "-auto-approve")
	const expected = `{"say \"hi\"":["say \"hi\"/*","line\n\\ ${x}",2,1000,null]}`
	if actual := runCommand(t, dir, "tofu", "output", "-raw", "text"); actual != expected {
		t.Errorf("OpenTofu returned %s", actual)
	}
}
