package diff

import (
	"fmt"
	"strings"
	"testing"

	"yisp/internal/domain"
)

func TestMarkdownFitsAComment(t *testing.T) {
	const gitHubLimit = 65_536
	manyLines := strings.Repeat("+     key: value\n", 5_000)
	tests := []struct {
		name     string
		sections int
		title    string
		text     string
		expected string
	}{
		{"a few large sections", 5, "a", manyLines, "Some text is omitted"},
		{"more sections than fit", 500, "a", manyLines, "Omitted to fit a comment"},
		{"titles that grow when escaped", 500, strings.Repeat(`"`, 1_000), manyLines, "Omitted to fit a comment"},
		{"one long line", 3, "a", strings.Repeat("é", 100_000) + "\n", "éé…\n"},
		{"long fences", 200, "a", strings.Repeat(strings.Repeat("`", 300)+"\n", 100), "lines omitted"},
	}
	destructive := []Change{{Destroyed: make([]domain.DestroyedResource, 5_000)}}
	for i := range destructive[0].Destroyed {
		destructive[0].Destroyed[i].Address = fmt.Sprint("aws_vpc.n", i)
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			sections := []section{{title: "small", text: "+ stays whole\n"}}
			for range test.sections {
				sections = append(sections, section{title: test.title, text: test.text})
			}
			comment := formatComment("summary", destructive, sections)
			if len(comment) > gitHubLimit {
				t.Errorf("the comment takes %d bytes", len(comment))
			}
			for _, expected := range []string{test.expected, "+ stays whole\n", "aws_vpc.n0"} {
				if !strings.Contains(comment, expected) {
					t.Errorf("the comment lacks %q", expected)
				}
			}
		})
	}
}

func TestMarkdownAllocatesUnusedSpaceToLargeSection(t *testing.T) {
	sections := []section{{title: "large", text: strings.Repeat("+ a line\n", 5_000)}}
	for range 20 {
		sections = append(sections, section{title: "small", text: "+ a line\n"})
	}
	if comment := formatComment("summary", nil, sections); strings.Contains(comment, "omitted") {
		t.Errorf("a comment of %d bytes omits text", len(comment))
	}
}
