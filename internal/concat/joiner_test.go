package concat_test

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"yisp/internal/concat"
	"yisp/internal/testbed/gen"
)

func TestJoinerNeverChangesAnEarlierString(t *testing.T) {
	gen.Check(t, "200", func(t *rapid.T) {
		var j concat.Joiner
		actual := []string{strings.Repeat("m", 2000)}
		expected := slices.Clone(actual)
		for range 40 {
			v := len(actual) - 1 - rapid.IntRange(0, len(actual)-1).Draw(t, "age")
			before, after := gen.String().Draw(t, "before"), gen.String().Draw(t, "after")
			joined, _ := j.Join([]string{before, actual[v], after})
			actual = append(actual, joined)
			expected = append(expected, strings.Clone(before+expected[v]+after))
		}
		if !slices.Equal(actual, expected) {
			t.Fatal("a string changed")
		}
	})
}

func TestGoroutinesExtendOneString(t *testing.T) {
	var first concat.Joiner
	shared := strings.Repeat("m", 2000)
	for range 3 {
		shared, _ = first.Join([]string{shared, "m"})
	}
	extend := func(id int) {
		joiner := new(concat.Joiner)
		if id == 0 {
			joiner = &first
		}
		s, marker := shared, strconv.Itoa(id)
		for range 100 {
			s, _ = joiner.Join([]string{marker, s, marker})
		}
		if markers := strings.Repeat(marker, 100); s != markers+strings.Repeat("m", 2003)+markers {
			t.Errorf("goroutine %d has another's text", id)
		}
	}
	var wg sync.WaitGroup
	for id := range 4 {
		wg.Go(func() { extend(id) })
	}
	wg.Wait()
}
