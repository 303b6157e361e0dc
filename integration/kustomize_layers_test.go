package integration

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// treeGenerator makes the random choices for one tree.
type treeGenerator struct{ *rand.Rand }

func (c treeGenerator) pickOne(options ...string) string { return options[c.IntN(len(options))] }

// pickSome joins a random subset of options, in random order.
func (c treeGenerator) pickSome(options ...string) string {
	c.Shuffle(len(options), func(i, j int) { options[i], options[j] = options[j], options[i] })
	return strings.Join(options[:c.IntN(min(len(options), 3)+1)], ", ")
}

// generateLayers returns a top layer, which has a middle layer over a base, and may have a component and a sibling of
// the middle layer.
func (c treeGenerator) generateLayers() files {
	tree := files{
		"base/objects.yaml": c.randomObjects(),
		"base/app.env":      "# note\n  A=1 \nB=\"two\"\nC\n",
		"base/kustomization.yaml": "resources: [objects.yaml]\n" + c.randomSteps() +
			"configMapGenerator: [{name: settings, envs: [app.env], literals: [\"D='x'\"]}]\n" +
			"secretGenerator: [{name: key, literals: [long=" + strings.Repeat("k", 40+c.IntN(30)) + "]}]\n",
		"middle/kustomization.yaml": "resources: [../base]\n" + c.randomSteps() + c.randomGenerator(),
		"part/kustomization.yaml":   "kind: Component\n" + c.randomSteps() + c.randomGenerator(),
		"twin/kustomization.yaml":   "resources: [../base]\nnamePrefix: twin-\n" + c.pickOne("", "namespace: twin\n"),
	}
	top := "resources: [../middle]\n" + c.pickOne("", "components: [../part]\n") + c.randomSteps() + c.randomGenerator()
	top += c.pickOne("", "", "vars: [{name: HOST, objref: {apiVersion: v1, kind: Service, name: web}}]\n")
	if c.IntN(4) == 0 {
		top = "resources: [../middle, ../twin]\n" + c.pickOne("", "namespace: top\n", "nameSuffix: -t\n")
	}
	tree["top/kustomization.yaml"] = top + c.pickOne("", "", "sortOptions: {order: fifo}\n")
	return tree
}

func (c treeGenerator) randomPorts(key string) string {
	protocol := func() string { return c.pickOne("", ", protocol: TCP") }
	return c.pickSome(
		fmt.Sprintf("{%s: 80, name: %s%s}", key, c.pickOne("a", "b"), protocol()),
		fmt.Sprintf("{%s: 81, name: %s%s}", key, c.pickOne("c", "d"), protocol()),
		fmt.Sprintf("{%s: 53, name: %s%s}", key, c.pickOne("e", "f"), c.pickOne(protocol(), ", protocol: UDP")))
}

func (c treeGenerator) randomObjects() string {
	namespace := c.pickOne("", ", namespace: own")
	return strings.ReplaceAll(`apiVersion: apps/v1
kind: Deployment
metadata: {name: web, labels: {app: web}, annotations: {rate: 1.10, day: 2020-01-01}, finalizers: [a, b]}
spec:
  paused:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      serviceAccountName: web
      volumes: [{name: v, secret: {secretName: key, defaultMode: 0644}}, {name: i, image: {reference: "shop:1"}}]
      containers:
      - name: app
        image: `+c.pickOne("shop", "shop:1", "shop:1@sha256:ab")+`
        args: [$(HOST), "$$(HOST) $(HOST):$(OTHER)"]
        envFrom: [{configMapRef: {name: settings}}]
        env: [`+c.pickSome(`{name: A, value: "1"}`, "{name: B, value: b}", "{name: A, value: again}", "{name: C}")+`]
        ports: [`+c.randomPorts("containerPort")+`]
      - {name: app-2, image: "reg.example:5000/proxy:2"}
---
{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [`+c.randomPorts("port")+`]}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: web@}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: `+c.pickOne("Role", "ClusterRole")+`, metadata: {name: web@}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: `+c.pickOne("RoleBinding", "ClusterRoleBinding")+`
metadata: {name: web@}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: `+c.pickOne("Role", "ClusterRole")+`, name: web}
subjects: [`+c.pickSome("{kind: ServiceAccount, name: web@}", "{kind: User, name: web}", "{kind: Group, name: default}",
		"{kind: ServiceAccount, name: web, namespace: default}", "{kind: ServiceAccount, name: web, namespace: one}")+`]
---
apiVersion: shop.example/v1
kind: Worker
metadata: {name: web@, annotations: {`+c.pickOne("", "", `config.kubernetes.io/local-config: "true"`)+`}}
spec:
  since: 2020-01-01
  ratio: 1.0
  note: >
    folded
      and indented
  pod: {containers: [{name: a, image: shop}, {name: b, image: other}]}
`, "@}", namespace+"}")
}

