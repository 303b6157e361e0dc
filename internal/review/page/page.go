// Package page renders a build or a diff as a self-contained HTML report.
//
// The markup, the style and the script are constant. All user text is in one block of JSON, which the script puts into
// text nodes, so none of it can become markup. html/template is therefore unnecessary, and calling it would make the
// linker keep every method of the program.
package page

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
)

//go:embed assets
var assets embed.FS

// The policy allows only the page's own style and script, by their hashes, and no script may parse text as markup.
const htmlTemplate = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src '%s'; script-src '%s'; ` +
	`img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<title>yisp</title>
<style>%s</style>
</head>
<body>
%s<script type="application/json" id="data">%s</script>
<script>%s</script>
</body>
</html>
`

// renderHTML returns the report that consists of the assets name.html and name.js, and data.
func renderHTML[Data explainData | diffData](name string, data Data) ([]byte, error) {
	// Marshal escapes each <, so no text can close the script element.
	encoded, err := json.Marshal(data)
	if err != nil {
		return nil, err
	}
	style := concatAssets("page.css")
	script := concatAssets("list.js", "common.js", name+".js")
	var page bytes.Buffer
	fmt.Fprintf(&page, htmlTemplate, computeCSPHash(style), computeCSPHash(script), style, concatAssets(name+".html"),
		encoded, script)
	return page.Bytes(), nil
}

// concatAssets joins embedded files. A browser hashes text with LF line endings, regardless of git's checkout.
func concatAssets(names ...string) string {
	var text strings.Builder
	for _, name := range names {
		content, _ := assets.ReadFile("assets/" + name) // The names are those of embedded files.
		text.Write(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")))
	}
	return text.String()
}

func computeCSPHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}
