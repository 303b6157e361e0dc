package rules

// This file contains the rules for references between the parts of one pod.

import "strings"

// validatePodReferences requires that pod declares each volume and resource claim that its containers use.
func validatePodReferences(pod node) {
	volumes, claims := pod.collectNames("volumes"), pod.collectNames("resourceClaims")
	// A StatefulSet adds a volume to its pods for each of its claim templates.
	for _, template := range pod.validator.Object.Get("spec").Get("volumeClaimTemplates").Items() {
		volumes.add(node{Value: template.Get("metadata").Get("name"), location: pod.location})
	}
	for _, list := range []string{"containers", "initContainers"} {
		for container := range pod.field(list).forEachItem {
			container.validateMounts(volumes)
			for claim := range container.lookup("resources", "claims").forEachItem {
				claim.field("name").validateReference(claims, "resource claim")
			}
		}
	}
}

func (n node) validateMounts(volumes nameSet) {
	for _, list := range []string{"volumeMounts", "volumeDevices"} {
		for mount := range n.field(list).forEachItem {
			mount.field("name").validateReference(volumes, "volume")
		}
	}
}

// nameSet contains the names that a pod declares, such as those of its volumes.
type nameSet struct {
	names   map[string]bool
	ordered []string
	// hasEncrypted is set if a name is encrypted, and so may match any reference.
	hasEncrypted bool
}

func (d *nameSet) add(name node) {
	if d.names == nil {
		d.names = map[string]bool{}
	}
	d.names[name.text()] = true
	d.ordered = append(d.ordered, name.text())
	d.hasEncrypted = d.hasEncrypted || name.isEncrypted()
}

func (n node) collectNames(list string) nameSet {
	var found nameSet
	found.hasEncrypted = n.field(list).isEncrypted()
	for item := range n.field(list).forEachItem {
		found.add(item.field("name"))
	}
	return found
}

func (n node) validateReference(targets nameSet, noun string) {
	if n.Str() != "" && !targets.names[n.Str()] && !targets.hasEncrypted {
		// The search for a near match is slow, and a pod may have very many violations.
		const maxCandidates = 100
		candidates := targets.ordered[:min(len(targets.ordered), maxCandidates)]
		n.reportViolation("is %s, and the pod has no %s of that name", n.redactedPreview(), noun).
			Suggest(n.Str(), candidates)
	}
}

// collectContainerNames returns the names of the containers and init containers in a pod spec.
func (n node) collectContainerNames() nameSet {
	names := n.collectNames("containers")
	for container := range n.field("initContainers").forEachItem {
		names.add(container.field("name"))
	}
	return names
}

// validateAppArmorContainers requires that each AppArmor annotation of a pod or a template names one of its containers.
func validateAppArmorContainers(pod node) {
	annotations := pod.lookup("metadata", "annotations")
	if annotations.Len() == 0 {
		return
	}
	containers := pod.field("spec").collectContainerNames()
	for _, e := range annotations.Entries() {
		name, isProfile := strings.CutPrefix(e.Name(), appArmorAnnotation)
		if isProfile && !containers.names[name] && !containers.hasEncrypted {
			annotations.key(e).reportViolation("has a profile for %q, and the pod has no container of that name", name)
		}
	}
}

// validateDeviceVolumes requires that the volume of each block device is backed by a claim.
func validateDeviceVolumes(pod node) {
	var nonClaimVolumes map[string]bool
	for container := range pod.field("containers").forEachItem {
		for device := range container.field("volumeDevices").forEachItem {
			if nonClaimVolumes == nil {
				nonClaimVolumes = findNonClaimVolumes(pod)
			}
			if name := device.field("name"); nonClaimVolumes[name.Str()] {
				name.reportViolation("is %s, which is not a volume backed by a claim", name.redactedPreview())
			}
		}
	}
}

func findNonClaimVolumes(pod node) map[string]bool {
	names := map[string]bool{}
	for _, volume := range pod.Get("volumes").Items() {
		if !volume.Get("persistentVolumeClaim").Exists() && !volume.Get("ephemeral").Exists() {
			names[volume.Get("name").Str()] = true
		}
	}
	return names
}

// validateDevicesNotMounted rejects a container that uses one volume both as a mount and as a device.
func validateDevicesNotMounted(container node) {
	mounted := container.collectNames("volumeMounts")
	for device := range container.field("volumeDevices").forEachItem {
		if name := device.field("name"); mounted.names[name.Str()] {
			name.reportViolation("is in volumeMounts too")
		}
	}
}
