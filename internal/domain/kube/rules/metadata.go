package rules

import (
	"slices"
	"strings"
	"sync"

	"yisp/internal/domain/kube/manifest"
	"yisp/internal/domain/kube/schemas"
	"yisp/value"
)

// nameRulesByKind has the name rule of each built-in kind. Any other kind's name need only be a valid path segment.
var nameRulesByKind = sync.OnceValue(func() map[string]rule {
	byKind := map[string]rule{}
	name := func(kinds string, r rule) {
		for kind := range strings.FieldsSeq(kinds) {
			byKind[kind] = r
		}
	}
	name("Namespace Service StatefulSet", dnsLabel)
	// A CronJob adds 11 characters to make the name of a Job, which must fit in a label.
	name("CronJob", allOf(dnsName, maxLength(52)))
	name(`ConfigMap ControllerRevision CustomResourceDefinition DaemonSet Deployment DeviceClass Endpoints EndpointSlice
		FlowSchema HorizontalPodAutoscaler Ingress IngressClass Job Lease LimitRange MutatingAdmissionPolicy
		MutatingAdmissionPolicyBinding MutatingWebhookConfiguration NetworkPolicy Node PersistentVolume
		PersistentVolumeClaim Pod PodTemplate PriorityClass PriorityLevelConfiguration ReplicaSet ReplicationController
		ResourceClaim ResourceClaimTemplate ResourceQuota ResourceSlice RuntimeClass Secret ServiceAccount ServiceCIDR
		StorageClass ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration
		VolumeAttributesClass`, dnsName)
	return byKind
})

// metadataRules apply to the metadata of every object.
var metadataRules = sync.OnceValue(func() []rule {
	return []rule{
		labelsAndAnnotations(),
		at("finalizers[]", qualifiedName),
		at("ownerReferences", validateSingleController),
	}
})

// ValidateMetadata applies the rules for the metadata of Object.
func (validator *Validator) ValidateMetadata(kindInfo *schemas.Kind) {
	object, server := validator.Object, kindInfo.Server
	kind := object.Get("kind").Str()
	isRequest := server == schemas.Builtin && (strings.HasSuffix(kind, "Review") || kind == "Binding")
	if isRequest || server == schemas.Aggregated {
		return // Such an object may never be stored, and then needs no name.
	}
	root := validator.newRoot(object)
	metadata := root.field("metadata")
	nameRule := nameRulesByKind()[kind]
	switch {
	case server == schemas.Custom:
		nameRule = dnsName
	case nameRule == nil:
		nameRule = pathSegment
	}
	validateName(root, nameRule)
	if namespace := metadata.field("namespace"); namespace.isSet() && kindInfo.Namespaced {
		dnsLabel(namespace)
	}
	metadata.apply(metadataRules())
	if !metadata.Get("finalizers").Exists() {
		return
	}
	strictGroups := []string{"", "apps", "autoscaling", "batch", "networking.k8s.io", "rbac.authorization.k8s.io"}
	if server == schemas.Builtin && slices.Contains(strictGroups, manifest.GroupOf(object.Get("apiVersion").Str())) {
		for finalizer := range metadata.field("finalizers").forEachItem {
			validateCoreFinalizer(finalizer)
		}
	}
}

// ValidateEmbeddedMetadata applies the rules for the metadata of an object embedded in a custom resource.
func (validator *Validator) ValidateEmbeddedMetadata(metadata value.Value) {
	validator.apply(append([]rule{at("name", pathSegment)}, metadataRules()...), metadata)
}

func validateName(object node, nameRule rule) {
	metadata := object.field("metadata")
	name, prefix := metadata.field("name"), metadata.field("generateName")
	switch {
	case name.isSet():
		nameRule(name)
	case prefix.isSet():
		// The server truncates a long prefix, and appends five characters.
		generated := prefix.Str()[:min(len(prefix.Str()), maxLabelLength-5)] + "xxxxx"
		if !prefix.isEncrypted() {
			prefix.Value = value.NewString(generated).At(prefix.Origin())
			nameRule(prefix)
		}
	case object.Get("kind").Str() == "LimitRange": // The server generates a name.
	case metadata.Is(value.Maps | value.Absent):
		object.requireField(path{"metadata", "name"})
	}
}

// labelMap validates a map of labels. A template reuses one map in many fields, so a map that is identical to the last
// valid one is skipped.
func labelMap() rule {
	check := allOf(eachKey(qualifiedName), at("*", labelValue))
	return func(n node) {
		validator := n.validator
		if n.Same(validator.lastValidLabels) {
			return
		}
		before := validator.violationCount
		check(n)
		if validator.violationCount == before {
			validator.lastValidLabels = n.Value
		}
	}
}

func labelsAndAnnotations() rule {
	return allOf(at("labels", labelMap()), at("annotations", eachKey(anyCaseQualifiedName), validateAnnotationSize))
}

func validateAnnotationSize(annotations node) {
	const maxBytes = 256 << 10
	size := 0
	for _, e := range annotations.Entries() {
		size += len(e.Name()) + len(e.Value.Str())
	}
	if size > maxBytes {
		annotations.reportViolation("contains %d bytes, and at most %d are allowed", size, maxBytes)
	}
}

func validateSingleController(owners node) {
	// The server drops a duplicate owner.
	controllers := map[string]bool{}
	for owner := range owners.forEachItem {
		if owner.Get("controller").Bool() {
			controllers[owner.Get("uid").Str()] = true
		}
	}
	if len(controllers) > 1 {
		owners.reportViolation("has %d controllers, and only one is allowed", len(controllers))
	}
}

func validateCoreFinalizer(n node) {
	if !strings.Contains(n.Str(), "/") {
		n.validateFormat("a standard finalizer", "add a domain prefix, as in example.com/name", func(text string) bool {
			return text == "kubernetes" || text == "orphan" || text == "foregroundDeletion"
		})
	}
}
