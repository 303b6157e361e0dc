package yisp

import (
	"encoding/json"
	"fmt"

	"yisp/internal/engine"
)

// ArgoCDParameters returns the settings for an Application's plugin parameters. The text is the JSON that Argo CD puts
// in ARGOCD_APP_PARAMETERS. A name is a key as in Set. A value is always a string, a list of strings or a map of
// strings.
func ArgoCDParameters(text string) ([]Setting, error) {
	var parameters []struct {
		Name   string
		String *string
		Array  []string
		Map    map[string]string
	}
	if err := json.Unmarshal([]byte(text), &parameters); err != nil {
		return nil, fmt.Errorf("invalid Argo CD parameters: %w", err)
	}
	var settings []Setting
	for _, p := range parameters {
		var alternatives []Setting
		if p.String != nil {
			alternatives = append(alternatives, Setting{engine.Parameter(p.Name, *p.String)})
		}
		if p.Array != nil {
			alternatives = append(alternatives, Setting{engine.Parameter(p.Name, p.Array)})
		}
		if p.Map != nil {
			alternatives = append(alternatives, Setting{engine.Parameter(p.Name, p.Map)})
		}
		if len(alternatives) != 1 {
			return nil, fmt.Errorf("the parameter %q needs exactly one of string, array and map", p.Name)
		}
		settings = append(settings, alternatives[0])
	}
	return settings, nil
}