func (c treeGenerator) randomGenerator() string {
	return c.pickOne("", "", "", fmt.Sprintf("configMapGenerator: [{name: settings, behavior: %s, literals: [%s]%s}]\n",
		c.pickOne("merge", "replace"), c.pickSome("A=2", "E=<e>"),
		c.pickOne("", ", options: {labels: {g: h}}", ", options: {disableNameSuffixHash: true}")))
}

func (c treeGenerator) randomSteps() string {
	steps := []string{
		"namespace: " + c.pickOne("one", "two"),
		"namePrefix: " + c.pickOne("a-", "b-"),
		"nameSuffix: " + c.pickOne("-y", "-z"),
		"labels: [{pairs: {tier: '1'}" + c.pickOne("", ", includeSelectors: true", ", includeTemplates: true") + "}]",
		"commonAnnotations: {owner: " + c.pickOne("me", "you") + "}",
		"replicas: [{name: web, count: 3}]",
		"images: [" + c.pickSome("{name: shop, newTag: '2'}", "{name: shop, newName: store}",
			"{name: .*proxy, digest: 'sha256:cd'}", "{name: store, newTag: '3', digest: 'sha256:ef'}") + "]",
		"patchesJson6902: [{target: {kind: Deployment, name: web}, patch: '" + c.randomOperations() + "'}]",
		"replacements: [{source: {kind: Service, name: web}, targets: [" + c.randomTarget() + "]}]",
	}
	var text strings.Builder
	for _, step := range steps {
		if c.IntN(4) == 0 {
			text.WriteString(step + "\n")
		}
	}
	return text.String() + "patches: [" + c.pickSome(c.randomPatch(), c.randomPatch(), c.randomPatch()) + "]\n"
}

func (c treeGenerator) randomTarget() string {
	const containers = "{select: {kind: Deployment}, fieldPaths: ['spec.template.spec.containers."
	return c.pickOne(
		containers+"[name=app].env.[name=D].value'], options: {create: true}}",
		containers+"*.image'], options: {delimiter: /, index: "+c.pickOne("-1", "0", "5")+"}}",
		"{select: {name: w.b}, reject: [{kind: "+c.pickOne("Service", "Serv.*")+"}, {labelSelector: app=web}], "+
			"fieldPaths: ['metadata.annotations.[a.b/c]'], options: {create: true}}",
		"{select: {namespace: "+c.pickOne("default", "one", "own")+"}, "+
			"fieldPaths: [metadata.labels.s], options: {create: true}}")
}

func (c treeGenerator) randomOperations() string {
	return `[{"op": "test", "path": "/kind", "value": "Deployment"}, ` + c.pickOne(
		`{"op": "replace", "path": "/spec/minReadySeconds", "value": 1.0}`,
		`{"op": "add", "path": "/spec/template/spec/volumes/-1", "value": {"name": "new"}}`,
		`{"op": "add", "path": "/metadata/annotations/x", "value": 1.50}`,
		`{"op": "add", "path": "/metadata/annotations", "value": {"only": "this"}}`,
		`{"op": "copy", "from": "/spec/selector/matchLabels", "path": "/spec/template/spec/nodeSelector"}`) + "]"
}

