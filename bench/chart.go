package main

import (
	"fmt"
	"html"
	"strings"
)

// The chart's dimensions, in pixels.
const (
	chartWidth  = 720
	margin      = 16
	barsLeft    = 130
	maxBarWidth = 450
	rowHeight   = 22
	groupGap    = 14
)

// The chart has its own background, so it is readable where a page's theme differs from the system's.
const chartStyle = `<style>
text { font: 13px system-ui, sans-serif; fill: #1f2328 }
.strong { font-weight: 600 }
.page { fill: #fff } .own { fill: #0969da } .peer { fill: #8c959f }
@media (prefers-color-scheme: dark) {
  text { fill: #e6edf3 }
  .page { fill: #0d1117 } .own { fill: #4493f8 } .peer { fill: #6e7681 }
}
</style>
`

// chartTemplate is the format of the whole image, given its width, height, title, style and content.
const chartTemplate = `<svg xmlns="http://www.w3.org/2000/svg" ` +
	`width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" role="img">
<title>%[3]s</title>
%[4]s<rect class="page" width="%[1]d" height="%[2]d" rx="6"/>
%[5]s</svg>
`

// renderChart draws the median times as SVG, each workload with its own scale.
func renderChart(results []result) string {
	const heading = "Median time of a whole process; shorter is better. Each workload has its own scale."
	var b strings.Builder
	y := margin + 12
	fmt.Fprintf(&b, `<text x="%d" y="%d">%s</text>`+"\n", margin, y, heading)
	for _, r := range results {
		y += groupGap + rowHeight
		fmt.Fprintf(&b, `<text class="strong" x="%d" y="%d">%s</text>`+"\n", margin, y, html.EscapeString(r.name))
		slowest := r.yispCost.duration
		for _, p := range r.peers {
			slowest = max(slowest, p.duration)
		}
		bar := func(class, tool string, c measurement, note string) {
			y += rowHeight
			length := max(1, int(maxBarWidth*c.duration/slowest))
			fmt.Fprintf(&b, `<text x="%d" y="%d" text-anchor="end">%s</text>`, barsLeft-8, y, tool)
			fmt.Fprintf(&b, `<rect class="%s" x="%d" y="%d" width="%d" height="16"/>`, class, barsLeft, y-13, length)
			fmt.Fprintf(&b, `<text x="%d" y="%d">%s%s</text>`+"\n", barsLeft+length+8, y, formatDuration(c.duration),
				note)
		}
		bar("own", "yisp", r.yispCost, "")
		for _, p := range r.peers {
			timeRatio, _ := p.ratiosTo(r.yispCost)
			bar("peer", getDisplayName(p.tool), p.measurement, " ("+formatRatio(timeRatio)+")")
		}
	}
	return fmt.Sprintf(chartTemplate, chartWidth, y+margin, heading, chartStyle, b.String())
}
