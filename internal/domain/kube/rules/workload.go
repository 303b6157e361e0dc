package rules

import (
	"cmp"
	"slices"

	"strings"

	"yisp/value"
)

func newWorkloadRules() ruleTable {
	counts := at("replicas minReadySeconds revisionHistoryLimit", atLeast(0))
	// The pods of these workloads run until they are replaced.
	longRunning := allOf(
		required("template"), counts,
		at("template.spec.restartPolicy", oneOf("Always")), forbidden("template.spec.activeDeadlineSeconds"),
	)
	return ruleTable{
		"apps.v1.Deployment":         {required("spec")},
		"apps.v1.DeploymentSpec":     {longRunning, validateTemplateSelector, validateProgressDeadline},
		"apps.v1.DeploymentStrategy": {when(fieldIs("type", "Recreate"), forbidden("rollingUpdate"))},
		"apps.v1.RollingUpdateDeployment": {
			notBlank("maxSurge maxUnavailable"),
			at("maxSurge", intOrPercent), at("maxUnavailable", intOrPercentUpTo100),
			when(fieldIs("maxSurge", "0 0%"), at("maxUnavailable", noneOf("0 0%"))),
		},
		"apps.v1.ReplicaSet":     {required("spec")},
		"apps.v1.ReplicaSetSpec": {longRunning, validateTemplateSelector},
		"apps.v1.DaemonSet":      {required("spec")},
		"apps.v1.DaemonSetSpec":  {longRunning, validateTemplateSelector},
		"apps.v1.DaemonSetUpdateStrategy": {
			when(fieldIs("type=RollingUpdate", "RollingUpdate"), at("rollingUpdate",
				at("maxSurge maxUnavailable", intOrPercentUpTo100),
				when(fieldIs("maxSurge=0", "0 0%"), at("maxUnavailable", noneOf("0 0%"))),
				when(fieldIsNot("maxUnavailable=1", "0 0%"), at("maxSurge", requireZero)))),
		},
		"apps.v1.StatefulSet": {required("spec")},
		"apps.v1.StatefulSetSpec": {
			at("volumeClaimTemplates[]", required("metadata.name spec")),
			required("template"), at("replicas minReadySeconds ordinals.start", atLeast(0)), validateTemplateSelector,
			at("template.spec.restartPolicy", oneOf("Always")), forbidden("template.spec.activeDeadlineSeconds"),
			at("serviceName", dnsLabel), at("persistentVolumeClaimRetentionPolicy",
				at("whenDeleted whenScaled", oneOf("Retain Delete"))),
		},
		"apps.v1.StatefulSetUpdateStrategy": {
			when(fieldIs("type", "OnDelete"), forbidden("rollingUpdate")), at("rollingUpdate.partition", atLeast(0)),
			at("rollingUpdate.maxUnavailable", intOrPercentUpTo100, noneOf("0 0%")),
		},
		"core.v1.ReplicationController": {required("spec")},
		"core.v1.ReplicationControllerSpec": {
			longRunning, validateControllerSelector, func(spec node) {
				spec.validateTemplateLabels(spec.field("selector"))
			},
		},

		"batch.v1.Job": {
			required("spec"),
			// The server puts the name in a label of the pods.
			when(fieldIsNot("spec.manualSelector", "true"), at("metadata.name", maxLength(maxLabelLength)),
				validateGeneratedJobLabels),
			at("spec", when(fieldIs("manualSelector", "true"), required("selector")),
				when(hasField("selector"), validateJobSelector)),
		},
		"batch.v1.JobSpec": {
			at(`parallelism completions activeDeadlineSeconds backoffLimit ttlSecondsAfterFinished backoffLimitPerIndex
				maxFailedIndexes`, atLeast(0)),
			required("template.spec.restartPolicy"), at("template.spec.restartPolicy", noneOf("Always")),
			when(fieldIsNot("completionMode", "Indexed"),
				forbidden("backoffLimitPerIndex maxFailedIndexes successPolicy")),
			when(fieldIs("completionMode", "Indexed"), when(hasField("parallelism"), required("completions"))),
			when(hasField("maxFailedIndexes"), required("backoffLimitPerIndex")),
			when(hasField("podFailurePolicy"), at("template.spec.restartPolicy", noneOf("OnFailure")),
				at("podReplacementPolicy", oneOf("Failed"))),
			when(lacksField("backoffLimitPerIndex"), at("podFailurePolicy.rules[].action", noneOf("FailIndex"))),
			fieldAtMost("maxFailedIndexes", "completions"),
			validateFailurePolicyContainers,
		},
		"batch.v1.PodFailurePolicyRule": {exactlyOne("onExitCodes onPodConditions")},
		"batch.v1.PodFailurePolicyOnExitCodesRequirement": {
			uniqueBy("values[]", ""), when(fieldIs("operator", "In"), at("values[]", noneOf("0"))),
			at("values", requireAscendingOrder),
		},
		"batch.v1.PodFailurePolicyOnPodConditionsPattern": {
			at("type", qualifiedName), at("status", oneOf("True False Unknown")),
		},
		"batch.v1.SuccessPolicyRule": {anyOf("succeededIndexes succeededCount"), at("succeededCount", atLeast(0))},
		"batch.v1.CronJob":           {required("spec")},
		"batch.v1.CronJobSpec": {
			notBlank("timeZone"),
			at("schedule",
				stringFormat("a schedule", `write five fields, as in "*/5 * * * *", and any zone in timeZone`,
					isCronSchedule)),
			at("timeZone", stringFormat("a time zone", "use a name such as Europe/Paris or Etc/UTC", isTimeZone)),
			at("startingDeadlineSeconds successfulJobsHistoryLimit failedJobsHistoryLimit", atLeast(0)),
			required("jobTemplate.spec"), forbidden("jobTemplate.spec.selector jobTemplate.spec.manualSelector"),
		},
	}
}

