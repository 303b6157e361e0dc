package integration

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"yisp/internal/testbed"
)

// The golden file covers the default seeds. Any others require Kustomize.
const defaultSeedCount = 120

var (
	seedCount = flag.Int("seeds", defaultSeedCount, "how many trees each generator compares with Kustomize")
	firstSeed = flag.Int("first-seed", 0, "the seed of each generator's first tree")
)

const podHeader, poolHeader = "apiVersion: v1\nkind: Pod\n", "apiVersion: x.example/v1\nkind: Pool\n"

// Each generator returns a tree whose entry point is the directory top.
func TestRandomKustomizationsAgree(t *testing.T) {
	compare := func(t *testing.T, tree files) error {
		c := newBuildCase(t, tree, "top")
		return c.compareOutput(t, c.runKustomize(t))
	}
	if *firstSeed == 0 && *seedCount == defaultSeedCount {
		golden := openKustomizeGoldenFile(t)
		compare = func(t *testing.T, tree files) error { return compareBuildHashes(t, golden, tree, "top") }
	} else {
		testbed.RequirePrograms(t, "kustomize")
	}
	generators := map[string]func(treeGenerator) files{
		"layers":   treeGenerator.generateLayers,
		"labels":   treeGenerator.generateLabelOverrides,
		"styles":   treeGenerator.generateStyledEdits,
		"embedded": treeGenerator.generateEmbeddedEdits,
		"names":    treeGenerator.generateNamesAndEnvFiles,
		"openapi":  treeGenerator.generateSchemas,
	}
	for _, name := range slices.Sorted(maps.Keys(generators)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			runCount, comparedCount := 0, 0
			for seed := *firstSeed; seed < *firstSeed+*seedCount; seed++ {
				t.Run(fmt.Sprint(seed), func(t *testing.T) {
					runCount++
					tree := generators[name](treeGenerator{rand.New(rand.NewPCG(uint64(seed), 0))})
					if compare(t, tree) == nil {
						comparedCount++
					}
				})
			}
			t.Logf("%d of %d trees were compared", comparedCount, runCount)
			if runCount == *seedCount && comparedCount < runCount/2 {
				t.Error("Kustomize or yisp rejected more than half of the trees")
			}
		})
	}
}

// stackLayers returns a tree in which each step is a kustomization or a component over the previous steps. The first
// reads objects.yaml.
func (c treeGenerator) stackLayers(objects string, steps ...string) files {
	tree := files{"layer0/objects.yaml": objects, "layer0/kustomization.yaml": "resources: [objects.yaml]\n"}
	for i, step := range steps {
		kustomization := fmt.Sprintf("resources: [../layer%d]\n", i)
		if c.IntN(4) == 0 {
			tree[fmt.Sprintf("component%d/kustomization.yaml", i)] = "kind: Component\n" + step + "\n"
			step = fmt.Sprintf("components: [../component%d]", i)
		}
		tree[fmt.Sprintf("layer%d/kustomization.yaml", i+1)] = kustomization + step + "\n"
	}
	tree["top/kustomization.yaml"] = fmt.Sprintf("resources: [../layer%d]\n", len(steps))
	return tree
}

// repeat returns between 1 and maxCount results of generate.
func (c treeGenerator) repeat(maxCount int, generate func() string) []string {
	results := make([]string, 1+c.IntN(maxCount))
	for i := range results {
		results[i] = generate()
	}
	return results
}

func formatPatch(target, patch string) string {
	return "patches: [{patch: " + strconv.Quote(patch) + target + "}]"
}

func (c treeGenerator) randomReplacementOptions() string {
	return c.pickOne("{}", "{create: true}", "{create: true}",
		"{delimiter: ., index: "+c.pickOne("-1", "0", "1", "9")+c.pickOne("}", ", create: true}"))
}

