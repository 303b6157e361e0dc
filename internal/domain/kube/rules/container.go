package rules

import "strings"

func newContainerRules() ruleTable {
	resource := resourceName("cpu memory ephemeral-storage")
	return ruleTable{
		"core.v1.Container": {
			when(hasField("volumeDevices"), validateDevicesNotMounted),
			uniqueBy("resources.claims[]", "name request"), at("volumeDevices[].devicePath", noParentSegment),
			required("image"),
			at("name", dnsLabel),
			uniqueBy("ports[]", "name"),
			uniqueBy("volumeMounts[]", "mountPath"),
			uniqueBy("volumeDevices[]", "name"),
			uniqueBy("volumeDevices[]", "devicePath"),
			uniqueBy("resizePolicy[]", "resourceName"),
			at("restartPolicy", oneOf("Always Never OnFailure")),
			when(hasField("restartPolicyRules"), required("restartPolicy")),
			at("livenessProbe.successThreshold startupProbe.successThreshold", between(0, 1)),
			forbidden("readinessProbe.terminationGracePeriodSeconds"),
			when(fieldIsNot("securityContext.privileged", "true"),
				at("volumeMounts[].mountPropagation", noneOf("Bidirectional"))),
		},
		"core.v1.ContainerPort": {
			at("name", portName), at("containerPort", portNumber), at("hostPort", unlessZero(portNumber)),
		},
		"core.v1.ContainerRestartRule": {
			at("action", oneOf("Restart RestartAllContainers")), required("exitCodes"),
			at("exitCodes.operator", oneOf("In NotIn")),
		},
		"core.v1.ContainerResizePolicy": {
			at("resourceName", oneOf("cpu memory")), at("restartPolicy", oneOf("NotRequired RestartContainer")),
		},
		"core.v1.EnvVar": {at("name", envVarName), atMostOne("value valueFrom")},
		"core.v1.EnvVarSource": {
			exactlyOne("fieldRef resourceFieldRef configMapKeyRef secretKeyRef fileKeyRef"),
			at("configMapKeyRef secretKeyRef", required("name"), at("name", dnsName), at("key", dataKey)),
			at("fieldRef.fieldPath", podFieldPath(`metadata.name metadata.namespace metadata.uid spec.nodeName spec.host
				spec.serviceAccountName status.hostIP status.hostIPs status.podIP status.podIPs`)),
		},
		"core.v1.EnvFromSource": {
			exactlyOne("configMapRef secretRef"), at("prefix", envVarName),
			at("configMapRef secretRef", required("name"),
				at("name", stringFormat("a DNS name", dnsNameHint, isNamePrefix))),
		},
		"core.v1.ObjectFieldSelector":   {at("apiVersion", oneOf("v1"))},
		"core.v1.ResourceFieldSelector": {at("resource", containerResourceName()), resourceDivisor()},
		"core.v1.ResourceRequirements": {
			at("limits requests", eachKey(resource), at("*", nonNegative)),
			quantitiesAtMost("requests", "limits", "limit"),
			validateNoOvercommit,
		},
		"core.v1.VolumeMount": {
			notBlank("mountPropagation recursiveReadOnly"),
			atMostOne("subPath subPathExpr"), at("subPath subPathExpr", relativePath),
			at("recursiveReadOnly", oneOf("Disabled IfPossible Enabled")),
			when(fieldIs("recursiveReadOnly", "IfPossible Enabled"), required("readOnly"),
				at("readOnly", noneOf("false"))),
		},
		"core.v1.Probe": {
			exactlyOne("exec httpGet tcpSocket grpc"),
			at("initialDelaySeconds timeoutSeconds periodSeconds successThreshold failureThreshold", atLeast(0)),
			at("terminationGracePeriodSeconds", atLeast(1)),
		},
		"core.v1.LifecycleHandler": {exactlyOne("exec httpGet tcpSocket sleep"), at("sleep.seconds", atLeast(0))},
		"core.v1.ExecAction":       {required("command")},
		"core.v1.TCPSocketAction":  {at("port", portNumberOrName)},
		"core.v1.GRPCAction":       {at("port", portNumber)},
		"core.v1.HTTPGetAction": {
			at("port", portNumberOrName),
			at("httpHeaders[].name", stringFormat("a header name", "use letters, digits and -",
				func(text string) bool { return consistsOf(text, alphanumeric, "-") })),
		},
	}
}

// isNamePrefix is isDNSName with a dash allowed at the end.
func isNamePrefix(text string) bool {
	return isDNSName(text) || strings.HasSuffix(text, "-") && isDNSName(text+"a")
}

// podFieldPath requires a path that is one of fields, or a label or an annotation of the pod.
func podFieldPath(fields string) rule {
	isField := oneOf(fields)
	return func(n node) {
		start, subscript, _ := strings.Cut(n.Str(), "['")
		key, closed := strings.CutSuffix(subscript, "']")
		isLabel := start == "metadata.labels" && isQualifiedName(key)
		isAnnotation := start == "metadata.annotations" && isQualifiedName(strings.ToLower(key))
		if !closed || !isLabel && !isAnnotation {
			isField(n)
		}
	}
}

func containerResourceName() rule {
	isStandard := oneOf(`limits.cpu limits.memory limits.ephemeral-storage
		requests.cpu requests.memory requests.ephemeral-storage`)
	return func(n node) {
		if !strings.HasPrefix(n.Str(), "limits.hugepages-") && !strings.HasPrefix(n.Str(), "requests.hugepages-") {
			isStandard(n)
		}
	}
}

// resourceDivisor requires a divisor that is a valid unit of the resource.
func resourceDivisor() rule {
	const byteUnits = "1 1k 1M 1G 1T 1P 1E 1Ki 1Mi 1Gi 1Ti 1Pi 1Ei"
	const cpu = "limits.cpu requests.cpu"
	return allOf(
		when(fieldIs("resource", cpu), at("divisor", quantityOneOf("1m 1"))),
		when(fieldIsNot("resource", cpu), at("divisor", quantityOneOf(byteUnits))),
	)
}
