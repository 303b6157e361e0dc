package rules

import (
	"strings"

	"yisp/value"
)

const sourceRangesAnnotation = "service.beta.kubernetes.io/load-balancer-source-ranges"

func newServiceRules() ruleTable {
	const serviceType = "type=ClusterIP"
	headless := fieldIs("clusterIP", "None")
	return ruleTable{
		"core.v1.Service": {
			required("spec"),
			when(fieldIsNot("spec.type", "LoadBalancer"), func(n node) {
				if ranges := n.lookup("metadata", "annotations", sourceRangesAnnotation); ranges.isSet() {
					reportForbidden(ranges)
				}
			}),
		},
		"core.v1.ServiceSpec": {
			notBlank("ipFamilyPolicy loadBalancerClass trafficDistribution"),
			at("clusterIPs", maxLength(2), exclusiveItem("None")), uniqueBy("clusterIPs[]", ""),
			at("selector", labelMap()),
			uniqueBy("ports[]", "name"),
			uniqueBy("ports[]", "port protocol=TCP"),
			uniqueBy("ports[]", "nodePort protocol=TCP"),
			uniqueBy("ipFamilies[]", ""),
			at("ports", validatePortNames),
			when(fieldIsNot(serviceType, "ExternalName"),
				when(fieldIsNot("clusterIP", "None"), required("ports")),
				at("clusterIP clusterIPs[]", stringFormat("an IP address or None", "", isClusterIP))),
			when(fieldIs(serviceType, "ExternalName"), required("externalName"),
				forbidden("clusterIP clusterIPs ipFamilies ipFamilyPolicy"),
				at("externalName", stringFormat("a DNS name", dnsNameHint,
					func(text string) bool { return isDNSName(strings.TrimSuffix(text, ".")) }))),
			when(headless, at("type", noneOf("NodePort LoadBalancer"))),
			when(hasField("clusterIPs"), required("clusterIP")),
			when(fieldIs("ipFamilyPolicy", "SingleStack"), at("ipFamilies clusterIPs", maxLength(1))),
			when(fieldIs(serviceType, "ClusterIP"), forbidden("ports[].nodePort"),
				when(lacksField("externalIPs"), forbidden("externalTrafficPolicy"))),
			when(fieldIsNot(serviceType, "LoadBalancer"),
				forbidden("loadBalancerSourceRanges loadBalancerClass healthCheckNodePort"),
				at("allocateLoadBalancerNodePorts", reportForbidden)),
			when(fieldIsNot("externalTrafficPolicy", "Local"), forbidden("healthCheckNodePort")),
			at("healthCheckNodePort", unlessZero(portNumber)),
			at("externalIPs[]", ipAddress, routableIP),
			at("loadBalancerSourceRanges[]", stringFormat("a CIDR block such as 10.0.0.0/8", "",
				func(text string) bool { return isCIDR(strings.TrimSpace(text)) })),
			at("loadBalancerClass", qualifiedName),
			at("trafficDistribution", oneOf("PreferClose PreferSameZone PreferSameNode")),
			when(fieldIs("sessionAffinity", "ClientIP"),
				at("sessionAffinityConfig.clientIP.timeoutSeconds", between(1, 86400))),
		},
		"core.v1.ServicePort": {
			at("name", dnsLabel), at("port", portNumber), at("targetPort", unlessZero(portNumberOrName)),
			at("nodePort", validateNodePort), at("appProtocol", qualifiedName), notBlank("appProtocol"),
		},
		"core.v1.EndpointSubset":  {anyOf("addresses notReadyAddresses"), at("ports", validatePortNames)},
		"core.v1.EndpointAddress": {at("ip", ipAddress, routableIP), at("hostname", dnsLabel), at("nodeName", dnsName)},
		"core.v1.EndpointPort":    {at("name", dnsLabel), at("port", portNumber), at("appProtocol", qualifiedName)},
		"discovery.v1.EndpointSlice": {
			uniqueBy("ports[]", "name"), at("ports[]", at("name", dnsLabel), at("appProtocol", qualifiedName)),
			at("endpoints[]", at("hostname", dnsLabel), at("nodeName", dnsName)),
			when(fieldIs("addressType", "IPv4 IPv6"), at("endpoints[].addresses[]", ipAddress, routableIP)),
		},
	}
}

