package schemas

import (
	"slices"
	"strings"

	"yisp/internal/domain/kube/manifest"
	"yisp/internal/schema"
	"yisp/value"
)

// correctDefinition fixes definition where the published schema differs from what the server accepts.
func correctDefinition(name string, definition value.Value) value.Value {
	if inferDialect(name) != schema.Builtin {
		return definition
	}
	parts := strings.Split(name, ".") // The name is io.k8s.api.GROUP.VERSION.TYPE.
	group := parts[len(parts)-3]
	typeName := parts[len(parts)-1]
	switch typeName {
	case "Quantity":
		return newStringUnionSchema("number", "quantity")
	case "IntOrString":
		return newStringUnionSchema("integer", "int32")
	case "RawExtension":
		return value.NewMap()
	case "PersistentVolumeClaimStatus":
		// The claim templates of a StatefulSet each contain a status, and the server ignores its phase.
		path := []string{"properties", "phase"}
		if phase := manifest.GetPath(definition, path); phase.Exists() {
			return manifest.SetPath(definition, path, phase.Without("enum"))
		}
		return definition
	default:
		return withoutRequired(definition, strings.Fields(optionalFields[group+"."+typeName]))
	}
}

// newStringUnionSchema returns the schema of a value in the given format that is a string or an otherType.
func newStringUnionSchema(otherType, format string) value.Value {
	types := value.NewList([]value.Value{value.NewString("string"), value.NewString(otherType)})
	return value.NewMap(value.Field("type", types), value.Field("format", value.NewString(format)))
}

// withoutRequired returns a definition that does not require the given fields.
func withoutRequired(definition value.Value, fields []string) value.Value {
	required := definition.Entry("required")
	if len(fields) == 0 || !required.Value.Exists() {
		return definition
	}
	isOptional := func(field value.Value) bool { return slices.Contains(fields, field.Str()) }
	required.Value = value.NewList(slices.DeleteFunc(slices.Clone(required.Value.Items()), isOptional))
	return definition.With(required)
}

// optionalFields lists, for each GROUP.TYPE, the fields that the published schema requires although the server
// defaults them or accepts their zero value. TestFieldMutations in package integration finds them.
var optionalFields = map[string]string{
	"apiextensions.CustomResourceDefinitionVersion": "served storage",
	"apiserverinternal.StorageVersion":              "spec status",
	"apps.ControllerRevision":                       "revision",
	"apps.StatefulSetSpec":                          "serviceName",
	"batch.PodFailurePolicy":                        "rules",
	"batch.PodFailurePolicyOnPodConditionsPattern":  "status",
	"core.Event":                         "involvedObject",
	"core.HTTPHeader":                    "value",
	"core.ISCSIPersistentVolumeSource":   "lun",
	"core.ISCSIVolumeSource":             "lun",
	"core.LimitRangeSpec":                "limits",
	"core.PreferredSchedulingTerm":       "preference",
	"core.ScaleIOPersistentVolumeSource": "secretRef",
	"core.ScaleIOVolumeSource":           "secretRef",
	"core.SleepAction":                   "seconds",
	"core.Sysctl":                        "value",
	"discovery.EndpointSlice":            "endpoints",
	"discovery.ForZone":                  "name",
	"networking.NetworkPolicySpec":       "podSelector",
	"rbac.RoleRef":                       "apiGroup",
	"resource.Counter":                   "value",
	"resource.DeviceCapacity":            "value",
	"resource.DeviceClass":               "spec",
	"resource.ResourceClaim":             "spec",
	"resource.ResourceClaimTemplate":     "spec",
	"resource.ResourceClaimTemplateSpec": "spec",
	"resource.ResourcePool":              "generation",
	"scheduling.PriorityClass":           "value",
	"storage.CSIDriver":                  "spec",
	"storage.CSINode":                    "spec",
	"storage.CSINodeSpec":                "drivers",
	"storage.TokenRequest":               "audience",
}
