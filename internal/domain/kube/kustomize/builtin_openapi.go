package kustomize

// This file contains the scopes and merge keys of Kustomize's built-in OpenAPI document, that of Kubernetes 1.21.2.

import (
	"cmp"
	"strings"
	"sync"

	"yisp/internal/domain/kube/manifest"
	"yisp/value"
)

// builtinKinds maps each storable kind of Kubernetes 1.21 to whether it is cluster-scoped.
var builtinKinds = sync.OnceValue(func() map[gvk]bool {
	const v1AndBeta = "v1 v1beta1"
	kinds := map[gvk]bool{}
	for _, row := range []struct{ group, versions, namespaced, clusterScoped string }{
		{"", "v1", "Binding ConfigMap Endpoints Event LimitRange PersistentVolumeClaim Pod PodTemplate " +
			"ReplicationController ResourceQuota Secret Service ServiceAccount",
			"ComponentStatus Namespace Node NodeProxyOptions PersistentVolume"},
		{"apps", "v1", "ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet", ""},
		{"autoscaling", "v1 v2beta1 v2beta2", "HorizontalPodAutoscaler", ""},
		{"batch", "v1", "Job", ""},
		{"batch", v1AndBeta, "CronJob", ""},
		{"extensions", "v1beta1", "Ingress", ""},
		{"policy", v1AndBeta, "PodDisruptionBudget", ""},
		{"policy", "v1beta1", "", "PodSecurityPolicy"},
		{"admissionregistration.k8s.io", v1AndBeta, "",
			"MutatingWebhookConfiguration ValidatingWebhookConfiguration"},
		{"apiextensions.k8s.io", v1AndBeta, "", "CustomResourceDefinition"},
		{"apiregistration.k8s.io", v1AndBeta, "", "APIService"},
		{"certificates.k8s.io", v1AndBeta, "", "CertificateSigningRequest"},
		{"coordination.k8s.io", v1AndBeta, "Lease", ""},
		{"discovery.k8s.io", v1AndBeta, "EndpointSlice", ""},
		{"events.k8s.io", v1AndBeta, "Event", ""},
		{"flowcontrol.apiserver.k8s.io", "v1beta1", "", "FlowSchema PriorityLevelConfiguration"},
		{"networking.k8s.io", v1AndBeta, "Ingress", "IngressClass"},
		{"networking.k8s.io", "v1", "NetworkPolicy", ""},
		{"node.k8s.io", v1AndBeta, "", "RuntimeClass"},
		{"rbac.authorization.k8s.io", v1AndBeta, "Role RoleBinding", "ClusterRole ClusterRoleBinding"},
		{"scheduling.k8s.io", v1AndBeta, "", "PriorityClass"},
		{"storage.k8s.io", v1AndBeta, "", "CSIDriver CSINode StorageClass VolumeAttachment"},
		{"storage.k8s.io", "v1beta1", "CSIStorageCapacity", ""},
	} {
		for version := range strings.FieldsSeq(row.versions) {
			for kind := range strings.FieldsSeq(row.namespaced) {
				kinds[gvk{group: row.group, version: version, kind: kind}] = false
			}
			for kind := range strings.FieldsSeq(row.clusterScoped) {
				kinds[gvk{group: row.group, version: version, kind: kind}] = true
			}
		}
	}
	return kinds
})

const (
	objectMetaDefinition = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"
	corePackage          = "io.k8s.api.core.v1."
)

// formatDefinitionName returns the name that the definition of a kind has if it is built in.
func formatDefinitionName(g gvk) string {
	group, _, _ := strings.Cut(cmp.Or(g.group, "core"), ".")
	prefix := "io.k8s.api."
	switch group {
	case "apiextensions":
		prefix = "io.k8s.apiextensions-apiserver.pkg.apis."
	case "apiregistration":
		prefix = "io.k8s.kube-aggregator.pkg.apis."
	}
	return prefix + group + "." + g.version + "." + g.kind
}

