package rules

import (
	"net/url"
	"slices"
	"strings"

	"yisp/value"
)

// newExtensionRules returns the rules of the kinds that extend the API server.
func newExtensionRules() ruleTable {
	domain := stringFormat("a domain with a dot", "",
		func(text string) bool { return isDNSName(text) && strings.Contains(text, ".") })
	identifier := stringFormat("a DNS label that starts with a letter", "", isIdentifier)
	kind := stringFormat("a kind name", "", func(text string) bool { return isIdentifier(strings.ToLower(text)) })
	webhook := allOf(
		at("name", stringFormat("a domain with two dots", "",
			func(text string) bool { return isDNSName(text) && strings.Count(text, ".") >= 2 })),
		notBlank("failurePolicy matchPolicy reinvocationPolicy"), at("reinvocationPolicy", oneOf("Never IfNeeded")),
		at("sideEffects", oneOf("None NoneOnDryRun")), at("timeoutSeconds", between(1, 30)),
		at("admissionReviewVersions", validateReviewVersions), at("admissionReviewVersions[]", identifier),
		uniqueBy("admissionReviewVersions[]", ""), uniqueBy("matchConditions[]", "name"),
	)
	client := allOf(exactlyOne("url service"),
		at("url", stringFormat("an https URL without a query", "", isWebhookURL)),
		at("service", at("port", portNumber), at("path", stringFormat("a path of DNS names", "", isWebhookPath))))
	scope := allOf(
		required("operations apiGroups apiVersions resources"), at("operations apiGroups apiVersions",
			exclusiveItem("*")),
		at("resources", exclusiveItem("*/*")), at("scope", oneOf("Cluster Namespaced *")),
		at("apiVersions[] resources[]", stringFormat("a name", "", isNotEmpty)),
	)
	return ruleTable{
		"admissionregistration.v1.ValidatingWebhookConfiguration": {uniqueBy("webhooks[]", "name")},
		"admissionregistration.v1.MutatingWebhookConfiguration":   {uniqueBy("webhooks[]", "name")},
		"admissionregistration.v1.ValidatingWebhook":              {webhook},
		"admissionregistration.v1.MutatingWebhook":                {webhook},
		"admissionregistration.v1.WebhookClientConfig":            {client},
		"admissionregistration.v1.RuleWithOperations":             {scope},
		"admissionregistration.v1.NamedRuleWithOperations":        {scope},
		"admissionregistration.v1.ParamRef": {
			exactlyOne("name selector"), required("parameterNotFoundAction"),
		},
		"admissionregistration.v1.MatchCondition": {at("name", qualifiedName)},
		"admissionregistration.v1.ValidatingAdmissionPolicySpec": {
			uniqueBy("auditAnnotations[]", "key"), uniqueBy("matchConditions[]", "name"),
			required("matchConstraints.resourceRules"), anyOf("validations auditAnnotations"),
		},
		"admissionregistration.v1.ValidatingAdmissionPolicyBindingSpec": {
			required("policyName validationActions"), at("policyName", dnsName), uniqueBy("validationActions[]", ""),
		},
		"flowcontrol.v1.FlowSchemaSpec": {
			at("matchingPrecedence", between(0, 10000)), at("distinguisherMethod.type", oneOf("ByUser ByNamespace")),
			at("priorityLevelConfiguration.name", dnsName), at("rules[]", anyOf("resourceRules nonResourceRules")),
		},
		"flowcontrol.v1.Subject": {
			at("kind", oneOf("User Group ServiceAccount")),
			discriminatedUnion("kind", "User:user Group:group ServiceAccount:serviceAccount"),
		},
		"flowcontrol.v1.PriorityLevelConfigurationSpec": {
			at("type", oneOf("Exempt Limited")), discriminatedUnion("type", "Limited:limited"),
			at("limited", required("limitResponse"), at("limitResponse.type", oneOf("Queue Reject"))),
		},
		"apiregistration.v1.APIService": {required("spec"), nameFromSpecFields("version", "group")},
		"apiregistration.v1.APIServiceSpec": {
			at("groupPriorityMinimum", between(1, 20000)), at("versionPriority", between(1, 1000)),
			at("service", required("name namespace"), at("port", portNumber)),
		},

		"apiextensions.v1.CustomResourceDefinition": {nameFromSpecFields("names.plural", "group")},
		"apiextensions.v1.CustomResourceDefinitionSpec": {
			at("group", domain), at("scope", oneOf("Namespaced Cluster")), uniqueBy("versions[]", "name"),
			at("versions", validateStorageVersion), forbidden("preserveUnknownFields"),
		},
		"apiextensions.v1.CustomResourceDefinitionNames": {
			at("plural singular shortNames[] categories[]", identifier), at("kind listKind", kind),
		},
		"apiextensions.v1.CustomResourceDefinitionVersion": {
			at("name", identifier), required("schema.openAPIV3Schema"),
			at("schema.openAPIV3Schema", withValidationCache(structuralSchema())),
		},
		"apiextensions.v1.CustomResourceColumnDefinition": {
			at("type", oneOf("integer number string boolean date")),
			at("format", oneOf("int32 int64 float double byte date date-time password")),
			at("jsonPath", startsWith(".")),
		},
		"apiextensions.v1.CustomResourceConversion": {
			at("strategy", oneOf("None Webhook")),
			when(fieldIs("strategy", "Webhook"), required("webhook.clientConfig")),
			when(fieldIs("strategy", "None"), forbidden("webhook.clientConfig")),
			at("webhook.conversionReviewVersions", validateReviewVersions),
			uniqueBy("webhook.conversionReviewVersions[]", ""),
		},
		"apiextensions.v1.CustomResourceSubresourceScale": {
			at("specReplicasPath", startsWith(".spec.")), at("statusReplicasPath", startsWith(".status.")),
		},
		"apiextensions.v1.WebhookClientConfig": {client},
	}
}

