package builtins

import (
	"cmp"
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/domain/kube/helm"
	"yisp/internal/domain/kube/manifest"
	"yisp/internal/domain/kube/schemas"
	"yisp/value"
)

func (l *library) helmTemplateBuiltin() builtin {
	return builtin{
		Name: "helm.template",
		Params: params{optionsParam(
			arg("chart", value.Strings),
			optional("release", value.Strings),
			optional("namespace", value.Strings),
			optional("values", value.Maps),
			optional("repo", value.Strings),
			optional("version", value.NonNullScalars),
			optional("include-crds", value.Bools),
			optional("hooks", value.Bools|value.Strings|value.Lists),
			optional("kube-version", value.NonNullScalars),
			optional("api-versions", value.Strings|value.Lists),
		)},
		Doc: "Returns the objects that installing a chart would apply, from the helm program. The chart is a path, a " +
			"name in repo, or an oci:// URL. Test, delete and rollback hooks are omitted, unless hooks is true or " +
			"lists the events to keep. Needs --allow-cmd=helm.",
		Example: "!lists.pluck [!helm.template {chart: chart, release: shop}, metadata.name]",
		Result:  "shop-config",
		Run:     l.renderChart,
	}
}

func (l *library) renderChart(c call) (result, error) {
	if err := l.authorize(helm.Program); err != nil {
		return fail(err)
	}
	options := c.Args[0]
	name := options.Get("chart")
	chart, err := helm.LocateChart(c.Loader, getBaseDir(c, name), name.Str(), options.Get("repo").Str())
	if err != nil {
		return fail(diag.AsList(c.Origins.Pos(name), err))
	}
	values, err := l.serializeInput(c, options.Get("values"))
	if err != nil {
		return fail(err)
	}
	events, err := parseHookEvents(c)
	if err != nil {
		return fail(err)
	}
	cluster, err := l.resolveChartCluster(c)
	if err != nil {
		return fail(err)
	}
	crds := options.Get("include-crds")
	objects, err := helm.Render(c.Thread, c.Pos(), helm.Options{
		Chart:          chart,
		Version:        manifest.ScalarText(options.Get("version")),
		Release:        options.Get("release").Str(),
		Namespace:      options.Get("namespace").Str(),
		Values:         []string{values},
		KubeVersion:    cluster.Version,
		APIVersions:    cluster.APIs,
		IncludeCRDs:    crds.Is(value.Absent) || crds.Bool(),
		HookEvents:     events,
		ParseAsKubectl: true,
		ScopeRegistry:  l.Registry,
	})
	if err != nil {
		return fail(err)
	}
	// An object's position is in its template, so its history must record which call rendered it.
	rendered := c.NewCallOp("rendered")
	for i, object := range objects {
		objects[i] = c.Origins.Overwrite(value.Value{}, object, rendered)
	}
	return value.NewStream(objects), nil
}

// parseHookEvents returns the events whose hooks the call keeps.
func parseHookEvents(c call) ([]string, error) {
	hooks := c.Args[0].Get("hooks")
	events := []string{} // To Render, nil would mean every hook.
	switch {
	case hooks.Is(value.Absent):
		return helm.InstallHookEvents(), nil
	case hooks.Bool():
		return helm.AllHookEvents(), nil
	case hooks.Is(value.Bools):
		return events, nil
	}
	err := forEachLeaf(c, hooks, func(event value.Value) error {
		if !slices.Contains(helm.AllHookEvents(), event.Str()) {
			return c.Origins.Errorf(event, "hooks must list Helm hook events, not %s", event.Describe()).
				Hint("the events are %s", strings.Join(helm.AllHookEvents(), ", "))
		}
		events = append(events, event.Str())
		return nil
	})
	return events, err
}

// resolveChartCluster returns the cluster capabilities for the chart. The call's options take precedence over the
// build's configuration, and that over the schemas.
func (l *library) resolveChartCluster(c call) (schemas.Cluster, error) {
	options := c.Args[0]
	cluster := schemas.Cluster{
		Version: cmp.Or(manifest.ScalarText(options.Get("kube-version")), l.Cluster.Version),
		APIs:    slices.Clone(l.Cluster.APIs),
	}
	// The schemas' APIs are used only with their version, since another version may not serve them.
	if cluster.Version == "" {
		schemaCluster, err := l.Registry.Cluster()
		if err != nil {
			return cluster, err
		}
		cluster.Version = schemaCluster.Version
		cluster.APIs = append(cluster.APIs, schemaCluster.APIs...)
	}
	err := forEachLeaf(c, options.Get("api-versions"), func(api value.Value) error {
		if !api.Is(value.NonNullScalars | value.Absent) {
			return c.Origins.Errorf(api, "api-versions needs strings, not %s", api.Describe())
		}
		cluster.APIs = append(cluster.APIs, manifest.ScalarText(api))
		return nil
	})
	return cluster, err
}
