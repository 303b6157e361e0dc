package lsp

import (
	"context"
	"errors"
	"slices"
	"strings"

	"yisp/builtins"
	"yisp/internal/diag"
	"yisp/loader"
)

// A onSaveBuilder finds the errors that appear only when a saved file is built.
type onSaveBuilder struct {
	backend       Backend
	openDocuments documents // as they were at the time of the save
	savedFile     string
}

// A buildAttempt is the build of one entry point.
type buildAttempt struct {
	diagnosticSet
	// isEvaluated is set if evaluation succeeded, so that any errors are from validation.
	isEvaluated bool
}

// isConclusive reports whether no other entry point could produce better diagnostics for the saved file. Objects that
// only fail validation may be patches, or a base that an outer entry point completes.
func (a *buildAttempt) isConclusive() bool { return !a.isEvaluated || len(a.byFile) == 0 }

// run builds the nearest entry point that uses the saved file. If that is not final, it tries the outer ones.
func (b onSaveBuilder) run(ctx context.Context) (_ diagnosticSet, err error) {
	defer recoverAsError(&err)
	project, err := b.backend.Open(ctx, b.savedFile, b.openDocuments.collectTexts(getRawText))
	if err != nil {
		return diagnosticSet{}, err
	}
	defer project.Close()

	if project.IsData(b.savedFile) {
		return diagnosticSet{}, nil // Checking such a file has already run its source.
	}

	const maxBuilds = 8 // applies only once there is something to report
	attempts := map[string]*buildAttempt{}
	var best *buildAttempt
	for entryPoint, isKnownDependent := range listEntryPoints(project, b.savedFile) {
		if ctx.Err() != nil {
			break
		}
		current := attempts[entryPoint]
		if current == nil {
			current, err = b.build(ctx, entryPoint)
			if err != nil {
				return diagnosticSet{}, err
			}
			attempts[entryPoint] = current
		}
		if b.isBetterAttempt(current, best, isKnownDependent) {
			best = current
		}
		if best != nil && (best.isConclusive() || len(attempts) >= maxBuilds) {
			break
		}
	}
	if best == nil {
		return diagnosticSet{}, nil
	}
	return best.diagnosticSet, nil
}

// isBetterAttempt reports whether current replaces best, which may be nil. A build can fail before it reads the saved
// file, so the first attempt also counts if its entry point is known to use that file.
func (b onSaveBuilder) isBetterAttempt(current, best *buildAttempt, isKnownDependent bool) bool {
	readsSavedFile := current.dependsOn(b.savedFile)
	if best == nil {
		return readsSavedFile || isKnownDependent
	}
	return readsSavedFile && current.isEvaluated && current.dependsOn(best.entryPoint)
}

func (b onSaveBuilder) build(ctx context.Context, entryPoint string) (*buildAttempt, error) {
	project, err := b.backend.Open(ctx, entryPoint, b.openDocuments.collectTexts(getRawText))
	if err != nil {
		return nil, err
	}
	defer project.Close()

	result := &buildAttempt{diagnosticSet: diagnosticSet{byFile: map[string][]Diagnostic{}, entryPoint: entryPoint}}
	docs, buildErr := project.Evaluate(entryPoint)
	if buildErr == nil {
		result.isEvaluated = true
		buildErr = project.Validate(docs)
	}
	result.inputs = project.Loader.Inputs()
	// The server runs no programs and downloads nothing. Needing either is not an error in the file.
	if buildErr == nil || errors.Is(buildErr, builtins.ErrNotAllowed) || errors.Is(buildErr, loader.ErrOffline) {
		return result, nil
	}
	v := &projectView{Project: project, openDocuments: b.openDocuments}
	for _, problem := range diag.AsList(0, buildErr) {
		b.addProblem(result, v, problem)
	}
	return result, nil
}

// addProblem adds the diagnostics for one error of a build.
//
// A server without *values cannot evaluate a program that needs them. So an error on a line that reads *values is
// dropped, and one that involves a file which reads them is only informational.
func (b onSaveBuilder) addProblem(result *buildAttempt, v *projectView, problem *diag.Error) {
	mayLackValues := !result.isEvaluated && !v.HasValues
	if mayLackValues && v.lineReadsValues(problem.Pos) {
		return
	}
	isUncertain := mayLackValues && v.problemFilesReadValues(problem)

	// An error in another file is also shown in the saved one, as the other may not be open.
	files := []string{b.savedFile}
	if errorFile, _ := v.getTokenRange(problem.Pos); errorFile != "" && errorFile != b.savedFile {
		files = append(files, errorFile)
	}
	for _, file := range files {
		diagnostic := v.convertDiagnostic(problem, file)
		if isUncertain {
			diagnostic.Severity = Information
			diagnostic.Message += "\nthis build had no *values; to set them, start yisp lsp with -f or --set"
		}
		result.byFile[file] = append(result.byFile[file], diagnostic)
	}
}

func (v *projectView) lineReadsValues(pos diag.Pos) bool {
	file := v.Loader.Files.File(pos)
	return file != nil && strings.Contains(file.LineAt(file.Offset(pos)), "*values")
}

// problemFilesReadValues reports whether any file that problem points into reads *values.
func (v *projectView) problemFilesReadValues(problem *diag.Error) bool {
	searched := map[*diag.File]bool{}
	for _, labeled := range slices.Concat([]diag.LabeledPos{{Pos: problem.Pos}}, problem.Related, problem.Trace) {
		file := v.Loader.Files.File(labeled.Pos)
		if file == nil || searched[file] {
			continue
		}
		searched[file] = true
		if strings.Contains(file.Text, "*values") {
			return true
		}
	}
	return false
}