// generateStyledEdits patches and copies values of every type, literal and style.
func (c treeGenerator) generateStyledEdits() files {
	header := c.pickOne(podHeader, podHeader, poolHeader)
	object, paths := c.randomObject(header, false)
	if c.IntN(10) == 0 {
		object = c.pickOne("", "# head\n---\n") + "apiVersion: v1\nkind: List\nitems:\n- " +
			strings.ReplaceAll(object, "\n", "\n  ")
	}
	const target = ", target: {name: a}"
	randomStep := func() string {
		switch c.IntN(8) {
		case 0:
			return formatPatch(target, c.pickOne(
				"- {op: copy, from: /"+strings.ReplaceAll(c.pickOne(paths...), ".", "/")+", path: /spec/t}",
				"- op: add\n  path: /spec/"+c.pickOne("s", "t")+"\n  value: "+c.randomScalar()))
		case 1, 2:
			return fmt.Sprintf("replacements: [{%s, targets: [{select: {name: a}, fieldPaths: [%s], options: %s}]}]",
				c.pickOne("source: {name: a, fieldPath: "+c.pickOne(paths...)+"}",
					"sourceValue: "+c.pickOne("'7'", "''", "z")),
				strings.Join(c.repeat(2, func() string { return c.pickOne(c.pickOne(paths...), "spec.m.u") }), ", "),
				c.randomReplacementOptions())
		case 3:
			return c.pickOne("images: [{name: a, newName: "+c.pickOne("b", "'456'")+"}, {name: '123'}]", "namespace: b",
				"commonAnnotations: {s: 'b'}", "labels: [{pairs: {s: "+c.pickOne("b", "'1'")+"}}]")
		}
		patch, _ := c.randomObject(header, true)
		return c.pickOne(formatPatch("", patch), formatPatch(target, patch),
			"patchesStrategicMerge: ["+strconv.Quote(patch)+"]")
	}
	return c.stackLayers(object, c.repeat(3, randomStep)...)
}

// generateEmbeddedEdits replaces fields inside YAML and JSON that a string contains.
func (c treeGenerator) generateEmbeddedEdits() files {
	scalar := func() string { return c.pickOne(`"a.b.c"`, `"5"`, "5", "true", "1.10", "null", `""`) }
	embedded := c.pickOne(
		fmt.Sprintf("# head\ns: %s # line\nm:\n  s: %s\nl:\n  - {name: c1, s: %s}\n  - name: c10\n    s: a.b\n",
			c.randomScalar(), c.pickOne("a.b.c", c.randomScalar()), scalar()),
		fmt.Sprintf(`{"s": %s,%s"m": {"s": %s}, "l": [{"name": "c1", "s": %s}, {"name": "c10", "s": "<"}]}`,
			scalar(), c.pickOne(" ", "\n", "\n  "), scalar(), scalar()))
	text := c.pickOne(strconv.Quote(embedded), "|\n      "+strings.ReplaceAll(embedded, "\n", "\n      "))
	objects := "apiVersion: x.example/v1\nkind: Pool\nmetadata: {name: a}\n" +
		"source: {string: eu, digits: '7', integer: 7, boolean: True, map: {k: 'v', n: 0x1}, list: [1, b]}\n" +
		"files:\n  - name: f1\n    text: " + text + "\n  - name: f10\n    text: " + text + "\n"
	randomPath := func() string {
		return "'files." + c.pickOne("0", "0", "1", "[name=f1]", "[name=f1]", "*") + ".text." +
			c.pickOne("s", "m.s", "m.s", "m", "l.0.s", "l.[name=c1].s", "l.*.s", "m.u", "u.v", "l.[name=new].s") + "'"
	}
	return c.stackLayers(objects, c.repeat(2, func() string {
		return fmt.Sprintf("replacements: [{source: {name: a, fieldPath: source.%s}, "+
			"targets: [{select: {name: a}, fieldPaths: [%s], options: %s}]}]",
			c.pickOne("string", "string", "digits", "integer", "boolean", "map", "list"), randomPath(),
			c.randomReplacementOptions())
	})...)
}

