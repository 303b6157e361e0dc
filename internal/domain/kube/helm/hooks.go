package helm

import (
	"slices"
	"strings"

	"yisp/value"
)

// AllHookEvents returns the events at which a hook can run.
func AllHookEvents() []string {
	return append(InstallHookEvents(), "pre-delete", "post-delete", "pre-rollback", "post-rollback", "test")
}

// InstallHookEvents returns the events of an install or an upgrade.
func InstallHookEvents() []string {
	return []string{"pre-install", "post-install", "pre-upgrade", "post-upgrade"}
}

// isExcluded reports whether doc is null, or a hook that runs at none of r.HookEvents.
func (r renderer) isExcluded(doc value.Value) bool {
	if doc.Is(value.Nulls) {
		return true
	}
	hook := doc.Get("metadata").Get("annotations").Get("helm.sh/hook")
	if r.HookEvents == nil || !hook.Exists() {
		return false
	}
	for event := range strings.SplitSeq(strings.ToLower(hook.Str()), ",") {
		event = strings.TrimSpace(event)
		if event == "test-success" { // Helm still accepts this older name.
			event = "test"
		}
		if slices.Contains(r.HookEvents, event) {
			return false
		}
	}
	return true
}
