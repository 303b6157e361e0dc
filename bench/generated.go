package main

import (
	"fmt"
	"strings"
)

// The generated repository has the shape of real ones: most kustomizations are small, and the slow ones contain
// megabytes of CRDs that many overlays share.
const (
	generatedApps  = 30 // each has a base and two overlays
	appsPerCluster = 5
	// A CRD's schema has this many sections, and each section this many fields.
	generatedSections, fieldsPerSection = 40, 12
	generatedCRDs                       = 12
)

const crdHeader = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widget%[1]ds.example.com
spec:
  group: example.com
  scope: Namespaced
  names:
    kind: Widget%[1]d
    plural: widget%[1]ds
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
`

const crdSection = `              section%d:
                type: object
                properties:
`

const crdField = `                  field%[1]d:
                    description: |-
                      Field %[1]d says how section %[2]d of widget %[3]d behaves while it starts.
                      If it is left out, the controller takes the value from the cluster's defaults.
                    type: %[4]s
`

const appOverlay = `resources: [../base]
namespace: %[1]s-%[2]s
namePrefix: %[2]s-
labels:
  - pairs: {environment: %[2]s}
images:
  - {name: shop/%[1]s, newTag: 1.5.0}
configMapGenerator:
  - {name: settings, literals: [ENVIRONMENT=%[2]s]}
patches:
  - path: patch.yaml
`

func generateCRD(widget int) string {
	var b strings.Builder
	fmt.Fprintf(&b, crdHeader, widget)
	for section := range generatedSections {
		fmt.Fprintf(&b, crdSection, section)
		for field := range fieldsPerSection {
			fmt.Fprintf(&b, crdField, field, section, widget, pickRoundRobin(field, "string", "integer", "boolean"))
		}
	}
	return b.String()
}

func formatResourceList(paths []string) string {
	return "resources: [" + strings.Join(paths, ", ") + "]\n"
}

// generateRepository returns CRDs, apps with two overlays each, and clusters that include the CRDs and some apps.
func generateRepository(apps, crds int) fileContents {
	all := fileContents{}
	var crdFiles []string
	for i := range crds {
		name := fmt.Sprintf("widget%d.yaml", i)
		all["crds/"+name] = generateCRD(i)
		crdFiles = append(crdFiles, name)
	}
	all["crds/kustomization.yaml"] = formatResourceList(crdFiles)

	clusters := map[string][]string{}
	for i := range apps {
		name := fmt.Sprintf("service-%04d", i)
		var manifests []string
		for _, manifest := range overlayManifests {
			file := manifest.kind + ".yaml"
			all["apps/"+name+"/base/"+file] = strings.ReplaceAll(manifest.text, "NAME", name)
			manifests = append(manifests, file)
		}
		all["apps/"+name+"/base/kustomization.yaml"] = formatResourceList(manifests)
		for _, environment := range []string{"staging", "production"} {
			overlay := "apps/" + name + "/" + environment
			all[overlay+"/kustomization.yaml"] = fmt.Sprintf(appOverlay, name, environment)
			all[overlay+"/patch.yaml"] = fmt.Sprintf(overlayPatch, name, 2+i%5)
			cluster := fmt.Sprintf("%s-%d", environment, i/appsPerCluster)
			clusters[cluster] = append(clusters[cluster], "../../"+overlay)
		}
	}
	for name, overlays := range clusters {
		labels := fmt.Sprintf("labels:\n  - pairs: {cluster: %s}\n", name)
		all["clusters/"+name+"/kustomization.yaml"] = formatResourceList(append(overlays, "../../crds")) + labels
	}
	return all
}