// generateLabelOverrides adds labels and annotations, and overwrites them in every way that a step can.
func (c treeGenerator) generateLabelOverrides() files {
	existing := func() string { return c.pickOne("", "", "", "a: old", "b: old") }
	objects := fmt.Sprintf(`apiVersion: apps/v1
kind: StatefulSet
metadata: {name: web, labels: {%s}, annotations: {%s}}
spec:
  selector: {matchLabels: {%s}}
  volumeClaimTemplates: [{metadata: {name: one}}, {metadata: {name: two}}]
  template:
    metadata: {labels: {%s}}
    spec:
      topologySpreadConstraints: [{topologyKey: zone, labelSelector: {matchLabels: {}}}]
---
{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {%s}}}
---
{apiVersion: batch/v1, kind: CronJob, metadata: {name: web}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec: {scaleTargetRef: {kind: StatefulSet, name: web}}
`, existing(), existing(), existing(), existing(), existing())
	text := func() string { return c.pickOne("p", "q", "r.s", "'1'", "$(HOST)", "$$$$") }
	pairs := func() string { return "{" + c.pickOne("a: ", "a: ", "b: ", "b: t, a: ") + text() + "}" }
	patchPairs := func() string {
		return c.pickOne(pairs(), pairs(), pairs(), "{a: null}", "{a: 5}", "{$patch: replace, a: u}")
	}
	addStep := func() string {
		return c.pickOne("commonLabels: "+pairs(), "commonLabels: "+pairs(), "commonAnnotations: "+pairs(),
			"labels: [{pairs: "+pairs()+c.pickOne("", ", includeTemplates: true", ", includeSelectors: true")+"}]")
	}
	path := func() string {
		return c.pickOne("metadata.labels", "metadata.annotations", "spec.selector.matchLabels",
			"spec.template.metadata.labels", "spec.template.metadata.annotations",
			"spec.volumeClaimTemplates.*.metadata.labels")
	}
	const target = ", target: {kind: StatefulSet}"
	editStep := func() string {
		return c.pickOne(addStep(), addStep(),
			c.pickOne("namespace: one", "namePrefix: p-"),
			formatPatch(c.pickOne("", target), "apiVersion: apps/v1\nkind: StatefulSet\nspec: {"+c.pickSome(
				"template: {metadata: {"+c.pickOne("labels: ", "annotations: ")+patchPairs()+"}, spec: {"+
					c.pickOne("", "topologySpreadConstraints: [{topologyKey: node}]")+"}}",
				"selector: {matchLabels: "+patchPairs()+"}")+
				"}\nmetadata: {name: web, "+c.pickSome("labels: "+patchPairs(), "annotations: "+patchPairs())+"}"),
			c.pickOne("patches", "patchesJson6902")+": [{target: {kind: StatefulSet, name: web}, "+
				"patch: '- {op: add, path: /metadata/labels/"+c.pickOne("a", "c")+", value: j}'}]",
			fmt.Sprintf("replacements: [{%s, targets: [{select: {kind: StatefulSet}, fieldPaths: [%s], options: %s}]}]",
				c.pickOne("sourceValue: z", "source: {kind: StatefulSet, fieldPath: metadata.labels.a}"),
				strings.Join(c.repeat(3, func() string { return "'" + path() + ".a'" }), ", "),
				c.randomReplacementOptions()),
			"replacements: [{source: {kind: StatefulSet, fieldPath: metadata.labels}, targets: "+
				"[{select: {kind: StatefulSet}, fieldPaths: ['"+path()+"'], options: {create: true}}]}]",
			"transformers: ['{apiVersion: builtin, kind: PrefixTransformer, metadata: {name: t}, prefix: t-, "+
				"fieldSpecs: [{path: metadata/labels/a}, {path: spec/volumeClaimTemplates/metadata/labels/a}]}']")
	}
	tree := c.stackLayers(objects, slices.Concat(c.repeat(2, addStep), c.repeat(3, editStep))...)
	tree["top/kustomization.yaml"] += c.pickOne("",
		"vars: [{name: HOST, objref: {apiVersion: v1, kind: Service, name: web}}]")
	return tree
}

// generateNamesAndEnvFiles has names, namespaces and images that parse as other types, and env files of any bytes.
func (c treeGenerator) generateNamesAndEnvFiles() files {
	name, image := c.pickOne("a", "'a'", "12", "'12'"), c.pickOne("a", "'a'", "12", "'12'", "a:1")
	objects := fmt.Sprintf(`apiVersion: v1
kind: ServiceAccount
metadata:
  name: %[1]s
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web%[3]s}
spec:
  replicas: %[4]s
  template:
    spec:
      serviceAccountName: %[1]s
      containers: [{name: a, image: %[2]s}]
`, name, image, c.pickOne("", ", namespace: default", ", namespace: 'default'"), c.pickOne("1", "'1'", "", "a"))
	word := func() string { return c.pickOne("b", "'34'", "'1e3'", "'true'", "'0x'") }
	tree := c.stackLayers(objects, c.repeat(3, func() string {
		return c.pickOne("namePrefix: "+word(), "nameSuffix: "+word(), "namespace: "+word(),
			"replicas: [{name: web, count: 2}]",
			"images: [{name: "+c.pickOne("a", "'12'", "'.*'")+c.pickOne("", ", newName: "+word(), ", newTag: "+word())+
				"}]",
			"images: [{name: '.*', newName: "+word()+"}]")
	})...)
	lineEnding := c.pickOne("\n", "\n", "\r\n", "\r")
	env := c.pickOne("", "", "\ufeff")
	for i := range 1 + c.IntN(3) {
		env += c.pickOne("", "", "", " ", "#", "\r", "\u00a0") + fmt.Sprint("K", i) +
			c.pickOne("", "=", "=a", "=a ", "='a'", "=a\rb", "=1=2") +
			c.pickOne(lineEnding, lineEnding, lineEnding, "\r", "")
	}
	tree["top/app.env"] = env
	tree["top/kustomization.yaml"] += c.pickOne("configMap", "secret") + "Generator: [{name: env, envs: [app.env]}]"
	return tree
}

