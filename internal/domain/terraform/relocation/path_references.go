package relocation

import (
	"strings"

	"yisp/internal/domain/terraform/language"
)

// rebaseModulePaths makes each path.module name the module's directory.
func (w *rewriter) rebaseModulePaths() {
	for _, a := range w.root.arguments {
		if text := a.value.Str(); !strings.Contains(text, "path") || !language.IsTemplate(text) ||
			w.isUnmovedAndBound() {
			continue
		}
		for _, reference := range w.parseTemplate(a.value).references {
			if n := a.withSyntax(reference); w.getPathAttribute(n) == "module" {
				w.appendRelativeDir(n)
			}
		}
	}
}

// rebaseWorkingDir makes a reference to path.cwd name the module's directory. With -chdir, path.cwd differs from the
// output directory, and the relocation does not affect it.
func (w *rewriter) rebaseWorkingDir(reference node) {
	w.editExpression(reference, func(string) string {
		return `(path.cwd == abspath(path.module) ? abspath("` + w.formatModulePath() + `") : path.cwd)`
	})
}

func (w *rewriter) appendRelativeDir(reference node) {
	text, sourceRange := reference.value.Str(), reference.syntax.Range()
	start, end := sourceRange.Start.Byte, sourceRange.End.Byte
	suffix := w.pathSuffix
	if w.isRelativeDirTemplateSafe() && strings.HasSuffix(text[:start], "${") && strings.HasPrefix(text[end:], "}") {
		// The range is the closing brace, which is inside any expression that contains the template.
		w.addEdit(reference.value, edit{start: end, end: end + 1, rewrite: func(string) string { return "}" + suffix }})
		return
	}
	w.editExpression(reference, func(expression string) string { return `"${` + expression + "}" + suffix + `"` })
}

// formatModulePath returns the rebased ${path.module}, for use in a quoted string.
func (w *rewriter) formatModulePath() string { return "${path.module}" + w.pathSuffix }

// isRelativeDirTemplateSafe reports whether relativeDir needs no escape in any template, and cannot escape what follows
// it.
func (w *rewriter) isRelativeDirTemplateSafe() bool {
	return w.pathSuffix[1:] == w.relativeDir && !strings.ContainsAny(w.relativeDir, "$%")
}