func isIdentifier(text string) bool { return isDNSLabel(text) && !digit.contains(text[0]) }

func isWebhookURL(text string) bool {
	parsed, err := url.Parse(text)
	return err == nil && parsed.Scheme == "https" && parsed.Host != "" &&
		parsed.User == nil && parsed.RawQuery == "" && parsed.Fragment == ""
}

func isWebhookPath(text string) bool {
	parts, isAbsolute := strings.CutPrefix(text, "/")
	if parts == "" {
		return true
	}
	isInvalid := func(part string) bool { return !isDNSName(part) }
	return isAbsolute && !slices.ContainsFunc(strings.Split(strings.TrimSuffix(parts, "/"), "/"), isInvalid)
}

func validateReviewVersions(versions node) {
	isKnown := func(version value.Value) bool { return version.Str() == "v1" || version.Str() == "v1beta1" }
	if versions.Kind() == value.List && !slices.ContainsFunc(versions.Items(), isKnown) &&
		!versions.hasEncryptedItem() {
		versions.reportViolation("must include v1 or v1beta1")
	}
}

// nameFromSpecFields requires that an object's name is the spec fields first and second, joined by a dot.
func nameFromSpecFields(first, second string) rule {
	start, end := parsePath("spec."+first), parsePath("spec."+second)
	return func(n node) {
		name := n.lookup("metadata", "name")
		expected := start.resolve(n).Str() + "." + end.resolve(n).Str()
		if name.isSet() && name.Str() != expected && !start.resolve(n).isEncrypted() && !end.resolve(n).isEncrypted() {
			name.reportViolation("must be %q, derived from spec.%s and spec.%s", expected, first, second)
		}
	}
}

func validateStorageVersion(versions node) {
	stored := 0
	for _, version := range versions.Items() {
		if version.Get("storage").Bool() {
			stored++
		}
	}
	if stored != 1 {
		versions.reportViolation("must have one version with storage: true, not %d", stored)
	}
}

// structuralSchema requires a CRD's schema to be structural, chiefly that every value has a type.
func structuralSchema() rule {
	var subschema rule
	subschema = allOf(
		when(fieldIsNot("x-kubernetes-int-or-string", "true"),
			when(fieldIsNot("x-kubernetes-preserve-unknown-fields", "true"), required("type"))),
		at("type", oneOf("object array string integer number boolean")),
		when(fieldIs("type", "array"), required("items")),
		forbidden("$ref uniqueItems"),
		at("x-kubernetes-preserve-unknown-fields", noneOf("false")),
		at("x-kubernetes-list-type", oneOf("atomic set map")),
		at("x-kubernetes-map-type", oneOf("atomic granular")),
		when(hasField("x-kubernetes-list-type"), at("type", oneOf("array"))),
		when(hasField("x-kubernetes-map-type"), at("type", oneOf("object"))),
		discriminatedUnion("x-kubernetes-list-type", "map:x-kubernetes-list-map-keys"),
		uniqueBy("x-kubernetes-list-map-keys[]", ""),
		validateListMapKeys,
		at("properties.* items additionalProperties", func(n node) {
			if n.Kind() == value.Null {
				n.reportViolation("needs a type")
			}
			if n.Kind() == value.Map {
				subschema(n)
			}
		}),
	)
	return allOf(at("type", oneOf("object")), subschema)
}

// validateListMapKeys requires that each list map key is a field that every item has.
func validateListMapKeys(list node) {
	item := list.Get("items")
	for key := range list.field("x-kubernetes-list-map-keys").forEachItem {
		field := item.Get("properties").Get(key.Str())
		isKey := func(name value.Value) bool { return name.Str() == key.Str() }
		isAlwaysPresent := field.Get("default").Exists() || slices.ContainsFunc(item.Get("required").Items(), isKey)
		if !field.Exists() || !isAlwaysPresent {
			key.reportViolation("must name a field of the items that is required or has a default")
		}
	}
}

func isNotEmpty(text string) bool { return text != "" }