// generateSchemas merges lists before and after a kustomization at any level selects an OpenAPI schema.
func (c treeGenerator) generateSchemas() files {
	const (
		podSpec = "io.k8s.api.core.v1.PodSpec"
		byName  = "{type: array, x-kubernetes-patch-strategy: merge, x-kubernetes-patch-merge-key: name}"
	)
	formatKind := func(group, kind string) string {
		return fmt.Sprintf("x-kubernetes-group-version-kind: [{group: '%s', version: v1, kind: %s}]", group, kind)
	}
	reference := func(names ...string) string { return "{$ref: '#/definitions/" + c.pickOne(names...) + "'}" }
	schema := "definitions:\n  Pool: {" + formatKind("x.example", "Pool") + ", properties: {" + c.pickSome(
		"metadata: "+reference("io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"),
		"spec: "+c.pickOne(reference(podSpec, podSpec, "Spec"), "{additionalProperties: "+byName+"}"),
		"inner: "+reference("Pool", "io.k8s.api.core.v1.Pod", "io.k8s.api.core.v1.PodTemplateSpec", "Spec")) + "}}\n" +
		"  Spec: {properties: {containers: " + byName + "}}\n" +
		c.pickOne("", "", "  "+podSpec+": {properties: {tolerations: "+byName+"}}\n") +
		c.pickOne("", "", "  MyPod: {"+formatKind("", "Pod")+", properties: {spec: "+reference("Spec")+"}}\n") +
		c.pickOne("", "paths: {/apis/x.example/v1/pools: {get: {x-kubernetes-group-version-kind: "+
			"{group: x.example, version: v1, kind: Pool}}}}\n")
	formatObject := func(header, item string) string {
		body := "spec: {containers: [{name: @, env: [{name: @}]}], tolerations: [{name: @}]}"
		return strings.ReplaceAll(header+"metadata: {name: a, finalizers: [@]}\n"+body+
			"\ninner: {"+c.pickOne("", "apiVersion: v1, kind: Pod, ")+body+"}\n", "@", item)
	}
	const pod, pool = podHeader, poolHeader
	patch := func(header string) string { return formatPatch("", formatObject(header, c.pickOne("b", "c", "d"))) }
	openAPI := func() string {
		return c.pickOne("", "", "", "openapi: {path: schema.yaml}\n", "openapi: {path: schema.yaml}\n",
			"openapi: {version: v1.21.2}\n")
	}
	tree := files{
		"pod/object.yaml":  formatObject(pod, "a"),
		"pool/object.yaml": formatObject(pool, "a"),
		"part/kustomization.yaml": "kind: Component\n" + c.pickOne(openAPI(), "openapi: {path: schema.yaml}\n") +
			patch(pool) + c.pickOne("", "\nnamespace: one"),
		"top/kustomization.yaml": c.pickOne("", "", openAPI()) + "components: [../part]\n" +
			patch(c.pickOne(pod, pool)) +
			"\nresources: " + c.pickOne("[../pod, ../pool]", "[../pool, ../pod]"),
		"pod/kustomization.yaml":  c.pickOne("", openAPI()) + "resources: [object.yaml]\n" + c.pickOne("", patch(pod)),
		"pool/kustomization.yaml": c.pickOne("", openAPI()) + "resources: [object.yaml]\n" + c.pickOne("", patch(pool)),
	}
	for _, directory := range []string{"pod", "pool", "part", "top"} {
		tree[directory+"/schema.yaml"] = schema
	}
	return tree
}
