package refs

import (
	"strings"
	"sync"

	"yisp/internal/fieldpath"
)

// fieldSpec declares a field that contains the name of another object.
type fieldSpec struct {
	// referrerKinds lists the kinds that have the field.
	referrerKinds string
	// path selects the name. It traverses every item of each list.
	path string
	// targetKinds lists the kinds that the name may refer to. With kindFromRef, the first is the default.
	targetKinds string
	flags       specFlags
	// kustomizeKinds lists the kinds in which Kustomize updates the field, each as [[group/]version/]Kind.
	kustomizeKinds string
}

// specFlags describe a reference and the sibling fields of its name.
type specFlags uint8

const (
	kindFromRef            specFlags = 1 << iota // sibling fields specify the target's kind, and optionally its group
	kindFromResources                            // the resources of an RBAC rule specify the kind
	hasNamespace                                 // a sibling field may specify the namespace
	optionalTarget                               // the target need not exist
	kustomizeMatchesParent                       // Kustomize's field spec selects the map, and sets its namespace too
	namespaceInName                              // the name may have the form namespace/name
)

const (
	rbacGroup      = "rbac.authorization.k8s.io"
	admissionGroup = "admissionregistration.k8s.io"
	gatewayGroup   = "gateway.networking.k8s.io"

	webhookKinds = "ValidatingWebhookConfiguration MutatingWebhookConfiguration"
	bindingKinds = "RoleBinding ClusterRoleBinding"
	routeKinds   = "HTTPRoute GRPCRoute TCPRoute TLSRoute UDPRoute"

	// Kustomize updates ConfigMap and Secret names in one set of workloads, and accounts, claims and classes in
	// another.
	configReferrers  = "v1/Pod PodTemplate Deployment ReplicaSet DaemonSet StatefulSet Job CronJob"
	accountReferrers = "Pod StatefulSet Deployment ReplicationController CronJob Job DaemonSet"
	knativeService   = " serving.knative.dev/v1/Service"
)

// defaultGroup returns the group of a kind that appears in the field specs.
func defaultGroup(kind string) string {
	switch kind {
	case "Deployment", "ReplicaSet", "StatefulSet", "DaemonSet":
		return "apps"
	case "Role", "ClusterRole", "RoleBinding", "ClusterRoleBinding":
		return rbacGroup
	case "ValidatingWebhookConfiguration", "MutatingWebhookConfiguration", "ValidatingAdmissionPolicy",
		"ValidatingAdmissionPolicyBinding", "MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding":
		return admissionGroup
	case "Gateway", "GatewayClass", "ReferenceGrant", "BackendTLSPolicy", "ListenerSet",
		"HTTPRoute", "GRPCRoute", "TCPRoute", "TLSRoute", "UDPRoute":
		return gatewayGroup
	case "Ingress", "IngressClass":
		return "networking.k8s.io"
	case "StorageClass", "VolumeAttributesClass":
		return "storage.k8s.io"
	case "ResourceClaim", "ResourceClaimTemplate":
		return "resource.k8s.io"
	case "PriorityClass":
		return "scheduling.k8s.io"
	case "RuntimeClass":
		return "node.k8s.io"
	case "HorizontalPodAutoscaler":
		return "autoscaling"
	case "APIService":
		return "apiregistration.k8s.io"
	case "CustomResourceDefinition":
		return "apiextensions.k8s.io"
	case "EndpointSlice":
		return "discovery.k8s.io"
	case "FlowSchema", "PriorityLevelConfiguration":
		return "flowcontrol.apiserver.k8s.io"
	}
	return ""
}