// builtinTypeFields maps a type to its fields that are or contain merging lists, apart from an object's metadata.
// A field is name[merge keys]:type, where the brackets mark a merging list and the type is that of its items.
var builtinTypeFields = sync.OnceValue(func() map[string]string {
	const containerFields = "env[name] volumeMounts[mountPath] volumeDevices[devicePath]"
	types := map[string]string{
		"ObjectMeta": "finalizers[] ownerReferences[uid]",
		"PodSpec": "containers[name]:Container initContainers[name]:Container " +
			"ephemeralContainers[name]:EphemeralContainer volumes[name]:Volume imagePullSecrets[name] " +
			"hostAliases[ip] topologySpreadConstraints[topologyKey,whenUnsatisfiable]",
		"Container":                      containerFields + " ports[containerPort,protocol]",
		"EphemeralContainer":             containerFields,
		"Volume":                         "ephemeral:EphemeralVolumeSource",
		"EphemeralVolumeSource":          "volumeClaimTemplate:PersistentVolumeClaimTemplate",
		"PersistentVolumeClaimTemplate":  "metadata:ObjectMeta",
		"PodStatus":                      "conditions[type] podIPs[ip]",
		"PodTemplate":                    "template:PodTemplateSpec",
		"PodTemplateSpec":                "metadata:ObjectMeta spec:PodSpec",
		"CronJob":                        "spec:CronJobSpec",
		"CronJobSpec":                    "jobTemplate:JobTemplateSpec",
		"JobTemplateSpec":                "metadata:ObjectMeta spec:JobSpec",
		"ServiceSpec":                    "ports[port,protocol]",
		"ServiceAccount":                 "secrets[name]",
		"NodeSpec":                       "podCIDRs[]",
		"NodeStatus":                     "conditions[type] addresses[type]",
		"CSINode":                        "spec:CSINodeSpec",
		"CSINodeSpec":                    "drivers[name]",
		"ComponentStatus":                "conditions[type]",
		"ControllerRevision":             "data",
		"Kustomization":                  "configMapGenerator[name] secretGenerator[name]",
		"MutatingWebhookConfiguration":   "webhooks[name]",
		"ValidatingWebhookConfiguration": "webhooks[name]",
	}
	const workloads = "DaemonSet Deployment Job ReplicaSet ReplicationController StatefulSet "
	const others = "APIService Namespace PersistentVolumeClaim PodDisruptionBudget"
	for kind := range strings.FieldsSeq(workloads) {
		types[kind+"Spec"] = "template:PodTemplateSpec"
	}
	for kind := range strings.FieldsSeq(workloads + others + " Node Pod Service") {
		types[kind+"Status"] = cmp.Or(types[kind+"Status"], "conditions[type]")
		types[kind] = "status:" + kind + "Status"
		if types[kind+"Spec"] != "" {
			types[kind] += " spec:" + kind + "Spec"
		}
	}
	return types
})

// builtinDefinitions maps the name of each built-in definition that contains a merging list to its OpenAPI schema.
var builtinDefinitions = sync.OnceValue(func() map[string]value.Value {
	definitions := map[string]value.Value{}
	var define func(packageName, typeName, extraFields string) string
	define = func(packageName, typeName, extraFields string) string {
		name := packageName + typeName
		switch typeName {
		case "ObjectMeta":
			name = objectMetaDefinition
		case "PodTemplateSpec":
			packageName, name = corePackage, corePackage+typeName
		case "JobSpec":
			packageName, name = "io.k8s.api.batch.v1.", "io.k8s.api.batch.v1."+typeName
		}
		if definitions[name].Exists() {
			return name
		}
		var properties []value.Entry
		for field := range strings.FieldsSeq(builtinTypeFields()[typeName] + extraFields) {
			field, fieldType, _ := strings.Cut(field, ":")
			fieldName, mergeKeys, isList := strings.Cut(strings.TrimSuffix(field, "]"), "[")
			property := value.NewMap()
			if fieldType != "" {
				property = manifest.NestUnderPath(value.NewString(definitionsPrefix+
					define(packageName, fieldType, "")), "$ref")
			}
			if isList {
				property = newMergeListSchema(property, mergeKeys)
			}
			properties = append(properties, value.Field(fieldName, property))
		}
		definitions[name] = manifest.NestUnderPath(value.NewMap(properties...), "properties")
		return name
	}
	for g := range builtinKinds() {
		define(strings.TrimSuffix(formatDefinitionName(g), g.kind), g.kind, " metadata:ObjectMeta")
	}
	define(strings.TrimSuffix(formatDefinitionName(kustomizationKind()), "Kustomization"), "Kustomization", "")
	return definitions
})

// newMergeListSchema returns the OpenAPI schema of a list that merges by mergeKeys, which are separated by commas.
func newMergeListSchema(items value.Value, mergeKeys string) value.Value {
	var keys []value.Value
	for key := range strings.FieldsFuncSeq(mergeKeys, func(r rune) bool { return r == ',' }) {
		keys = append(keys, value.NewString(key))
	}
	return value.NewMap(value.Field("items", items),
		value.Field(strategyKeyword, value.NewString("merge")),
		value.Field(mapKeysKeyword, value.NewList(keys)))
}

// kustomizationKind returns the one kind that has a schema regardless of the openapi field.
func kustomizationKind() gvk { return gvk{"kustomize.config.k8s.io", "v1beta1", "Kustomization"} }
