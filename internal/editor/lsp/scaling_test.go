package lsp_test

import (
	"fmt"
	"strings"
	"testing"

	"yisp"
	"yisp/internal/editor/lsp"
)

// BenchmarkOneLongLine reports the time per name, which is roughly constant if a request takes linear time.
func BenchmarkOneLongLine(b *testing.B) {
	for _, n := range []int{2000, 20_000} {
		var line strings.Builder
		for i := range n {
			fmt.Fprintf(&line, "é%d: &name%d 1, ", i, i)
		}
		text := "{" + line.String() + "last: *name‸1}"
		measure := func(method string, count func(*testEditor) int) {
			b.Run(fmt.Sprintf("%s/%d", method, n), func(b *testing.B) {
				e := startEditor(b, yisp.Options{}, files{})
				for b.Loop() {
					if actual := count(e); actual < n {
						b.Fatalf("the answer has only %d names", actual)
					}
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/name")
			})
		}
		measure("symbols", func(e *testEditor) int {
			return len(sendRequest[[]lsp.SymbolInformation](e, "documentSymbol", "app.yaml", text))
		})
		measure("completion", func(e *testEditor) int {
			return len(sendRequest[[]lsp.CompletionItem](e, "completion", "app.yaml", text))
		})
	}
}
