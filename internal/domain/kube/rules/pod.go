package rules

import (
	"math"
	"strings"

	"yisp/value"
)

func newPodRules() ruleTable {
	id := between(0, math.MaxInt32)
	const hostPorts = "hostPort protocol=TCP hostIP"
	return ruleTable{
		"core.v1.Pod": {
			required("spec"),
			at("metadata.annotations", validatePodAnnotations), validateAppArmorContainers,
			when(hasField("spec.schedulingGates"), forbidden("spec.nodeName")),
			when(fieldIs("spec.hostNetwork", "true"),
				uniqueBy("spec.containers[].ports[]", "containerPort protocol=TCP hostIP")),
			at("spec.containers[].image spec.initContainers[].image",
				stringFormat("an image", "remove the spaces around it",
					func(text string) bool { return text == strings.TrimSpace(text) })),
		},
		"core.v1.PodTemplate": {required("template")},
		"core.v1.PodTemplateSpec": {
			required("spec"), at("metadata", labelsAndAnnotations(), at("annotations", validatePodAnnotations)),
			validateAppArmorContainers,
		},
		"core.v1.PodSpec": {
			uniqueBy("containers[] initContainers[]", "name"),
			uniqueBy("volumes[]", "name"),
			uniqueBy("resourceClaims[]", "name"),
			uniqueBy("schedulingGates[]", "name"),
			uniqueBy("topologySpreadConstraints[]", "topologyKey whenUnsatisfiable"),
			uniqueBy("containers[].ports[]", hostPorts),
			at("initContainers[]", uniqueBy("ports[]", hostPorts),
				when(fieldIsNot("restartPolicy", "Always"),
					forbidden("lifecycle livenessProbe readinessProbe startupProbe"))),
			validatePodReferences,
			validateDeviceVolumes,
			forbidden("ephemeralContainers"),
			at("serviceAccountName nodeName priorityClassName runtimeClassName hostnameOverride", dnsName),
			when(lacksField("serviceAccountName"), at("serviceAccount", dnsName)),
			unlessKind("StatefulSet", at("hostname subdomain", dnsLabel)), // A StatefulSet sets both itself.
			notBlank("runtimeClassName preemptionPolicy"),
			validateSleepDuration,

			at("nodeSelector", labelMap()),
			at("activeDeadlineSeconds", between(1, math.MaxInt32)),
			at("readinessGates[].conditionType schedulingGates[].name", qualifiedName),
			at("os.name", oneOf("linux windows")),
			when(fieldIs("dnsPolicy", "None"), required("dnsConfig.nameservers")),
			when(fieldIs("hostNetwork", "true"), at("containers[].ports[]", validateHostNetworkPort),
				forbidden("hostnameOverride")),
			when(fieldIs("shareProcessNamespace", "true"), forbidden("hostPID")),
			when(fieldIs("hostUsers", "false"), forbidden("hostPID hostIPC")),
			when(fieldIsNot("hostUsers", "false"), at("containers[].securityContext.procMount", noneOf("Unmasked"))),
			when(fieldIs("os.name", "linux"), forbidden(`securityContext.windowsOptions
				containers[].securityContext.windowsOptions initContainers[].securityContext.windowsOptions`)),
			when(fieldIs("os.name", "windows"), forbidden("hostPID hostIPC shareProcessNamespace"),
				at("securityContext containers[].securityContext initContainers[].securityContext",
					at(`appArmorProfile seLinuxOptions seccompProfile fsGroup fsGroupChangePolicy sysctls runAsUser
					runAsGroup supplementalGroups capabilities readOnlyRootFilesystem privileged procMount
					allowPrivilegeEscalation`, reportForbidden))),
			when(fieldIs("securityContext.windowsOptions.hostProcess", "true"),
				required("hostNetwork"), at("hostNetwork", noneOf("false"))),
			when(hasField("resources.limits"), validateContainerLimits),
		},
		"core.v1.PodDNSConfig": {
			at("nameservers", maxLength(3)), at("nameservers[]", ipAddress), at("options[]", required("name")),
			at("searches", maxLength(32)),
			at("searches[]", stringFormat("a DNS name", "", func(text string) bool {
				return text == "." || isDNSName(strings.ReplaceAll(strings.TrimSuffix(text, "."), "_", "x"))
			})),
		},
		"core.v1.HostAlias": {at("ip", ipAddress), at("hostnames[]", dnsName)},
		"core.v1.PodResourceClaim": {
			at("name", dnsLabel), exactlyOne("resourceClaimName resourceClaimTemplateName"),
			at("resourceClaimName resourceClaimTemplateName", dnsName),
		},
		"core.v1.PodSecurityContext": {
			notBlank("fsGroupChangePolicy supplementalGroupsPolicy"),
			at("runAsUser runAsGroup fsGroup supplementalGroups[]", id), uniqueBy("sysctls[]", "name"),
			at("seLinuxChangePolicy", oneOf("MountOption Recursive")),
			at("sysctls[].name", stringFormat("a kernel parameter", "", isSysctl)),
		},
		"core.v1.SecurityContext": {
			notBlank("procMount"),
			at("runAsUser runAsGroup", id),
			when(fieldIs("allowPrivilegeEscalation", "false"),
				forbidden("privileged"), at("capabilities.add[]", noneOf("CAP_SYS_ADMIN"))),
		},
		"core.v1.SeccompProfile": {
			when(fieldIsNot("type", "Localhost"), forbidden("localhostProfile")), validateLocalhostProfile,
		},
		"core.v1.AppArmorProfile": {discriminatedUnion("type", "Localhost:localhostProfile")},
	}
}