// podFieldSpecs returns the references in a pod spec. Their paths are relative to the pod spec.
var podFieldSpecs = sync.OnceValue(func() []fieldSpec {
	specs := []fieldSpec{
		{path: "serviceAccountName", targetKinds: "ServiceAccount", kustomizeKinds: accountReferrers},
		{path: "serviceAccount", targetKinds: "ServiceAccount"},
		{path: "priorityClassName", targetKinds: "PriorityClass", kustomizeKinds: accountReferrers},
		{path: "runtimeClassName", targetKinds: "RuntimeClass"},
		{path: "subdomain", targetKinds: "Service", flags: optionalTarget},
		{path: "imagePullSecrets/name", targetKinds: "Secret", kustomizeKinds: configReferrers},
		{path: "resourceClaims/resourceClaimName", targetKinds: "ResourceClaim"},
		{path: "resourceClaims/resourceClaimTemplateName", targetKinds: "ResourceClaimTemplate"},
		{path: "volumes/configMap/name", targetKinds: "ConfigMap", kustomizeKinds: configReferrers},
		{path: "volumes/secret/secretName", targetKinds: "Secret", kustomizeKinds: configReferrers},
		{path: "volumes/projected/sources/configMap/name", targetKinds: "ConfigMap", kustomizeKinds: configReferrers},
		{path: "volumes/projected/sources/secret/name", targetKinds: "Secret", kustomizeKinds: configReferrers},
		{
			path: "volumes/persistentVolumeClaim/claimName", targetKinds: "PersistentVolumeClaim",
			kustomizeKinds: accountReferrers,
		},
		{path: "volumes/ephemeral/volumeClaimTemplate/spec/storageClassName", targetKinds: "StorageClass"},
		{path: "volumes/csi/nodePublishSecretRef/name", targetKinds: "Secret"},
		{path: "volumes/azureFile/secretName", targetKinds: "Secret"},
	}
	for driver := range strings.FieldsSeq(driversWithSecrets) {
		specs = append(specs, fieldSpec{path: "volumes/" + driver + "/secretRef/name", targetKinds: "Secret"})
	}
	for _, list := range []struct{ name, kustomize, forSecretKeys string }{
		{"containers", configReferrers, configReferrers + knativeService},
		{"initContainers", configReferrers, configReferrers},
		{"ephemeralContainers", "", ""},
	} {
		specs = append(specs,
			fieldSpec{
				path: list.name + "/env/valueFrom/configMapKeyRef/name", targetKinds: "ConfigMap",
				kustomizeKinds: list.kustomize,
			},
			fieldSpec{
				path: list.name + "/env/valueFrom/secretKeyRef/name", targetKinds: "Secret",
				kustomizeKinds: list.forSecretKeys,
			},
			fieldSpec{
				path: list.name + "/envFrom/configMapRef/name", targetKinds: "ConfigMap",
				kustomizeKinds: list.kustomize,
			},
			fieldSpec{
				path: list.name + "/envFrom/secretRef/name", targetKinds: "Secret", kustomizeKinds: list.kustomize,
			})
	}
	return specs
})

const driversWithSecrets = "cephfs cinder flexVolume iscsi rbd scaleIO storageos"

