package main

import (
	"fmt"
	"strings"
)

// pickRoundRobin returns the choice for the i-th item.
func pickRoundRobin(i int, choices ...string) string { return choices[i%len(choices)] }

// fleetApp is the input for one app. Its variables are sorted, because Jsonnet and Helm visit keys in that order.
const fleetApp = `    {
      "name": "service-%04[1]d",
      "team": %[2]q,
      "version": "1.%[3]d.%[4]d",
      "replicas": %[5]d,
      "port": %[6]d,
      "public": %[7]t,
      "logLevel": %[8]q,
      "env": {"REGION": %[9]q, "WORKERS": "%[5]d"}
    }`

func generateFleetInputs(apps int) fileContents {
	items := make([]string, apps)
	for i := range items {
		team := pickRoundRobin(i, "payments", "search", "identity", "catalogue", "shipping")
		minor, patch := i%30, i%7
		replicas := 1 + i%4
		port := 8000 + i%1000
		public := i%10 == 0
		logLevel := pickRoundRobin(i, "info", "warn", "debug")
		region := pickRoundRobin(i, "eu-west-1", "us-east-2")
		items[i] = fmt.Sprintf(fleetApp, i, team, minor, patch, replicas, port, public, logLevel, region)
	}
	return fileContents{"apps.json": "{\n  \"apps\": [\n" + strings.Join(items, ",\n") + "\n  ]\n}\n"}
}

func generateTerraformInputs(servers int) fileContents {
	var yisp, jsonnet strings.Builder
	yisp.WriteString("!import {base: server.yisp}\n")
	jsonnet.WriteString("local base = import 'server.libsonnet';\n[\n")
	for i := range servers {
		name := fmt.Sprintf("node-%05d", i)
		size := pickRoundRobin(i, "t3.small", "t3.large", "m5.xlarge")
		disk := 20 + i%8*10
		fmt.Fprintf(&yisp, "---\n!base.server\nname: %s\nsize: %s\ndisk: %d\n", name, size, disk)
		fmt.Fprintf(&jsonnet, "  base.server(name='%s', size='%s', disk=%d),\n", name, size, disk)
	}
	return fileContents{"servers.yisp": yisp.String(), "servers.libsonnet": jsonnet.String() + "]\n"}
}

// overlayManifests are the files of one app, by kind. NAME expands to its name.
var overlayManifests = []struct{ kind, text string }{
	{"configmap", `apiVersion: v1
kind: ConfigMap
metadata:
  name: NAME
data:
  LOG_LEVEL: info
  DATABASE_HOST: NAME-db
`},
	{"deployment", `apiVersion: apps/v1
kind: Deployment
metadata:
  name: NAME
  labels:
    app: NAME
spec:
  replicas: 1
  selector:
    matchLabels:
      app: NAME
  template:
    metadata:
      labels:
        app: NAME
    spec:
      containers:
        - name: app
          image: shop/NAME:1.4.2
          ports:
            - containerPort: 8080
          envFrom:
            - configMapRef:
                name: NAME
`},
	{"service", `apiVersion: v1
kind: Service
metadata:
  name: NAME
spec:
  selector:
    app: NAME
  ports:
    - port: 80
      targetPort: 8080
`},
}

const overlayPatch = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: %s
spec:
  replicas: %d
  template:
    spec:
      containers:
        - name: app
          resources:
            limits:
              memory: 512Mi
`

// generateOverlayInputs returns three manifests for each app, and a patch for every second one.
func generateOverlayInputs(apps int) fileContents {
	all := fileContents{}
	var resources, patches strings.Builder
	for i := range apps {
		name := fmt.Sprintf("service-%04d", i)
		for _, manifest := range overlayManifests {
			path := "base/" + name + "-" + manifest.kind + ".yaml"
			all[path] = strings.ReplaceAll(manifest.text, "NAME", name)
			fmt.Fprintf(&resources, "  - %s\n", path)
		}
		if i%2 == 0 {
			path := "patches/" + name + ".yaml"
			all[path] = fmt.Sprintf(overlayPatch, name, 2+i%5)
			fmt.Fprintf(&patches, "  - path: %s\n", path)
		}
	}
	all["kustomization.yaml"] = "resources:\n" + resources.String() + "patches:\n" + patches.String()
	return all
}

// generateComputeInputs requests two Fibonacci numbers. The 27th and the 22nd take 692,934 calls.
func generateComputeInputs(n int) fileContents {
	return fileContents{"inputs.json": fmt.Sprintf("[%d, %d]\n", n, n-5)}
}
