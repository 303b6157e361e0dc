package rules

import (
	"encoding/base64"
	"encoding/json"
	"strings"

	"yisp/value"
)

func newConfigAndQuotaRules() ruleTable {
	const counts = `pods services replicationcontrollers resourcequotas secrets configmaps persistentvolumeclaims
		services.nodeports services.loadbalancers`
	const computeResources = `cpu memory ephemeral-storage requests.cpu requests.memory requests.storage
		requests.ephemeral-storage limits.cpu limits.memory limits.ephemeral-storage`
	return ruleTable{
		"core.v1.ConfigMap": {
			at("data binaryData", eachKey(dataKey)), validateDisjointKeys, maxDataSize("binaryData", "data"),
		},
		"core.v1.Secret": {
			at("data stringData", eachKey(dataKey)),
			maxDataSize("data", "stringData"),
			when(fieldIs("type", "kubernetes.io/tls"), requiredSecretKey("tls.crt"), requiredSecretKey("tls.key")),
			when(fieldIs("type", "kubernetes.io/basic-auth"), requiredSecretKey("username password")),
			when(fieldIs("type", "kubernetes.io/ssh-auth"), requiredSecretKey("ssh-privatekey")),
			when(fieldIs("type", "kubernetes.io/dockercfg"), requiredSecretKey(".dockercfg"),
				jsonSecretKey(".dockercfg")),
			when(fieldIs("type", "kubernetes.io/dockerconfigjson"), requiredSecretKey(".dockerconfigjson"),
				jsonSecretKey(".dockerconfigjson")),
			when(fieldIs("type", "kubernetes.io/service-account-token"),
				func(n node) { n.requireField(path{"metadata", "annotations", "kubernetes.io/service-account.name"}) }),
		},
		"core.v1.Namespace":     {at("metadata.labels", validatePodSecurityLabels)},
		"core.v1.NamespaceSpec": {at("finalizers[]", qualifiedName, validateCoreFinalizer)},
		"core.v1.ResourceQuotaSpec": {
			at("hard", eachKey(resourceName(computeResources+" storage "+counts)), at("*", nonNegative)),
		},
		"core.v1.ScopedResourceSelectorRequirement": {valuesMatchOperator()},
		"core.v1.LimitRangeSpec":                    {uniqueBy("limits[]", "type")},
		"core.v1.LimitRangeItem": {
			at("type", resourceName("Pod Container PersistentVolumeClaim")),
			when(fieldIs("type", "Pod Container"), at("min max default defaultRequest maxLimitRequestRatio",
				eachKey(resourceName("cpu memory ephemeral-storage")))),
			when(fieldIs("type", "Pod"), forbidden("default.* defaultRequest.*")),
			when(fieldIs("type", "PersistentVolumeClaim"), when(lacksField("min.storage"), required("max.storage"))),
			quantitiesAtMost("min", "max", "max"), quantitiesAtMost("min", "default", "default"),
			quantitiesAtMost("default", "max", "max"),
			quantitiesAtMost("min", "defaultRequest", "default request"),
			quantitiesAtMost("defaultRequest", "max", "max"),
			quantitiesAtMost("defaultRequest", "default", "default"),
		},
	}
}

func newRBACRules() ruleTable {
	const group = "rbac.authorization.k8s.io"
	return ruleTable{
		"rbac.v1.Role":            {forbidden("rules[].nonResourceURLs")},
		"rbac.v1.AggregationRule": {required("clusterRoleSelectors")},
		"rbac.v1.PolicyRule": {
			when(hasField("nonResourceURLs"), forbidden("apiGroups resources resourceNames")),
			when(lacksField("nonResourceURLs"), required("apiGroups resources")),
		},
		"rbac.v1.RoleBinding": {at("roleRef.kind", oneOf("Role ClusterRole"))},
		"rbac.v1.ClusterRoleBinding": {
			at("roleRef.kind", oneOf("ClusterRole")),
			at("subjects[]", when(fieldIs("kind", "ServiceAccount"), required("namespace"))),
		},
		"rbac.v1.RoleRef": {at("apiGroup", oneOf(group)), at("name", pathSegment)},
		"rbac.v1.Subject": {
			at("kind", oneOf("ServiceAccount User Group")),
			when(fieldIs("kind", "ServiceAccount"), at("name", dnsName), forbidden("apiGroup")),
			when(fieldIs("kind", "User Group"), at("apiGroup", oneOf(group))),
		},
	}
}