func newNetworkRules() ruleTable {
	return ruleTable{
		"networking.v1.Ingress": {required("spec"), validateIngressClass},
		"networking.v1.IngressSpec": {
			notBlank("ingressClassName"),
			anyOf("rules defaultBackend"), at("ingressClassName tls[].secretName", dnsName),
			at("tls[].hosts[]", wildcardHostname),
		},
		"networking.v1.IngressRule": {
			at("host", wildcardHostname, stringFormat("a hostname", "", func(text string) bool { return !isIP(text) })),
		},
		"networking.v1.HTTPIngressPath": {
			at("path", startsWith("/")),
			when(fieldIs("pathType", "Exact Prefix"), required("path"),
				at("path", stringFormat("a plain path", "it cannot contain //, %2f, or . or .. as a segment",
					isNormalizedURLPath))),
		},
		"networking.v1.IngressBackend": {
			exactlyOne("service resource"), at("resource", at("apiGroup", dnsName), at("kind name", pathSegment)),
		},
		"networking.v1.IngressServiceBackend": {required("port"), at("name", dnsLabel)},
		"networking.v1.ServiceBackendPort": {
			at("name", portName), when(hasField("name"), forbidden("number")),
			when(lacksField("name"), required("number"), at("number", portNumber)),
		},
		"networking.v1.IngressClass": {required("spec")},
		"networking.v1.IngressClassSpec": {
			required("controller"), at("controller",
				stringFormat("a path that starts with a domain", "", isDomainPrefixedPath)),
		},
		"networking.v1.IngressClassParametersReference": {
			at("scope", oneOf("Cluster Namespace")), discriminatedUnion("scope=Cluster", "Namespace:namespace"),
			at("apiGroup", dnsName), at("namespace", dnsLabel), at("kind name", pathSegment),
		},
		"networking.v1.NetworkPolicySpec": {at("policyTypes", maxLength(2))},
		"networking.v1.NetworkPolicyPeer": {
			anyOf("podSelector namespaceSelector ipBlock"),
			when(hasField("ipBlock"), forbidden("podSelector namespaceSelector")),
		},
		"networking.v1.NetworkPolicyPort": {
			notBlank("port protocol"),
			at("port", portNumberOrName), at("endPort", portNumber), fieldAtMost("port", "endPort"),
			when(hasField("endPort"), required("port"), at("port", stringFormat("a number", "", func(string) bool {
				return false
			}))),
		},
		"networking.v1.IPBlock": {at("cidr except[]", cidr), validateIPBlockExceptions},
	}
}

func isClusterIP(text string) bool { return text == "None" || isIP(text) }

func isNormalizedURLPath(text string) bool {
	closed := text + "/"
	hasDots := strings.Contains(closed, "/./") || strings.Contains(closed, "/../")
	return !hasDots && !strings.Contains(text, "//") && !strings.Contains(strings.ToLower(text), "%2f")
}

func isDomainPrefixedPath(text string) bool {
	domain, rest, _ := strings.Cut(text, "/")
	return isDNSName(domain) && consistsOf(rest, alphanumeric, "/-._~%!$&'()*+,;=:")
}

// routableIP rejects an unspecified, loopback or link-local address.
func routableIP(n node) {
	address, ok := parseIP(n.Str())
	isLocal := address.IsLoopback() || address.IsLinkLocalUnicast() || address.IsLinkLocalMulticast()
	if ok && (isLocal || address.IsUnspecified()) {
		n.reportViolation("cannot be an unspecified, loopback or link-local address")
	}
}

func validatePortNames(ports node) {
	if ports.Len() < 2 {
		return
	}
	for item := range ports.forEachItem {
		if item.Kind() == value.Map && !item.field("name").isSet() {
			item.reportViolation("needs a name, since there are several ports")
		}
	}
}

func validateIPBlockExceptions(block node) {
	network, isBlock := parseCIDR(block.Get("cidr").Str())
	for exception := range block.field("except").forEachItem {
		subnet, isPart := parseCIDR(exception.Str())
		if isBlock && isPart && (subnet.Bits() <= network.Bits() || !network.Contains(subnet.Addr())) {
			exception.reportViolation("must be a subnet of %s, and %s is not", network, subnet)
		}
	}
}

// validateNodePort only warns, because the server accepts any number in a dry run, and fails only when it allocates the
// port.
func validateNodePort(n node) {
	if n.Float() < 0 || n.Float() > 65535 {
		n.reportViolation("is %s, which no cluster can reserve", n.Text()).Warning = true
	}
}

// validateIngressClass rejects an Ingress whose annotation and field name different classes.
func validateIngressClass(ingress node) {
	field := ingress.lookup("spec", "ingressClassName")
	annotation := ingress.lookup("metadata", "annotations", "kubernetes.io/ingress.class")
	if field.isSet() && annotation.Exists() && field.Str() != annotation.Str() && !annotation.isEncrypted() {
		field.reportViolation("differs from the annotation kubernetes.io/ingress.class").
			AddRelated(annotation.pos(), "the annotation")
	}
}
