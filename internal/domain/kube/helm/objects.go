package helm

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"yisp/internal/diag"
	"yisp/internal/domain/kube/manifest"
	"yisp/internal/domain/kube/schemas"
	"yisp/value"
)

// sourceCommentPrefix starts the comment in which helm names the file that the next documents come from.
const sourceCommentPrefix = "# Source: "

// templateOutput is the documents rendered from one file of the chart.
type templateOutput struct {
	source string // such as "shop/charts/db/templates/service.yaml", or "" if helm names none
	text   string
}

// splitOutput splits helm's output by source file. It skips helm's own messages before the first document marker, such
// as the digest of a pulled chart.
func splitOutput(output string) []templateOutput {
	const marker = "\n---\n"
	start := strings.Index("\n"+output, marker)
	if start < 0 {
		return nil
	}
	var all []templateOutput
	for rest := output[start:]; rest != ""; {
		length := len(rest)
		if next := strings.Index(rest, marker+sourceCommentPrefix); next >= 0 {
			length = next + len("\n")
		}
		s := templateOutput{text: strings.TrimPrefix(rest[:length], "---\n")}
		if named, found := strings.CutPrefix(s.text, sourceCommentPrefix); found {
			s.source, _, _ = strings.Cut(named, "\n")
		}
		all = append(all, s)
		rest = rest[length:]
	}
	return all
}

// isCRDFile reports whether source is in the crds directory of the chart or of a subchart.
func isCRDFile(source string) bool {
	segments := strings.Split(source, "/")[1:]
	for len(segments) > 2 && segments[0] == "charts" {
		segments = segments[2:]
	}
	return len(segments) > 1 && segments[0] == "crds"
}

// parseObjects parses helm's output, and filters it according to the options.
func (r renderer) parseObjects(output string) ([]value.Value, error) {
	var adapt func(*yaml.Node)
	if r.ParseAsKubectl {
		adapt = convertFromYAML11
	}
	parse := r.Parse
	if parse == nil {
		parse = func(text string, pos diag.Pos) ([]value.Value, error) {
			return r.thread.ParseYAMLDialect(text, pos, adapt)
		}
	}
	var all, kept []value.Value
	for _, s := range splitOutput(output) {
		isOmitted := isCRDFile(s.source) && !r.IncludeCRDs
		if isOmitted && !r.setsDefaultNamespace() {
			continue
		}
		pos, err := r.newTemplatePos(s.source, 1)
		if err != nil {
			return nil, err
		}
		docs, err := parse(s.text, pos)
		if err != nil {
			return nil, diag.AsList(pos, err)[0].Hint("the input is the output of %s", Program)
		}
		all = append(all, docs...)
		if !isOmitted {
			kept = append(kept, slices.DeleteFunc(docs, r.isExcluded)...)
		}
	}
	if !r.setsDefaultNamespace() {
		return kept, nil
	}
	scopes := r.ScopeRegistry.WithCRDs(r.thread.Origins, manifest.FlattenLists(all))
	return r.setDefaultNamespace(kept, scopes)
}

func (r renderer) setsDefaultNamespace() bool { return r.ScopeRegistry != nil && r.Namespace != "" }

// setDefaultNamespace sets the release's namespace on the namespaced objects that have none. A kind without a schema
// gets it too: the server drops it if the kind is cluster-scoped.
func (r renderer) setDefaultNamespace(objects []value.Value, scopes *schemas.Registry) ([]value.Value, error) {
	namespace := value.Field("namespace", value.NewString(r.Namespace).At(value.Origin(r.callSite)))
	objects = manifest.FlattenLists(objects)
	for i, object := range objects {
		metadata := object.Get("metadata")
		if !manifest.IsObject(object) || !metadata.Is(value.Maps) ||
			manifest.ScalarText(metadata.Get("namespace")) != "" {
			continue
		}
		id := manifest.Identify(object)
		clusterScoped, err := scopes.IsClusterScoped(id.Group, id.Kind)
		if err != nil {
			return nil, err
		}
		if !clusterScoped {
			objects[i] = manifest.SetPath(object, []string{"metadata"}, metadata.With(namespace))
		}
	}
	return objects, nil
}
