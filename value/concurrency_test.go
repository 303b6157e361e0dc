package value_test

import (
	"fmt"
	"strconv"
	"sync"
	"testing"

	"yisp/value"
)

// The tests here check results, and under the race detector they also check the sharing itself.

const goroutineCount = 4

func runConcurrently(work func(id int)) {
	var wg sync.WaitGroup
	for id := range goroutineCount {
		wg.Go(func() { work(id) })
	}
	wg.Wait()
}

func TestGoroutinesEditOneMap(t *testing.T) {
	const size, iterations = 40, 500
	// Growing it by edits gives it an index and a tail that the versions share.
	shared := value.NewMap()
	for i := range size {
		shared = shared.With(value.Field(strconv.Itoa(i), value.NewNull()))
	}
	runConcurrently(func(id int) {
		// Each goroutine adds the same keys in a different order, so they compete for slots.
		name := func(iteration int) string { return fmt.Sprint("k", (iteration+id)%iterations) }
		nested := value.NewList([]value.Value{value.NewInt(int64(id))})
		m := shared
		for iteration := range iterations {
			m = m.With(value.Field(name(iteration), nested)).Without("0").With(value.Field("0", nested))
		}
		for iteration := range iterations {
			if !m.Get(name(iteration)).Same(nested) || shared.Get(name(iteration)).Exists() {
				t.Errorf("goroutine %d finds %s under %s", id, m.Get(name(iteration)).Preview(), name(iteration))
			}
		}
		if m.Len() != size+iterations || len(m.Entries()) != m.Len() || shared.Len() != size {
			t.Errorf("goroutine %d has %d keys", id, m.Len())
		}
	})
}

func TestGoroutinesAppendToOneList(t *testing.T) {
	for size := range 100 {
		// Growing it by appends leaves a tail whose next slot is free for any goroutine to claim.
		shared := value.NewList(nil)
		for range size {
			shared = shared.Append(value.NewList(nil))
		}
		var own, longer [goroutineCount]value.Value
		runConcurrently(func(id int) {
			own[id] = value.NewList([]value.Value{value.NewInt(int64(id))})
			longer[id] = shared.Append(own[id]).Append(own[id])
		})
		for id, list := range longer {
			if list.Len() != size+2 || !list.Item(size).Same(own[id]) || !list.Item(size+1).Same(own[id]) {
				t.Errorf("goroutine %d lost an item after %d", id, size)
			}
		}
	}
}
