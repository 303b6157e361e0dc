package engine

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// This file generates projects in which every line has alternative versions.
//
// In a pattern, a hole such as ‹text› expands to a reference to an earlier definition of that type, ‹word› and ‹digit›
// to a literal, and ‹a|b› to one of its choices. A pattern that starts with ? is optional.

// expressionPatterns lists the expressions of each value type.
var expressionPatterns = map[string][]string{
	"text": {
		"‹word›", "‹text›", "!fmt (‹text›)-‹word›-(‹int›)", "!strings.toUpper ‹text›", "!strings.md5 ‹text›",
		"!strings.join [‹list›, ‹x|z›]", "!strings.sha256 [!json.marshal ‹map›]", "!strings.md5 [!yaml.marshal ‹map›]",
		"!if [‹bool›, ‹text›, ‹text›]", "!if [‹bool›, ‹word›, ‹bool›, ‹word›, ‹text›]", "!base64.encode ‹text›",
		"!maps.get [‹map›, ‹a|b|c›, ‹text›]", "!maps.get [‹map›, ‹text›, ‹word›]", "!default [‹map›.‹a|b|c›, ‹text›]",
		"!lists.at [!lists.concat [‹list›, [p, q]], ‹0|1|-1›]", "!lib.‹shout|digest-one› ‹text›",
		"!lib.digest [‹list›]",
		"!lib.label {name: ‹text›‹|, tier: front›}", "!lists.reduce [‹list›, *lib.glue, ‹word›]",
		"!default [!lists.find [‹list›, *lib.long], none]", "!strings.replace [‹text›, ‹e|o›, ‹word›]",
		"!chain [‹text›, !strings.toUpper , !lib.shout ]", "!string ‹int›", "!strings.md5 [!files.read notes.txt]",
		"*json.name", "*toml.db.host", "*parsed.0.name", "*data.‹name|deep.name›", "!default [*values.tag, ‹word›]",
		"!maps.get [!ref ‹data|other›.yaml, name]", "!strings.md5 *data.script", "!pipeline [‹text›, *lib.shout]",
	},
	"int": {
		"‹digit›", "!‹add|mul› [‹int›, ‹digit›]", "!strings.length ‹text›", "!lists.length [‹list›]",
		"!maps.length ‹map›", "!if [‹bool›, ‹int›, ‹digit›]", "*json.size", "!lib.sum ‹1|2|3›",
	},
	"bool": {
		"‹true|false›", "!‹gt|lt› [‹int›, ‹digit›]", "!not ‹bool›", "!‹and|or› [‹bool›, ‹bool›]",
		"!eq [‹text›, ‹word›]",
		"!lists.contains [‹list›, ‹word›]", "!lists.‹any|all› [‹list›, *lib.long]", "!maps.has [‹map›, ‹a|b|c›]",
	},
	"list": {
		"[‹word›, ‹word›‹|, more›]", "[‹text›, !when [‹bool›, ‹word›], ‹text›]", "!lists.map [‹list›, *lib.shout]",
		"!lists.map [‹list›, json.marshal]", "!lists.filter [‹list›, *lib.long]", "!lists.‹sort|reverse|uniq› [‹list›]",
		"!lists.filter [‹list›, !lambda [[x], !gt [!strings.length *x, ‹int›]]]", "!lists.concat [‹list›, ‹list›]",
		"!lists.sort [‹list›, *lib.rank]", "!for [{x: ‹list›}, !fmt (*x)-(‹text›)]", "!maps.‹keys|values› ‹map›",
		"!for [{x: ‹list›}, !when [!lib.long *x, *x]]", "[‹word›, !splice ‹list›]", "!strings.split [‹text›, ‹e|o›]",
		"!for [{i: !lists.iota [!mod [‹int›, 4]]}, fixed]", "!lists.slice [‹list›, ‹0|1›]",
		"!if [‹bool›, ‹list›, ‹list›]",
		"!for [{e: ‹map›}, *e.‹key|value›]", "*data.items", "!lists.pluck [!lists.enumerate [‹list›], value]",
	},
	"map": {
		"{a: ‹word›, ‹b|c›: ‹word›}", "{a: ‹text›, b: !when [‹bool›, ‹text›]}", "!maps.merge [‹map›, ‹map›]",
		"!maps.merge [‹map›, !when [‹bool›, {‹a|c›: ‹word›}]]", "{<<: ‹map›, ‹a|c›: ‹text›}",
		"!maps.‹omit|pick› [‹map›, ‹a|b›]",
		"{a: ‹word›, <<: !when [‹bool›, {c: ‹word›}]}", "!maps.map-values [‹map›, *lib.shout]",
		"!maps.omit [‹map›, ‹list›]",
		"!maps.filter [‹map›, !lambda [[k, v], !lib.long *v]]", "!maps.merge-patch [‹map›, {‹a|b›: null}]",
		"!maps.patch [‹map›, {op: add, path: /‹a|c›, value: ‹text›}]", "!maps.make [!strings.md5 ‹text›, ‹word›]",
		"!maps.from-entries [!for [{x: !lists.uniq [‹list›]}, [!strings.md5 *x, fixed]]]", "!if [‹bool›, ‹map›, ‹map›]",
		"{<<: !for [{x: !lists.uniq [‹list›]}, {!fmt k(*x): fixed}]}", "!json.unmarshal [!json.marshal ‹map›]",
		"!maps.update [‹map›, /*, *lib.shout, {optional: true}]", "{a: ‹word›, c: !when ‹map›.b?}", "*data.table",
	},
}

