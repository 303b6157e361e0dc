package diag

// Color is an ANSI SGR parameter.
type Color string

// The colors of diagnostics and diffs.
const (
	Bold   Color = "1"
	Faint  Color = "2"
	Red    Color = "31"
	Green  Color = "32"
	Yellow Color = "33"
	Blue   Color = "34"
)

// Colorizer adds ANSI colors when it is true.
type Colorizer bool

// Colorize returns text in the color c.
func (p Colorizer) Colorize(c Color, text string) string {
	if !p {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
}