func newScalingRules() ruleTable {
	autoscaler := allOf(
		at("maxReplicas", atLeast(1)), at("minReplicas", atLeast(0)), fieldAtMost("minReplicas", "maxReplicas"),
		at("scaleTargetRef", when(fieldIsNot("kind", "ReplicationController"), required("apiVersion"),
			at("apiVersion", stringFormat("a group and a version, such as apps/v1", "", hasGroup)))),
	)
	reference := at("kind name", pathSegment)
	utilization := at("target", exactlyOne("averageUtilization averageValue"))
	return ruleTable{
		"autoscaling.v1.HorizontalPodAutoscaler": {required("spec")},
		"autoscaling.v1.HorizontalPodAutoscalerSpec": {
			autoscaler, at("targetCPUUtilizationPercentage", atLeast(1)),
		},
		"autoscaling.v1.CrossVersionObjectReference": {reference},
		"autoscaling.v2.HorizontalPodAutoscaler":     {required("spec")},
		"autoscaling.v2.HorizontalPodAutoscalerSpec": {autoscaler, validateScaleToZero},
		"autoscaling.v2.CrossVersionObjectReference": {reference},
		"autoscaling.v2.MetricSpec": {
			at("type", oneOf("Resource ContainerResource Pods Object External")),
			discriminatedUnion("type",
				"Resource:resource ContainerResource:containerResource Pods:pods Object:object External:external"),
		},
		"autoscaling.v2.ResourceMetricSource": {utilization},
		"autoscaling.v2.ContainerResourceMetricSource": {
			utilization, at("container", dnsLabel), at("name", resourceName("cpu memory ephemeral-storage")),
		},
		"autoscaling.v2.PodsMetricSource":     {required("target.averageValue")},
		"autoscaling.v2.ObjectMetricSource":   {at("target", anyOf("value averageValue"))},
		"autoscaling.v2.ExternalMetricSource": {at("target", exactlyOne("value averageValue"))},
		"autoscaling.v2.MetricIdentifier":     {at("name", pathSegment)},
		"autoscaling.v2.MetricTarget": {
			at("type", oneOf("Utilization Value AverageValue")), at("value averageValue averageUtilization", positive),
		},
		"autoscaling.v2.HPAScalingRules": {
			at("stabilizationWindowSeconds", between(0, 3600)), at("selectPolicy", oneOf("Max Min Disabled")),
			at("tolerance", nonNegative),
		},
		"autoscaling.v2.HPAScalingPolicy": {
			at("type", oneOf("Pods Percent")), at("value", atLeast(1)), at("periodSeconds", between(1, 1800)),
		},
		"policy.v1.PodDisruptionBudgetSpec": {
			notBlank("minAvailable maxUnavailable unhealthyPodEvictionPolicy"),
			atMostOne("minAvailable maxUnavailable"), at("minAvailable maxUnavailable", intOrPercentUpTo100),
		},
	}
}