var valueTypes = []string{"text", "int", "bool", "list", "map"}

// programFiles are the files of a project in yisp's language. The line ‹definitions› expands to generated ones.
var programFiles = [][2]string{
	{"lib.yaml", `&shout !lambda
- [x]
- !fmt (*x)‹word›
---
&long !lambda
- [x]
- !gt [!strings.length *x, ‹3|4|5›]
---
&rank !lambda
- [x]
- !mul [!strings.length *x, ‹1|-1›]
---
&glue !lambda [[a, b], !fmt (*a)‹x|z›(*b)]
---
&digest !lambda [[xs], !strings.‹md5|sha256› [!strings.join [!lists.map [*xs, json.marshal], ","]]]
---
&digest-one !lambda [[x], !digest [[*x, ‹word›]]]
---
&sum !lambda
- [n]
- !if
  - !lt [*n, ‹1|2›]
  - ‹digit›
  - !add [*n, !sum [!sub [*n, 1]]]
---
&label !lambda
- name: !string
  tier: ‹word›
- !fmt (*name).(*tier)`},
	{"notes.txt", "first ‹word›\n?second ‹word›\nthird"},
	{"app.json", "{\n  \"name\": \"‹word›\",\n  \"size\": ‹digit›\n}"},
	{"app.toml", "[db]\nport = ‹digit›\nhost = \"‹word›\""},
	{"other.yaml", "name: ‹word›"},
	{"data.yaml", `name: ‹word›
deep:
  name: ‹word›
script: |
  echo ‹word›
?  echo again
items:
  - ‹word›
?  - ‹word›
  - last
table:
  a: ‹word›
?  ‹b|c›: ‹word›`},
	{"defs.yaml", `!import {lib: lib.yaml}
---
!let
data: !ref data.yaml
json: !json.unmarshal [!files.read app.json]
toml: !toml.unmarshal [!files.read app.toml]
parsed: !yaml.unmarshal |
  size: ‹digit›
  name: ‹word›
‹definitions›`},
	{"base/index.yaml", `!import {d: ../defs.yaml}
---
&config !k8s.configmap
name: settings
data:
  one: ‹text›
?  two: ‹text›
  <<: {all: !json.marshal ‹map›}
?files: [../notes.txt]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  annotations:
    note: ‹text›
?    ‹extra|other›: ‹text›
    maybe: !when [‹bool›, ‹text›]
spec:
  replicas: ‹int›
  template:
    spec:
      containers:
        - name: app
          image: !fmt app:(‹text›)
          args: ‹list›
          envFrom: [{configMapRef: {name: *config.metadata.name}}]
          env: !for
            - {e: ‹map›}
            - name: *e.key
              value: *e.value
        - !when
          - ‹bool›
          - name: ‹side|helper›
            image: side
---
!for
- {n: !lists.uniq [‹list›]}
- !when
  - !gt [!strings.length *n, ‹1|3|4›]
  - apiVersion: v1
    kind: Service
    metadata:
      name: !strings.md5 *n
    spec:
      ‹selector|other›:
        app: ‹word›
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: ‹robot|runner›`},
	{"extra.yaml", "{apiVersion: v1, kind: LimitRange, metadata: {name: extra}}"},
	{"index.yaml", `!import {d: defs.yaml}
---
!chain
- !include [base‹|, extra.yaml›]
?- !k8s.labels {team: ‹text›}
?- !k8s.annotations {owner: ‹word›}
?- !k8s.images {app: !fmt app:‹word›}
?- !k8s.containers {workingDir: ‹text›}
?- !k8s.reject ‹ServiceAccount|ConfigMap›
?- !k8s.namespace ‹word›
- !k8s.patch
  - - kind: Deployment
      metadata:
        name: web
?        annotations: {note: ‹null|patched›}
      spec:
        paused: ‹bool›
?        replicas: ‹digit›
    - !when
      - ‹bool›
      - kind: Deployment
        spec:
          minReadySeconds: ‹digit›
          replicas: 99
          paused: null
---
apiVersion: example.com/v1
kind: Everything
metadata: {name: all}
spec:
  text: ‹text›
  script: !maps.get [!ref data.yaml, script]
  list: ‹list›
  map: ‹map›
  merged: !maps.merge
    - inner: ‹map›
    - inner: !when
        - ‹bool›
        - a: ‹word›
  json: !json.marshal [{list: ‹list›, map: ‹map›}, {indent: 2}]`},
}

