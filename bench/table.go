package main

import (
	"fmt"
	"math"
	"strings"
	"time"
)

// formatTable formats results as Markdown. Its ratios are relative to yisp at the base size.
func formatTable(results []result) string {
	var b strings.Builder
	b.WriteString("| Workload | Tool | Time | Memory | Time ratio | Memory ratio |\n")
	b.WriteString("|---|---|--:|--:|--:|--:|\n")
	for _, r := range results {
		row := func(tool string, c measurement) {
			timeRatio, memoryRatio := c.ratiosTo(r.yispCost)
			fmt.Fprintf(&b, "| %s | %s | %s | %s | %s | %s |\n",
				r.name, tool, formatDuration(c.duration), formatMegabytes(c.memory), formatRatio(timeRatio),
				formatRatio(memoryRatio))
		}
		row("**yisp**", r.yispCost)
		for _, p := range r.peers {
			row(getDisplayName(p.tool), p.measurement)
		}
		if r.scaledCost != (measurement{}) {
			row(fmt.Sprintf("yisp, %d× the size", scaleFactor), r.scaledCost)
		}
	}
	if mean, count := computeRepositoryMean(results); count > 1 {
		fmt.Fprintf(&b, "| the geometric mean of %d repositories | Kustomize | | | %s | |\n", count, formatRatio(mean))
	}
	return b.String()
}

// computeRepositoryMean returns the geometric mean of the time ratios of whole repositories, and their number.
func computeRepositoryMean(results []result) (mean float64, count int) {
	product := 1.0
	for _, r := range results {
		if r.isWholeRepository {
			timeRatio, _ := r.peers[0].ratiosTo(r.yispCost)
			product *= timeRatio
			count++
		}
	}
	return math.Pow(product, 1/float64(count)), count
}

// ratiosTo returns the time and the memory of c, divided by those of base.
func (c measurement) ratiosTo(base measurement) (timeRatio, memoryRatio float64) {
	return float64(c.duration) / float64(base.duration), float64(c.memory) / float64(base.memory)
}

func getDisplayName(tool string) string {
	switch tool {
	case "jsonnet":
		return "go-jsonnet"
	case "tofu":
		return "tofu validate"
	case "helm":
		return "Helm"
	case "kustomize":
		return "Kustomize"
	}
	return tool
}

func formatRatio(ratio float64) string {
	if ratio < 2 {
		return fmt.Sprintf("%.2f×", ratio)
	}
	return fmt.Sprintf("%.1f×", ratio)
}

func formatMegabytes(bytes int64) string { return fmt.Sprintf("%.1f MB", float64(bytes)/1e6) }

func formatDuration(d time.Duration) string {
	if d >= time.Second {
		return fmt.Sprintf("%.2f s", d.Seconds())
	}
	return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
}
