package provenance_test

import (
	"fmt"
	"sync"
	"testing"

	"yisp/internal/diag"
	"yisp/internal/provenance"
	"yisp/value"
)

func TestForksShareMetadataAndKeepTheirOwn(t *testing.T) {
	workspace := provenance.NewOrigins()
	early := workspace.WithComments(value.NewNull().At(7), &provenance.Comments{Line: "# early"})
	addComments := func(id int) {
		fork := workspace.Fork()
		for n := range 600 { // enough to fill several pages
			late := workspace.WithComments(value.NewNull(), &provenance.Comments{Line: fmt.Sprint("# late", id, n)})
			own := fork.WithComments(early, &provenance.Comments{Line: fmt.Sprint("# own", id, n)})
			actual := fork.Comments(early).Line + fork.Comments(late).Line + fork.Comments(own).Line
			expected := "# early" + fmt.Sprint("# late", id, n) + fmt.Sprint("# own", id, n)
			if actual != expected || fork.Pos(own) != diag.Pos(7) {
				t.Errorf("the comments are %q, not %q", actual, expected)
				return
			}
		}
	}
	var wg sync.WaitGroup
	for id := range 4 {
		wg.Go(func() { addComments(id) })
	}
	wg.Wait()
}
