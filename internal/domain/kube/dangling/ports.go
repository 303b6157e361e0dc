package dangling

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"yisp/internal/domain/kube/manifest"
	"yisp/internal/domain/kube/refs"
	"yisp/value"
)

// checkServicePort warns if ref specifies a port that its Service lacks.
func (f *referenceChecker) checkServicePort(referrer *object, ref refs.Reference, target *object) {
	spec := target.value.Get("spec")
	ports := spec.Get("ports")
	if ports.Len() == 0 || spec.Get("type").Str() == "ExternalName" {
		return
	}
	port := ref.Port
	if !port.Exists() && isServiceCalledByAPIServer(referrer) {
		port = value.NewInt(443).At(ref.Name.Origin())
	}
	// For the AWS load balancer controller, this port means that an annotation defines the backend.
	if !port.Exists() || port.Str() == "use-annotation" {
		return
	}
	field := "port"
	if isPortName(port) {
		field = "name"
	}
	available := f.collectCandidates(listItemField{owner: target, list: "ports", field: field})
	if !available.isKnownAbsent(port) || f.isSuppressed(port) {
		return
	}
	warning := f.warn(referrer, port, "%s has no port %s", target.ShortString(), port.Preview())
	if !ref.Port.Exists() {
		warning.Hint("443 is the default port")
	}
	for _, item := range ports.Items() {
		if targetPort := item.Get("targetPort"); value.Equal(targetPort, port) {
			warning.AddRelated(f.origins.Pos(targetPort), "this is the pods' port")
			warning.Hint("did you mean the Service's own port, %s?", item.Get("port").Preview())
			return
		}
	}
	f.addSuggestions(warning, port, available, target.name())
}

// isServiceCalledByAPIServer reports whether the API server calls the Service that o refers to.
func isServiceCalledByAPIServer(o *object) bool {
	return strings.HasSuffix(o.Kind, "WebhookConfiguration") || o.Kind == "APIService" || manifest.IsCRD(o.value)
}

// isPortName reports whether port is a name, and not a number or a placeholder such as PORT.
func isPortName(port value.Value) bool { return strings.ContainsFunc(port.Str(), unicode.IsLower) }

// checkGatewayListener warns if a route specifies a listener that its Gateway lacks.
func (f *referenceChecker) checkGatewayListener(referrer *object, ref refs.Reference, target *object) {
	check := func(requested value.Value, field string) {
		available := f.collectCandidates(listItemField{owner: target, list: "listeners", field: field})
		if manifest.ScalarText(requested) != "" && available.isKnownAbsent(requested) {
			warning := f.warn(referrer, requested, "%s has no listener with the %s %s", target.ShortString(), field,
				requested.Preview())
			f.addSuggestions(warning, requested, available, target.name())
		}
	}
	check(ref.Parent.Get("sectionName"), "name")
	check(ref.Port, "port")
}

// checkProbes warns about each probe or hook that names a port which its own container lacks.
func (f *referenceChecker) checkProbes(referrer *object, spec value.Value) {
	for container := range listContainers(spec) {
		for _, field := range container.Entries() {
			switch field.Name() {
			case "livenessProbe", "readinessProbe", "startupProbe":
				f.checkProbe(referrer, container, field.Value)
			case "lifecycle":
				f.checkProbe(referrer, container, field.Value.Get("postStart"))
				f.checkProbe(referrer, container, field.Value.Get("preStop"))
			}
		}
	}
}

func (f *referenceChecker) checkProbe(referrer *object, container, probe value.Value) {
	port := probe.Get("httpGet").Get("port")
	if !port.Exists() {
		port = probe.Get("tcpSocket").Get("port")
	}
	if !isPortName(port) {
		return
	}
	var names candidateSet
	names.addFromItems(container.Get("ports"), "name")
	if !names.isKnownAbsent(port) {
		return
	}
	if referrer.isCustom() && !names.findNearMatch(port).Exists() {
		return // The operator may add the port.
	}
	name := container.Get("name")
	warning := f.warn(referrer, port, "the container %s has no port %s", name.Preview(), port.Preview())
	f.addSuggestions(warning, port, names, name)
}

// checkTargetPorts warns about each named targetPort of service that none of the selected pods has.
func (f *referenceChecker) checkTargetPorts(service *object, selected []*pod) {
	first := selected[0]
	for _, item := range service.value.Get("spec").Get("ports").Items() {
		target := item.Get("targetPort")
		hasPort := func(p *pod) bool { return !p.portNames().isKnownAbsent(target) }
		if !isPortName(target) || slices.ContainsFunc(selected, hasPort) || f.isSuppressed(target) {
			continue
		}
		names := first.portNames()
		if slices.ContainsFunc(selected, (*pod).mayHaveInjectedPorts) && !names.findNearMatch(target).Exists() {
			continue
		}
		warning := f.warn(service, target, "the pods of %s have no port %s", first.owner.ShortString(),
			target.Preview())
		f.addSuggestions(warning, target, *names, first.owner.name())
	}
}

// listContainers yields the containers of a pod spec, including init and ephemeral ones.
func listContainers(spec value.Value) iter.Seq[value.Value] {
	return func(yield func(value.Value) bool) {
		for _, list := range refs.ContainerListKeys() {
			for _, container := range spec.Get(list).Items() {
				if !yield(container) {
					return
				}
			}
		}
	}
}
