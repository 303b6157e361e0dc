package builtins_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"

	"yisp"
	"yisp/value"
)

// toStringExprs are expressions that convert *id to a string.
var toStringExprs = []string{
	`!fmt (*id)`,
	`!strings.concat [*id]`,
	`!strings.quote *id`,
	`!strings.join [[*id], "-"]`,
	`!strings.format ["%v", *id]`,
	`!strings.format ["%s", *id]`,
	`!strings.format ["%07v", *id]`,
	`!strings.format ["%.40s", *id]`,
	`!strings.trim [!strings.format ["%-20v", *id]]`,
	`!strings.replace [x, x, *id]`,
	`!regex.replace [x, x, *id]`,
	`!strings.quote [!lists.car [!maps.keys [!lists.group-by [[*id], progn]]]]`,
	`!maps.get [!k8s.configmap {name: c, data: {id: *id}}, data.id]`,
	`!base64.decode [!maps.get [!k8s.secret {name: s, data: {id: *id}}, data.id]]`,
	`!chain [*object, !k8s.labels {id: *id}, lists.car, !maps.get metadata.labels.id]`,
	`!chain [*object, !k8s.annotations {id: *id}, lists.car, !maps.get metadata.annotations.id]`,
}

// generateCommitIDs returns IDs of 7 to 12 hex digits. Most use only the digits that can form a number literal, because
// uniformly random IDs would nearly all be strings.
func generateCommitIDs(count int) []string {
	random := rand.New(rand.NewPCG(1, 2))
	shapes := []struct{ prefix, digits string }{
		{digits: "0123456789abcdef"},
		{digits: "0123456789"},
		{digits: "0123456789e"},
		{digits: "0001e"},
		{prefix: "0", digits: "01234567"},
		{prefix: "0e", digits: "0123456789"},
		{prefix: "0b", digits: "01"},
	}
	ids := make([]string, count)
	for i := range ids {
		shape := shapes[i%len(shapes)]
		size := 7 + random.IntN(6)
		id := []byte(shape.prefix)
		for len(id) < size {
			id = append(id, shape.digits[random.IntN(len(shape.digits))])
		}
		ids[i] = string(id)
	}
	return ids
}

func TestCommitIDLiteralsArePreserved(t *testing.T) {
	const program = `!let
object: {apiVersion: v1, kind: ConfigMap, metadata: {name: c}}
---
!for
- id: [%s]
- %s
`
	ids := generateCommitIDs(1000)
	for _, expr := range toStringExprs {
		t.Run(expr, func(t *testing.T) {
			source := fmt.Sprintf(program, strings.Join(ids, ", "), expr)
			result, err := yisp.Eval(t.Context(), yisp.Options{FS: fstest.MapFS{}}, source)
			if err != nil {
				t.Fatal(err)
			}
			texts := result.Documents()
			if len(texts) != len(ids) {
				t.Fatalf("%d IDs produced %d results", len(ids), len(texts))
			}
			for i, text := range texts {
				if !value.Equal(text, value.NewString(ids[i])) {
					t.Fatalf("%s became %s", ids[i], text.Describe())
				}
			}
		})
	}
}