// validateDisjointKeys rejects a key that is in both data and binaryData.
func validateDisjointKeys(configMap node) {
	binary := configMap.field("binaryData")
	for _, e := range binary.Entries() {
		if configMap.Get("data").Get(e.Name()).Exists() {
			binary.key(e).reportViolation("has the key %q, which is in data too", e.Name())
		}
	}
}

// maxDataSize limits the total bytes in the base64 map encoded and the string map plain, which takes precedence for a
// key in both.
func maxDataSize(encoded, plain string) rule {
	const maxBytes = 1 << 20
	return func(n node) {
		size := 0
		for _, e := range n.Get(plain).Entries() {
			size += len(e.Value.Str())
		}
		for _, e := range n.Get(encoded).Entries() {
			if !n.Get(plain).Get(e.Name()).Exists() {
				text := e.Value.Str()
				padding := strings.Count(text, "=") + strings.Count(text, "\n") + strings.Count(text, "\r")
				size += base64.RawStdEncoding.DecodedLen(len(text) - padding)
			}
		}
		// Encryption makes a value longer.
		if size > maxBytes && n.validator.Checker.IsPlaceholder == nil {
			n.reportViolation("contains %d bytes, and at most %d are allowed", size, maxBytes)
		}
	}
}

// requiredSecretKey requires one of the keys in names in a Secret.
func requiredSecretKey(names string) rule {
	keyNames := strings.Fields(names)
	return func(secret node) {
		for _, key := range keyNames {
			if secret.Get("data").Get(key).Exists() || secret.Get("stringData").Get(key).Exists() {
				return
			}
		}
		secret.reportViolation("needs the key %s in data or stringData", joinWords(keyNames, "or"))
	}
}

// jsonSecretKey requires that key, if a Secret has it, contains a JSON object.
func jsonSecretKey(key string) rule {
	return func(secret node) {
		field := secret.lookup("stringData", key)
		content := []byte(field.Str())
		if !field.Exists() {
			field = secret.lookup("data", key)
			decoded, err := base64.StdEncoding.DecodeString(field.Str())
			if err != nil {
				return
			}
			content = decoded
		}
		if field.Kind() == value.String && json.Unmarshal(content, new(struct{})) != nil {
			field.reportViolation("must contain a JSON object")
		}
	}
}

// validatePodSecurityLabels validates the labels of Pod Security admission, which is enabled by default.
func validatePodSecurityLabels(labels node) {
	for _, e := range labels.Entries() {
		setting, isPodSecurity := strings.CutPrefix(e.Name(), "pod-security.kubernetes.io/")
		mode, isVersion := strings.CutSuffix(setting, "-version")
		switch {
		case !isPodSecurity:
		case mode != "enforce" && mode != "audit" && mode != "warn":
			// The server accepts the label, and enforces nothing.
			unknown := labels.key(e).reportViolation("has the unknown label %q", e.Name())
			unknown.Hint("the modes are enforce, audit and warn").Warning = true
		case isVersion:
			labels.field(e.Name()).validateFormat("latest or a version such as v1.34", "", func(text string) bool {
				minor, found := strings.CutPrefix(text, "v1.")
				return text == "latest" || found && consistsOf(minor, digit, "")
			})
		default:
			oneOf("privileged baseline restricted")(labels.field(e.Name()))
		}
	}
}
