package relocation

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"yisp/internal/domain/terraform/language"
	hclformat "yisp/internal/format/hcl"
	"yisp/value"
)

// The defaults of the local backend's arguments path and workspace_dir.
const (
	defaultStateFile    = "terraform.tfstate"
	defaultWorkspaceDir = "terraform.tfstate.d"
)

func getStatePathArguments() []string { return []string{"path", "workspace_dir"} }

func listBackends(settings value.Value) []language.Block {
	backendType, _ := language.Settings.Block("backend")
	return slices.Collect(language.NestedBlocks(settings, backendType))
}

func isRemoteBackend(b language.Block) bool { return !slices.Equal(b.Labels, []string{"local"}) }

// listRemoteStates returns b, or the blocks inside the check block b, that are terraform_remote_state data sources.
func listRemoteStates(b language.Block) []language.Block {
	blocks := []language.Block{b}
	if b.Scope == language.Check {
		dataType, _ := language.Check.Block("data")
		blocks = slices.Collect(language.NestedBlocks(b.Body, dataType))
	}
	return slices.DeleteFunc(blocks, func(b language.Block) bool {
		return b.Type != "data" || len(b.Labels) != 2 || b.Labels[0] != "terraform_remote_state"
	})
}

// stateConfig is the configuration of a backend that is local, or may be.
type stateConfig struct {
	node
	// owner is the backend block or the terraform_remote_state data source.
	owner language.Block
	// backend is "local" or a template.
	backend string
}

func (t *moduleTree) listStateConfigs(m *module) (configs []stateConfig) {
	for i := range m.blocks {
		parent := node{module: m, block: &m.blocks[i]}
		if parent.block.Scope == language.Settings && m == t.root {
			for _, b := range slices.DeleteFunc(listBackends(parent.block.Body), isRemoteBackend) {
				configs = append(configs, stateConfig{t.withValue(parent, b.Body), b, "local"})
			}
		}
		for _, b := range listRemoteStates(*parent.block) {
			config, backend := t.withValue(parent, b.Body.Get("config")), b.Body.Get("backend").Str()
			if backend == "local" || backend == "_local" {
				configs = append(configs, stateConfig{config, b, "local"})
			} else if language.IsTemplate(backend) {
				configs = append(configs, stateConfig{config, b, backend})
			}
		}
	}
	return configs
}

// traceStatePath is tracePath for one argument of config.
func (t *moduleTree) traceStatePath(config stateConfig, name string) tracedPath {
	path := t.tracePath(config.node, selector("").prepend(name))
	if name == "workspace_dir" {
		path.glob = "*/" + defaultStateFile
	}
	return path
}

// rebaseState never rebases path.root or path.cwd, because a state's existence must not determine the output.
func (p *pathRebaser) rebaseState(config stateConfig) {
	switch {
	case config.module != p.root:
		for _, name := range getStatePathArguments() {
			p.rebaseSources(pathSource{dataFlowVertex: p.traceStatePath(config, name).dataFlowVertex})
		}
	case config.syntax != nil || config.backend != "local":
		p.rebaseComputedConfig(config)
	default:
		for _, name := range getStatePathArguments() {
			p.rebaseStatePath(p.withValue(config.node, config.value.Get(name)))
		}
		if config.owner.Type == "data" {
			p.addStateDefault(config)
		}
	}
}

func (p *pathRebaser) rebaseStatePath(n node) {
	s := pathSource{dataFlowVertex: p.prefixTracer.trace(n, "")}
	switch {
	case isRelativePath(n.getLiteralPrefix()):
		p.rebased[s.key()] = p.rebase
		p.editTemplate(n.value, p.prependRelativeDir)
	case n.syntax != nil && p.isRebaseCallExact(s) && (s.needsRebase() || s.hasOrigin(transformed)):
		p.rebaseExpression(n, p.rebase, p.rebase.formatNullableCall)
	default:
		p.rebaseSources(s)
	}
}

// addStateDefault sets the path that a local terraform_remote_state would otherwise find in the working directory.
func (p *pathRebaser) addStateDefault(config stateConfig) {
	body := config.owner.Body
	name, defaultPath := "path", defaultStateFile
	if workspace := body.Get("workspace"); workspace.Exists() && workspace.Str() != "default" {
		name, defaultPath = "workspace_dir", defaultWorkspaceDir
	}
	entry := value.Field(name, value.NewString(defaultPath).At(body.Origin()))
	switch {
	case config.value.Get(name).Exists():
		return
	case config.value.Exists():
		p.addedEntries[config.value] = entry
	default:
		p.addedEntries[body] = value.Field("config", value.NewMap(entry).At(body.Origin()))
	}
	p.rebaseStatePath(p.withValue(config.node, entry.Value))
}

// rebaseComputedConfig rebases the config of a terraform_remote_state whose backend or config is an expression.
func (p *pathRebaser) rebaseComputedConfig(config stateConfig) {
	quotedBackend, err := hclformat.QuoteTemplate(config.backend)
	if err != nil {
		return // Validation reports the syntax error.
	}
	var names []string
	for _, name := range getStatePathArguments() {
		s := pathSource{dataFlowVertex: p.traceStatePath(config, name).dataFlowVertex}
		switch {
		case !s.needsRebase() || !p.isRebaseCallExact(s):
			p.rebaseSources(s)
		case config.syntax == nil:
			n := p.withValue(config.node, config.value.Get(name))
			p.rebased[valuePart{node: n}.key()] = p.rebase
			p.editExpression(n, func(path string) string {
				return fmt.Sprintf(`%s == "local" ? %s : %s`, quotedBackend, p.rebase.formatNullableCall(path), path)
			})
		default:
			p.rebased[s.key()] = p.rebase
			names = append(names, strconv.Quote(name))
		}
	}
	if len(names) == 0 {
		return
	}
	condition := fmt.Sprintf(`contains([%s], k) && v != null`, strings.Join(names, ", "))
	if language.IsTemplate(config.backend) {
		condition += " && " + quotedBackend + ` == "local"`
	}
	p.editExpression(config.node, func(config string) string {
		const layout = `merge(%[1]s, {for k, v in merge({}, %[1]s) : k => %s if %s})`
		return fmt.Sprintf(layout, config, p.rebase.formatCall("v", nonEmptyPath), condition)
	})
}