// kustomizationFiles are the files of a project that is an overlay, a base and a component.
var kustomizationFiles = [][2]string{
	{"base/app.env", "level=‹word›\n?mode=‹word›"},
	{"base/account.yaml", "{apiVersion: v1, kind: ServiceAccount, metadata: {name: robot}}"},
	{"base/deployment.yaml", `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  annotations:
    note: ‹word›
spec:
  replicas: ‹digit›
  template:
    spec:
      containers:
        - name: app
          image: app:‹word›
          workingDir: /‹word›
          envFrom: [{configMapRef: {name: settings}}]
        - name: side
          image: side
?          tty: true`},
	{"base/service.yaml", `apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  externalName: ‹word›
  ports:
    - name: http
      port: 8‹digit›`},
	{"base/kustomization.yaml", `resources:
  - deployment.yaml
  - service.yaml
?  - account.yaml
configMapGenerator:
  - name: settings
    envs: [app.env]
    literals:
      - one=‹word›
?      - two=‹word›`},
	{"tuning/kustomization.yaml", `apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {kind: Deployment}
    patch: |
      - {op: add, path: /spec/minReadySeconds, value: ‹digit›}
?      - {op: remove, path: /spec/template/spec/containers/0/workingDir}`},
	{"extra.yaml", "{apiVersion: v1, kind: LimitRange, metadata: {name: extra}}"},
	{"patch.yaml", `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
?  annotations: {note: ‹null|patched›}
spec:
  paused: ‹true|false›
?  revisionHistoryLimit: ‹digit›`},
	{"kustomization.yaml", `resources:
  - base
?  - extra.yaml
?components: [tuning]
?namespace: ‹word›
commonAnnotations:
  owner: ‹word›
?  team: ‹word›
labels:
  - pairs: {tier: ‹word›}
?    includeTemplates: true
images:
  - name: ‹app|side›
    newTag: ‹word›
?    newName: mirror
?replicas: [{name: web, count: ‹digit›}]
patches:
?  - path: patch.yaml
  - target: {kind: ‹Service|ServiceAccount›}
    patch: |
      - {op: add, path: /metadata/generation, value: ‹digit›}
replacements:
  - source: {kind: Service, fieldPath: ‹spec.externalName|metadata.name›}
    targets:
      - select: {kind: Deployment}
        options: {create: true}
        fieldPaths: [spec.template.spec.‹hostname|subdomain›]`},
}

var holePattern = regexp.MustCompile(`‹[^›]*›`)

// projectLine is a line with the pattern that generates its alternatives.
type projectLine struct {
	file            string
	pattern         string
	substitutions   []string // one for each hole
	isAbsent        bool
	name            string // of a definition
	valueType       string
	definitionCount int // the number of definitions of each type that it may refer to
}