func requireZero(n node) {
	if text := n.text(); text != "0" && text != "0%" {
		n.reportViolation("must be 0")
	}
}

func hasGroup(apiVersion string) bool {
	return strings.Count(apiVersion, "/") == 1 && apiVersion[0] != '/'
}

func requireAscendingOrder(list node) {
	if !slices.IsSortedFunc(list.Items(), func(a, b value.Value) int { return cmp.Compare(a.Float(), b.Float()) }) {
		list.reportViolation("must be in ascending order")
	}
}

func validateProgressDeadline(spec node) {
	const defaultDeadline = 600
	deadline, ready := spec.field("progressDeadlineSeconds"), spec.field("minReadySeconds")
	switch {
	case deadline.Is(value.Numbers) && deadline.Float() <= ready.Float():
		deadline.reportViolation("must be more than minReadySeconds, which is %d", int64(ready.Float()))
	case deadline.Is(value.Absent) && ready.Float() >= defaultDeadline:
		ready.reportViolation("must be less than progressDeadlineSeconds, which is %d unless it is set",
			defaultDeadline)
	}
}

// validateControllerSelector requires a ReplicationController's selector, which defaults to the labels of its template.
func validateControllerSelector(spec node) {
	if spec.Get("selector").Len() == 0 && spec.lookup("template", "metadata", "labels").Len() == 0 {
		spec.reportViolation("needs a selector, or labels in its template")
	}
}

// validateJobSelector validates a Job's selector. Without manualSelector, the server selects by the labels that it
// adds.
func validateJobSelector(spec node) {
	matchLabels := spec.lookup("selector", "matchLabels")
	if spec.Get("manualSelector").Bool() {
		spec.validateTemplateLabels(matchLabels)
		return
	}
	for _, e := range matchLabels.Entries() {
		if getJobLabelField(e.Name()) == "" {
			matchLabels.key(e).reportViolation("needs manualSelector: true when selector is set")
			return
		}
	}
}

// validateGeneratedJobLabels requires the labels that the server generates for a Job to have the server's values.
// A Job that was exported from a cluster and then renamed, or stripped of its uid, has stale ones.
func validateGeneratedJobLabels(job node) {
	spec := job.field("spec")
	selected, declared := spec.lookup("selector", "matchLabels"), spec.lookup("template", "metadata", "labels")
	for _, labels := range [...]node{selected, declared} {
		for _, e := range labels.Entries() {
			field := getJobLabelField(e.Name())
			if field == "" {
				continue
			}
			if label := labels.field(e.Name()); label.text() != job.lookup("metadata", field).text() {
				label.reportViolation("must equal the Job's metadata.%s", field).
					Hint("remove the label, since the server generates it")
			}
		}
	}
}

// getJobLabelField returns the metadata field of a Job that the server copies to label, or "".
func getJobLabelField(label string) string {
	switch strings.TrimPrefix(label, "batch.kubernetes.io/") {
	case "job-name":
		return "name"
	case "controller-uid":
		return "uid"
	}
	return ""
}

func validateFailurePolicyContainers(job node) {
	rules := job.lookup("podFailurePolicy", "rules")
	if !rules.isSet() {
		return
	}
	containers := job.lookup("template", "spec").collectContainerNames()
	for policy := range rules.forEachItem {
		policy.lookup("onExitCodes", "containerName").validateReference(containers, "container")
	}
}

// validateScaleToZero requires an Object or External metric, which exists without pods, if minReplicas is 0.
func validateScaleToZero(spec node) {
	outlivesPods := func(metric value.Value) bool {
		return metric.Get("object").Exists() || metric.Get("external").Exists()
	}
	minReplicas := spec.field("minReplicas")
	if minReplicas.text() == "0" && !slices.ContainsFunc(spec.Get("metrics").Items(), outlivesPods) {
		minReplicas.reportViolation("can be 0 only with an Object or External metric")
	}
}
