package integration

import (
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"yisp"
)

var (
	mutationDirs  = flag.String("mutations.from", "", "mutate the manifests under these comma-separated `directories`")
	mutationCount = flag.Int("mutations.count", 1500, "the number of mutations")
	mutationSeed  = flag.Uint64("mutations.seed", 1, "the random seed of the mutations")
)

// TestLineMutations mutates single lines of manifests that the server accepts, and validates them with both programs.
func TestLineMutations(t *testing.T) {
	c := getSharedCluster(t)
	var originals detectionStats
	var accepted []string
	for _, text := range loadMutationInputs(t) {
		object, err := yaml.YAMLToJSONStrict([]byte(text))
		if err != nil {
			continue
		}
		if c.dryRunCreate(t, string(object)) == nil {
			originals.compareResults(t, c, string(object), "unmodified")
			accepted = append(accepted, text)
		}
	}
	t.Logf("the server accepts %d manifests", len(accepted))
	if len(accepted) == 0 {
		t.FailNow()
	}

	random := rand.New(rand.NewPCG(*mutationSeed, 0))
	var stats detectionStats
	for stats.total < *mutationCount {
		lines := strings.Split(accepted[random.IntN(len(accepted))], "\n")
		mutated, change := mutateLine(random, lines)
		// A mutation that causes a YAML syntax error does not reach validation, and is not counted.
		object, err := yaml.YAMLToJSONStrict([]byte(strings.Join(mutated, "\n")))
		if change != "" && err == nil {
			stats.compareResults(t, c, string(object), change)
		}
	}
	stats.assertDetectionRate(t, 97)
}

var documentStart = regexp.MustCompile(`(?m)^---.*\n`)

// loadMutationInputs returns distinct block-style documents: from -mutations.from, or else the accepted manifests.
func loadMutationInputs(t *testing.T) []string {
	var documents []string
	if *mutationDirs == "" {
		for _, m := range caseDirectory.LoadManifests(t, "accepted-*.yaml") {
			object, err := renderProgram(t.Context(), m.YAML, yisp.JSON)
			requireNoError(t, err)
			block, err := yaml.JSONToYAML([]byte(object))
			requireNoError(t, err)
			documents = append(documents, string(block))
		}
		return documents
	}
	for dir := range strings.SplitSeq(*mutationDirs, ",") {
		requireNoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			isYAML := slices.Contains([]string{".yaml", ".yml"}, filepath.Ext(path))
			if err == nil && entry.Type().IsRegular() && isYAML {
				documents = append(documents, documentStart.Split(readFile(t, path), -1)...)
			}
			return err
		}))
	}
	slices.Sort(documents)
	// The few documents that are longer than this are generated CRDs, on which the server spends seconds.
	const maxLength = 40_000
	return slices.DeleteFunc(slices.Compact(documents), func(text string) bool { return len(text) > maxLength })
}

// lineParts matches the indentation, the dash, the key and the value of a line.
var lineParts = regexp.MustCompile(`^( *)(- +)?(?:([^\s:#]+):(?: +|$))?([^#]*?)\s*(?:#.*)?$`)

// mutateLine mutates a random line and describes the change, or returns "" if the mutation does not apply to it.
func mutateLine(random *rand.Rand, lines []string) (mutated []string, change string) {
	lineIndex := random.IntN(len(lines))
	line := lines[lineIndex]
	parts := lineParts.FindStringSubmatch(line)
	if parts == nil || parts[3]+parts[4] == "" {
		return nil, ""
	}
	indent, dash, key, text := parts[1], parts[2], parts[3], parts[4]
	replaceToken := func(old, replacement string, index int) ([]string, string) {
		changed := line[:index] + replacement + line[index+len(old):]
		mutated := slices.Replace(slices.Clone(lines), lineIndex, lineIndex+1, changed)
		return mutated, fmt.Sprintf("%q for %q", strings.TrimSpace(changed), strings.TrimSpace(line))
	}
	number, err := strconv.Atoi(text)
	switch choice := random.IntN(4); {
	case choice == 0:
		return slices.Delete(slices.Clone(lines), lineIndex, lineIndex+1),
			fmt.Sprintf("without %q", strings.TrimSpace(line))
	case choice == 1 && dash != "":
		end := lineIndex + 1
		for end < len(lines) && strings.HasPrefix(lines[end], indent+" ") {
			end++
		}
		return slices.Insert(slices.Clone(lines), end, lines[lineIndex:end]...),
			fmt.Sprintf("%q twice", strings.TrimSpace(line))
	case choice == 2 && key != "":
		return replaceToken(key, insertTypo(random, key), len(indent+dash))
	case choice == 3 && err == nil:
		replacements := []int{-number, 0, number * 10, number*1000 + 80, number + 1, -1}
		replacement := replacements[random.IntN(len(replacements))]
		return replaceToken(text, strconv.Itoa(replacement), strings.LastIndex(line, text))
	case choice == 3 && text != "":
		return replaceToken(text, insertTypo(random, text), strings.LastIndex(line, text))
	default:
		return nil, ""
	}
}

// insertTypo drops, doubles, swaps, capitalises or adds one character.
func insertTypo(random *rand.Rand, word string) string {
	index := random.IntN(len(word))
	before, letter, after := word[:index], word[index:index+1], word[index+1:]
	switch choice := random.IntN(5); {
	case choice == 0:
		return before + after
	case choice == 1:
		return before + letter + letter + after
	case choice == 2 && after != "":
		return before + after[:1] + letter + after[1:]
	case choice == 3:
		return before + strings.ToUpper(letter) + after
	default:
		const punctuation = "_ ./-"
		return before + letter + string(punctuation[random.IntN(len(punctuation))]) + after
	}
}