// objectFieldSpecs returns the references outside pod specs.
var objectFieldSpecs = sync.OnceValue(func() []fieldSpec {
	const (
		nginx        = `metadata/annotations/nginx.ingress.kubernetes.io\/`
		scalable     = "Deployment ReplicationController ReplicaSet StatefulSet"
		bothBindings = rbacGroup + "//RoleBinding " + rbacGroup + "//ClusterRoleBinding"
		bothWebhooks = admissionGroup + "//ValidatingWebhookConfiguration " + admissionGroup +
			"//MutatingWebhookConfiguration"
		policies  = "ValidatingAdmissionPolicyBinding MutatingAdmissionPolicyBinding"
		claim, pv = "PersistentVolumeClaim", "PersistentVolume"
		hpa       = "HorizontalPodAutoscaler"
		typed     = kindFromRef | hasNamespace
	)
	specs := []fieldSpec{
		{hpa, "spec/scaleTargetRef/name", scalable, kindFromRef, hpa},
		{hpa, "spec/metrics/object/describedObject/name", "", kindFromRef | optionalTarget, ""},
		{"StatefulSet", "spec/serviceName", "Service", optionalTarget, "apps//StatefulSet"},
		{"StatefulSet", "spec/volumeClaimTemplates/spec/storageClassName", "StorageClass", 0, "StatefulSet"},
		{"ServiceAccount", "imagePullSecrets/name", "Secret", 0, "ServiceAccount"},
		{"ServiceAccount", "secrets/name", "Secret", hasNamespace | optionalTarget, ""},
		{"Secret", `metadata/annotations/kubernetes.io\/service-account.name`, "ServiceAccount", 0, ""},
		{"EndpointSlice", `metadata/labels/kubernetes.io\/service-name`, "Service", optionalTarget, ""},

		{"Ingress", "spec/rules/http/paths/backend/service/name", "Service", 0, "Ingress"},
		{"Ingress", "spec/defaultBackend/service/name", "Service", 0, "Ingress"},
		{"Ingress", "spec/rules/http/paths/backend/serviceName", "Service", 0, "Ingress"},
		{"Ingress", "spec/backend/serviceName", "Service", 0, "Ingress"},
		{"Ingress", "spec/rules/http/paths/backend/resource/name", "", kindFromRef, ""},
		{"Ingress", "spec/defaultBackend/resource/name", "", kindFromRef, ""},
		{"Ingress", "spec/tls/secretName", "Secret", 0, "Ingress"},
		{"Ingress", "spec/ingressClassName", "IngressClass", 0, ""},
		{"Ingress", `metadata/annotations/ingress.kubernetes.io\/auth-secret`, "Secret", namespaceInName, "Ingress"},
		{"Ingress", nginx + "auth-secret", "Secret", namespaceInName, "Ingress"},
		{"Ingress", nginx + "auth-tls-secret", "Secret", namespaceInName, "Ingress"},
		{"Ingress", nginx + "fastcgi-params-configmap", "ConfigMap", namespaceInName, "Ingress"},
		{"IngressClass", "spec/parameters/name", "", typed, ""},

		{"RoleBinding", "roleRef/name", "Role ClusterRole", kindFromRef, rbacGroup + "//RoleBinding"},
		{"ClusterRoleBinding", "roleRef/name", "ClusterRole", kindFromRef, rbacGroup + "//ClusterRoleBinding"},
		{bindingKinds, "subjects/name", "ServiceAccount", typed | kustomizeMatchesParent, bothBindings},
		{"Role", "rules/resourceNames", "ConfigMap Secret", kindFromResources | optionalTarget, "Role"},
		{
			"ClusterRole", "rules/resourceNames", "ConfigMap Secret " + pv, kindFromResources | optionalTarget,
			"ClusterRole",
		},

		{
			webhookKinds, "webhooks/clientConfig/service/name", "Service", hasNamespace | kustomizeMatchesParent,
			bothWebhooks,
		},
		{"APIService", "spec/service/name", "Service", hasNamespace, "apiregistration.k8s.io//APIService"},
		{"CustomResourceDefinition", "spec/conversion/webhook/clientConfig/service/name", "Service", hasNamespace, ""},
		{"ValidatingAdmissionPolicyBinding", "spec/policyName", "ValidatingAdmissionPolicy", 0,
			admissionGroup + "//ValidatingAdmissionPolicyBinding"},
		{"MutatingAdmissionPolicyBinding", "spec/policyName", "MutatingAdmissionPolicy", 0, ""},
		{policies, "spec/paramRef/name", "ConfigMap", hasNamespace | optionalTarget, ""},
		{"FlowSchema", "spec/priorityLevelConfiguration/name", "PriorityLevelConfiguration", 0, ""},
		{"FlowSchema", "spec/rules/subjects/serviceAccount/name", "ServiceAccount", hasNamespace | optionalTarget, ""},

		{claim, "spec/volumeName", pv, 0, claim},
		{claim + " " + pv, "spec/storageClassName", "StorageClass", 0, claim + " " + pv},
		{claim + " " + pv, "spec/volumeAttributesClassName", "VolumeAttributesClass", 0, ""},
		{claim, "spec/dataSource/name", "", kindFromRef, ""},
		{claim, "spec/dataSourceRef/name", "", typed, ""},
		{pv, "spec/claimRef/name", claim, hasNamespace | optionalTarget, ""},
		{pv, "spec/azureFile/secretName", "Secret", optionalTarget, pv},
		{"", "spec/configSource/configMap", "ConfigMap", 0, "Node"},

		{"Gateway", "spec/gatewayClassName", "GatewayClass", 0, ""},
		{"Gateway ListenerSet", "spec/listeners/tls/certificateRefs/name", "Secret", typed, ""},
		{"Gateway", "spec/tls/backend/clientCertificateRef/name", "Secret", typed, ""},
		{"Gateway", "spec/tls/frontend/default/validation/caCertificateRefs/name", "", typed, ""},
		{"Gateway", "spec/infrastructure/parametersRef/name", "", kindFromRef, ""},
		{"GatewayClass", "spec/parametersRef/name", "", typed, ""},
		{"ListenerSet", "spec/parentRef/name", "Gateway", typed, ""},
		{routeKinds, "spec/parentRefs/name", "Gateway", typed, ""},
		{routeKinds, "spec/rules/backendRefs/name", "Service", typed, ""},
		{routeKinds, "spec/rules/filters/requestMirror/backendRef/name", "Service", typed, ""},
		{routeKinds, "spec/rules/backendRefs/filters/requestMirror/backendRef/name", "Service", typed, ""},
		{routeKinds, "spec/rules/filters/extensionRef/name", "", kindFromRef, ""},
		{routeKinds, "spec/rules/backendRefs/filters/extensionRef/name", "", kindFromRef, ""},
		{"ReferenceGrant", "spec/to/name", "", kindFromRef | optionalTarget, ""},
		{"BackendTLSPolicy", "spec/targetRefs/name", "", kindFromRef, ""},
		{"BackendTLSPolicy", "spec/validation/caCertificateRefs/name", "", kindFromRef, ""},
	}
	for field := range strings.FieldsSeq("secretName adminSecretName userSecretName secretRef") {
		specs = append(specs, fieldSpec{
			"StorageClass", "parameters/" + field, "Secret", optionalTarget, "StorageClass",
		})
	}
	for use := range strings.FieldsSeq("controllerExpand controllerPublish nodeExpand nodePublish nodeStage") {
		specs = append(specs, fieldSpec{pv, "spec/csi/" + use + "SecretRef/name", "Secret", hasNamespace, ""})
	}
	for driver := range strings.FieldsSeq(driversWithSecrets) {
		specs = append(specs, fieldSpec{pv, "spec/" + driver + "/secretRef/name", "Secret", hasNamespace, ""})
	}
	return specs
})

// SplitPath splits path at each slash that no backslash escapes.
func SplitPath(path string) []string { return fieldpath.Split(strings.TrimPrefix(path, "/"), "/") }