func isSysctl(text string) bool {
	for part := range strings.SplitSeq(strings.ReplaceAll(text, "/", "."), ".") {
		if !isTokenWithInnerPunctuation(part, lowerOrDigit, "-_") {
			return false
		}
	}
	return len(text) <= maxNameLength
}

// validateLocalhostProfile requires the path of a seccomp profile, which unlike other required strings may be empty.
func validateLocalhostProfile(profile node) {
	file := profile.field("localhostProfile")
	if profile.Get("type").Str() == "Localhost" && file.Is(value.Absent) {
		profile.requireField(path{"localhostProfile"})
	}
	relativePath(file)
}

// validateSleepDuration rejects a lifecycle hook that sleeps for longer than the pod's termination grace period.
func validateSleepDuration(pod node) {
	grace, isSet := pod.Get("terminationGracePeriodSeconds").ExactInt()
	if !isSet {
		grace = 30
	}
	if grace < 0 || pod.field("terminationGracePeriodSeconds").isEncrypted() {
		return
	}
	for container := range pod.field("containers").forEachItem {
		for _, hook := range []string{"postStart", "preStop"} {
			if seconds := container.lookup("lifecycle", hook, "sleep", "seconds"); seconds.Float() > float64(grace) {
				seconds.reportViolation("is more than the pod's terminationGracePeriodSeconds, which is %d", grace)
			}
		}
	}
}

// appArmorAnnotation is followed by the name of a container.
const appArmorAnnotation = "container.apparmor.security.beta.kubernetes.io/"

// validatePodAnnotations validates the annotations that the server itself interprets.
func validatePodAnnotations(annotations node) {
	for _, e := range annotations.Entries() {
		isAppArmor := strings.HasPrefix(e.Name(), appArmorAnnotation)
		isSeccomp := e.Name() == "seccomp.security.alpha.kubernetes.io/pod" && e.Value.Str() != "docker/default"
		if isAppArmor || isSeccomp {
			const hint = "use runtime/default, unconfined or localhost/NAME"
			annotations.field(e.Name()).validateFormat("a profile", hint, isSecurityProfileName)
		}
	}
}

func isSecurityProfileName(text string) bool {
	return text == "" || text == "runtime/default" || text == "unconfined" || strings.HasPrefix(text, "localhost/")
}

func validateHostNetworkPort(n node) {
	host, container := n.field("hostPort"), n.field("containerPort")
	if host.Is(value.Numbers) && container.Is(value.Numbers) && host.Float() != 0 && host.Float() != container.Float() {
		host.reportViolation("must be the same as containerPort")
	}
}

func validateContainerLimits(pod node) {
	bounds := pod.lookup("resources", "limits")
	for container := range pod.field("containers").forEachItem {
		for _, e := range container.Get("resources").Get("limits").Entries() {
			container.lookup("resources", "limits", e.Name()).validateAtMost(bounds.field(e.Name()), "pod's limit")
		}
	}
}
