package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"yisp/builtins"
	"yisp/eval"
	"yisp/internal/limit"
	"yisp/internal/provenance"
	"yisp/loader"
	"yisp/value"
)

// AnyCommand, in RunOptions.AllowCommands, allows every program.
const AnyCommand = "*"

// valuesName is the global that contains the values from the command line.
const valuesName = "values"

// newThreadConfig returns the configuration of a thread in this workspace, with an empty *values.
func (w *Workspace) newThreadConfig(
	files *loader.Loader, b backends, origins *provenance.Origins, o RunOptions,
) (eval.Config, error) {
	library := b.newLibraryConfig(o)
	c := eval.Config{
		Loader:           files,
		Library:          sync.OnceValue(func() eval.Table { return builtins.Table(library) }),
		Readers:          w.readers,
		FindDocumentKey:  findDocumentKey,
		Origins:          origins,
		Globals:          map[string]value.Value{valuesName: value.NewMap()},
		MaxSteps:         o.maxSteps(),
		MaxSize:          w.config.MaxSize,
		RecordHistory:    o.history != noHistory,
		DependenciesOnly: o.history == briefHistory,
	}
	for _, tag := range w.config.KeepTags {
		c.KeepTags = append(c.KeepTags, strings.TrimPrefix(strings.TrimSpace(tag), "!"))
	}
	for _, b := range w.config.Builtins {
		if b.Run == nil || c.Builtins()[b.Name] != nil || eval.FindForm(b.Name) != nil {
			return eval.Config{}, fmt.Errorf("the custom builtin %q needs a Run function and a unique name", b.Name)
		}
		c.Builtins().Add(b)
	}
	return c, nil
}

func (o RunOptions) maxSteps() int64 { return cmp.Or(o.MaxSteps, limit.DefaultSteps) }

// checkProgramAllowed returns an error unless the run may start program.
func (o RunOptions) checkProgramAllowed(program string) error {
	if slices.Contains(o.AllowCommands, AnyCommand) || slices.Contains(o.AllowCommands, program) {
		return nil
	}
	return builtins.NewProgramNotAllowedError(program)
}