type generatedProject []projectLine

const definitionsPerType = 5

func generateProject(r *rand.Rand, files [][2]string) generatedProject {
	var p generatedProject
	for _, file := range files {
		for pattern := range strings.SplitSeq(file[1], "\n") {
			if pattern != "‹definitions›" {
				p = append(p, projectLine{
					file: file[0], pattern: pattern, definitionCount: definitionsPerType,
				}.fillHoles(r))
				continue
			}
			for index := range definitionsPerType {
				for _, valueType := range valueTypes {
					line := projectLine{
						file: file[0], name: fmt.Sprint(valueType, index), valueType: valueType, definitionCount: index,
					}
					p = append(p, line.redefine(r))
				}
			}
		}
	}
	return p
}

func chooseRandom(r *rand.Rand, choices []string) string { return choices[r.IntN(len(choices))] }

// redefine returns the definition l with a new pattern. The first definition of each type is a literal.
func (l projectLine) redefine(r *rand.Rand) projectLine {
	l.pattern = expressionPatterns[l.valueType][0]
	if l.definitionCount > 0 {
		l.pattern = chooseRandom(r, expressionPatterns[l.valueType])
	}
	return l.fillHoles(r)
}

func (l projectLine) fillHoles(r *rand.Rand) projectLine {
	l.substitutions = nil
	for _, h := range holePattern.FindAllString(l.pattern, -1) {
		l.substitutions = append(l.substitutions, l.fillHole(r, h))
	}
	l.isAbsent = strings.HasPrefix(l.pattern, "?") && r.IntN(3) == 0
	return l
}

func (l projectLine) fillHole(r *rand.Rand, h string) string {
	switch h = strings.Trim(h, "‹›"); {
	case h == "word":
		return chooseRandom(r, []string{"a", "b", "one", "three", "four", "eleven"})
	case h == "digit":
		return fmt.Sprint(1 + r.IntN(6))
	case expressionPatterns[h] == nil:
		return chooseRandom(r, strings.Split(h, "|"))
	case l.name == "":
		return fmt.Sprint("*d.", h, r.IntN(l.definitionCount))
	}
	return fmt.Sprint("*", h, r.IntN(l.definitionCount))
}

func (l projectLine) String() string {
	next := -1
	text := holePattern.ReplaceAllStringFunc(strings.TrimPrefix(l.pattern, "?"), func(string) string {
		next++
		return l.substitutions[next]
	})
	if l.name != "" {
		return l.name + ": " + text
	}
	return text
}

// chooseEdit returns the index of a line, and a different version of it.
func (p generatedProject) chooseEdit(r *rand.Rand) (int, projectLine) {
	for {
		i := r.IntN(len(p))
		l := p[i]
		switch {
		case l.isAbsent || strings.HasPrefix(l.pattern, "?") && r.IntN(2) == 0:
			l.isAbsent = !l.isAbsent
		case l.name != "" && r.IntN(4) == 0:
			l = l.redefine(r)
		case len(l.substitutions) > 0:
			at := r.IntN(len(l.substitutions))
			l.substitutions = slices.Clone(l.substitutions)
			l.substitutions[at] = l.fillHole(r, holePattern.FindAllString(l.pattern, -1)[at])
		}
		if l.isAbsent != p[i].isAbsent || l.String() != p[i].String() {
			return i, l
		}
	}
}

func (p generatedProject) withLine(i int, l projectLine) generatedProject {
	edited := slices.Clone(p)
	edited[i] = l
	return edited
}

func (p generatedProject) renderFiles() map[string]string {
	texts := map[string]string{}
	for _, l := range p {
		if !l.isAbsent {
			texts[l.file] += l.String() + "\n"
		}
	}
	return texts
}

// getPosition returns FILE:LINE for line i, or "" if it is absent.
func (p generatedProject) getPosition(i int) string {
	if p[i].isAbsent {
		return ""
	}
	number := 0
	for _, l := range p[:i+1] {
		if l.file == p[i].file && !l.isAbsent {
			number++
		}
	}
	return fmt.Sprint(p[i].file, ":", number)
}