func (c treeGenerator) randomPatch() string {
	partial := func(apiVersion, kind, rest string) string {
		return fmt.Sprintf("{target: {kind: %s%s}, patch: "+
			"'{apiVersion: %s, kind: %[1]s, metadata: {name: web%[4]s}, %s}'}",
			kind, c.pickOne("", ", name: web", ", name: .*b", ", labelSelector: '!tier'"), apiVersion,
			c.pickOne("", "", ", finalizers: [c, b]", ", labels: {app: null, n: 5}"), rest)
	}
	pod := func(spec string) string {
		return partial("apps/v1", "Deployment", "spec: {template: {spec: {"+spec+"}}}")
	}
	return c.pickOne(
		pod("containers: [{name: app, env: ["+c.pickSome("{name: A, value: 5}", "{name: B, $patch: delete}",
			"{name: N, value: n}", "{name: C, value: null}", "{$patch: replace}")+"]}]"),
		pod("containers: [{name: app, ports: ["+c.randomPorts("containerPort")+"]}]"),
		pod("containers: ["+c.pickSome("{name: app-2, tty: true}", "{name: app, args: [a]}",
			"{name: new, image: shop}")+"]"),
		pod("volumes: [{name: v, secret: "+c.pickOne("null", "{$patch: delete}", "{$patch: replace, optional: true}")+
			"}]"),
		partial("v1", "Service", "spec: {ports: ["+c.randomPorts("port")+"]}"),
		partial("v1", "Service", "spec: {ports: [{port: 80, $patch: delete"+c.pickOne("", ", protocol: TCP")+"}]}"),
		partial("shop.example/v1", "Worker", "spec: {pod: {containers: [{name: a, tty: null}]}, more: {gone: null}}"),
		"{target: {kind: Deployment}, patch: '"+c.randomOperations()+"'}",
		`{target: {kind: ServiceAccount}, patch: '[{"op": "replace", "path": "/metadata/name", "value": "robot"}]'}`)
}

// With this many objects of one name and images, a build finds them by its indexes.
func TestManyTenantsOfOneBaseAgree(t *testing.T) {
	golden := openKustomizeGoldenFile(t)
	tree := files{
		"base/kustomization.yaml": "resources: [objects.yaml]\n" +
			"configMapGenerator: [{name: settings, literals: [a=b]}]\n",
		"base/objects.yaml": `apiVersion: v1
kind: ServiceAccount
metadata: {name: runner}
---
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  serviceAccountName: runner
  containers:
    - {name: a, image: "example.com/team/app:1", envFrom: [{configMapRef: {name: settings}}]}
    - {name: b, image: proxy.v1}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: runner}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects: [{kind: ServiceAccount, name: runner}]
`,
	}
	top := `namePrefix: all-
images:
  - {name: unused, newTag: "1"}
  - {name: example.com/team/app, newName: example.org/moved}
  - {name: example.org/moved, newTag: "2"}
  - {name: prox..v1, newTag: "3"}
resources:
`
	for i := range 12 {
		for _, field := range []string{"namePrefix", "nameSuffix", "namespace"} {
			directory := fmt.Sprintf("%s-%d", field, i)
			namespace := fmt.Sprintf("namespace: by-%s\n", strings.ToLower(field))
			if field == "namespace" {
				namespace = ""
			}
			tree[directory+"/kustomization.yaml"] =
				fmt.Sprintf("resources: [../base]\n%s%s: t%d\n", namespace, field, i)
			top += "  - ../" + directory + "\n"
		}
	}
	tree["top/kustomization.yaml"] = top
	requireNoError(t, compareBuilds(t, golden, tree, "top"))
}
