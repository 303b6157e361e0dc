package rules

import (
	"math"
	"strings"
)

func newVolumeRules() ruleTable {
	mode := at("mode defaultMode", between(0, 0o777))
	return ruleTable{
		"core.v1.Volume":                {at("name", dnsLabel), atMostOneFieldExcept("name")},
		"core.v1.VolumeProjection":      {atMostOneFieldExcept(""), at("configMap secret", required("name"))},
		"core.v1.ConfigMapVolumeSource": {required("name"), mode},
		"core.v1.SecretVolumeSource":    {required("secretName"), mode},
		"core.v1.KeyToPath":             {at("path", volumeFilePath), mode},
		"core.v1.ProjectedVolumeSource": {
			mode,
			uniqueBy("sources[].configMap.items[] sources[].secret.items[] sources[].downwardAPI.items[]", "path"),
		},
		"core.v1.DownwardAPIVolumeSource": {mode},
		"core.v1.DownwardAPIVolumeFile": {
			at("path", volumeFilePath), mode, exactlyOne("fieldRef resourceFieldRef"),
			at("resourceFieldRef", required("containerName")),
			at("fieldRef.fieldPath",
				podFieldPath("metadata.name metadata.namespace metadata.uid metadata.labels metadata.annotations")),
		},
		"core.v1.ServiceAccountTokenProjection": {
			at("path", volumeFilePath), at("expirationSeconds", between(600, 1<<32)),
		},
		"core.v1.ClusterTrustBundleProjection": {at("path", volumeFilePath), exactlyOne("name signerName")},
		"core.v1.AzureDiskVolumeSource": {
			notBlank("kind cachingMode"),
			when(fieldIs("kind", "Managed"), at("diskURI", startsWith("/subscriptions/"))),
			when(fieldIs("kind=Shared", "Shared Dedicated"), at("diskURI", startsWith("https://"))),
		},
		"core.v1.EmptyDirVolumeSource":          {at("sizeLimit", nonNegative)},
		"core.v1.HostPathVolumeSource":          {at("path", noParentSegment)},
		"core.v1.LocalVolumeSource":             {at("path", noParentSegment)},
		"core.v1.NFSVolumeSource":               {at("path", startsWith("/"))},
		"core.v1.GitRepoVolumeSource":           {at("directory", relativePath)},
		"core.v1.EphemeralVolumeSource":         {required("volumeClaimTemplate")},
		"core.v1.PersistentVolumeClaimTemplate": {at("metadata", labelsAndAnnotations(), forbidden("name namespace"))},
		"core.v1.CSIVolumeSource": {
			at("driver", driverName), at("nodePublishSecretRef", required("name")),
		},
		"core.v1.CSIPersistentVolumeSource": {
			at("driver", driverName),
			at("controllerPublishSecretRef controllerExpandSecretRef nodePublishSecretRef nodeExpandSecretRef",
				required("name namespace"), at("name", dnsName), at("namespace", dnsLabel)),
		},
		"core.v1.FCVolumeSource": {
			exactlyOne("targetWWNs wwids"), when(hasField("targetWWNs"), required("lun"), at("lun", between(0, 255))),
		},
		"core.v1.ISCSIVolumeSource":             {iscsiSource()},
		"core.v1.ISCSIPersistentVolumeSource":   {iscsiSource()},
		"core.v1.FlockerVolumeSource":           {exactlyOne("datasetName datasetUUID")},
		"core.v1.ScaleIOVolumeSource":           {required("volumeName")},
		"core.v1.ScaleIOPersistentVolumeSource": {required("volumeName")},
		"core.v1.StorageOSVolumeSource": {
			required("volumeName"), at("volumeName volumeNamespace", dnsLabel),
		},
		"core.v1.GCEPersistentDiskVolumeSource":    {at("partition", between(0, 255))},
		"core.v1.AWSElasticBlockStoreVolumeSource": {at("partition", between(0, 255))},
	}
}

func iscsiSource() rule {
	isName := func(text string) bool {
		return strings.HasPrefix(text, "iqn") || strings.HasPrefix(text, "eui") || strings.HasPrefix(text, "naa")
	}
	return allOf(
		at("lun", between(0, 255)),
		at("iqn initiatorName", stringFormat("an iSCSI name", "start it with iqn, eui or naa", isName)),
		when(fieldIs("chapAuthDiscovery", "true"), required("secretRef")),
		when(fieldIs("chapAuthSession", "true"), required("secretRef")),
	)
}

func driverName(n node) {
	n.validateFormat("a driver name", "use a DNS name of at most 63 characters", func(text string) bool {
		return len(text) <= maxLabelLength && isDNSName(strings.ToLower(text))
	})
}

func newStorageRules() ruleTable {
	const volumeSettings = `capacity accessModes claimRef persistentVolumeReclaimPolicy storageClassName mountOptions
		volumeMode nodeAffinity volumeAttributesClassName`
	accessModes := allOf(required("accessModes"), at("accessModes", exclusiveItem("ReadWriteOncePod")))
	return ruleTable{
		"core.v1.PersistentVolumeClaim": {required("spec")},
		"core.v1.PersistentVolumeClaimSpec": {
			validateDataSource,
			notBlank("volumeMode"),
			accessModes, required("resources.requests.storage"), at("resources.requests.storage", positive),
			at("storageClassName volumeAttributesClassName", dnsName),
			at("dataSourceRef", at("apiGroup", dnsName)),
			at("dataSourceRef", when(lacksField("apiGroup"), at("kind", oneOf("PersistentVolumeClaim")))),
		},
		"core.v1.PersistentVolume": {required("spec")},
		"core.v1.PersistentVolumeSpec": {
			notBlank("volumeMode"),
			accessModes, unlessKind("VolumeAttachment", required("capacity.storage")),
			at("capacity", eachKey(oneOf("storage")), at("*", positive)),
			atMostOneFieldExcept(volumeSettings), atLeastOneFieldExcept(volumeSettings, "a source, such as csi or nfs"),
			at("storageClassName volumeAttributesClassName", dnsName),
			when(hasField("local"), required("nodeAffinity")), at("nodeAffinity", required("required")),
		},
		"storage.v1.StorageClass": {
			notBlank("volumeBindingMode"), at("allowedTopologies[]", required("matchLabelExpressions")),
			at("provisioner", anyCaseQualifiedName), at("reclaimPolicy", oneOf("Delete Retain")),
			at("allowedTopologies[].matchLabelExpressions[]", at("key", qualifiedName), uniqueBy("values[]", "")),
		},
		"storage.v1.VolumeAttributesClass": {required("parameters"), at("driverName", anyCaseQualifiedName)},
		"storage.v1.CSIDriverSpec": {
			uniqueBy("tokenRequests[]", "audience"),
			at("fsGroupPolicy", oneOf("None File ReadWriteOnceWithFSType")),
			at("volumeLifecycleModes[]", oneOf("Persistent Ephemeral")),
			at("tokenRequests[].expirationSeconds", between(600, math.MaxUint32+1)),
		},
	}
}

// validateDataSource rejects a claim whose dataSource and dataSourceRef differ.
func validateDataSource(claim node) {
	older, newer := claim.field("dataSource"), claim.field("dataSourceRef")
	if !older.isSet() || !newer.isSet() {
		return
	}
	for _, name := range []string{"kind", "name"} {
		if field := older.field(name); field.text() != newer.field(name).text() {
			field.reportViolation("must be the same as in dataSourceRef").AddRelated(newer.pos(), "the other")
		}
	}
}
