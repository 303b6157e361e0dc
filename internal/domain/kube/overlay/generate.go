package overlay

import (
	"encoding/base64"
	"strings"
	"unicode/utf8"

	"yisp/internal/diag"
	"yisp/value"
)

// Generator is the input from which a ConfigMap or a Secret is generated.
type Generator struct {
	Kind string
	// Options has name, and may have namespace, labels, annotations, type and immutable.
	Options value.Value
	// Data contains strings or file contents. A key's origin is the option that declared it.
	Data []value.Entry
	// Origin is used for the fields that come from no option, such as kind.
	Origin value.Origin
}

// Generate returns a ConfigMap or a Secret whose name has no hash suffix yet.
func (o Overlay) Generate(g Generator) (value.Value, error) {
	isSecret := g.Kind == "Secret"
	if err := o.validateData(g.Data); err != nil {
		return value.Value{}, err
	}
	metadata, err := o.buildMetadata(g.Options)
	if err != nil {
		return value.Value{}, err
	}
	fields := []value.Entry{
		value.Field("apiVersion", value.NewString("v1").At(g.Origin)),
		value.Field("kind", value.NewString(g.Kind).At(g.Origin)),
		value.Field("metadata", metadata.At(g.Origin)),
	}
	if isSecret {
		secretType := g.Options.Get("type")
		if secretType.Str() == "" {
			secretType = value.NewString("Opaque").At(g.Origin)
		}
		fields = append(fields, value.Field("type", secretType))
	}
	data, binaryData := o.encodeData(g.Data, isSecret)
	// Kustomize writes "data: {}" in an empty Secret but not in an empty ConfigMap, which affects the hash.
	if data.Len() > 0 || isSecret {
		fields = append(fields, value.Field("data", data.At(g.Origin)))
	}
	if binaryData.Len() > 0 {
		fields = append(fields, value.Field("binaryData", binaryData.At(g.Origin)))
	}
	if immutable := g.Options.Entry("immutable"); immutable.Value.Bool() {
		fields = append(fields, immutable)
	}
	return value.NewMap(fields...).At(g.Origin), nil
}

func (o Overlay) buildMetadata(options value.Value) (value.Value, error) {
	metadata := []value.Entry{options.Entry("name")}
	for _, field := range []string{"namespace", "labels", "annotations"} {
		entry := options.Entry(field)
		if entry.Value.Is(value.Absent) {
			continue
		}
		if entry.Value.Kind() == value.Map {
			stringMap, err := o.ToStringMap(entry.Value, strings.TrimSuffix(field, "s"))
			if err != nil {
				return value.Value{}, err
			}
			entry.Value = stringMap
		}
		metadata = append(metadata, entry)
	}
	return value.NewMap(metadata...), nil
}

// validateData rejects a duplicate key, a null value, and a key that Kubernetes does not allow. Kustomize accepts the
// last, so in a kustomization it is left to the validation of the whole build.
func (o Overlay) validateData(entries []value.Entry) error {
	var seen value.MapBuilder
	for _, entry := range entries {
		key := entry.Name()
		if !isDataKey(key) && o.Kustomize == nil {
			return diag.Errorf(o.Origins.KeyPos(entry),
				"Kubernetes allows only letters, digits, -, _ and . in the key %q", key)
		}
		if first := seen.Find(key); first >= 0 {
			return o.Origins.NewDuplicateKeyError(seen.Entries[first].Key, entry.Key)
		}
		if entry.Value.Kind() == value.Null {
			err := o.Origins.Errorf(entry.Value, "the data %q is null", key)
			return err.Hint(`write "" for an empty string, or omit the key with when`)
		}
		seen.Add(entry)
	}
	return nil
}

func isDataKey(key string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."
	return key != "" && strings.Trim(key, allowed) == ""
}

// encodeData partitions entries into data and binaryData. A Secret has everything in data, as base64. A ConfigMap has
// UTF-8 text in data unchanged, and other bytes in binaryData as base64.
func (o Overlay) encodeData(entries []value.Entry, isSecret bool) (data, binaryData value.Value) {
	var inData, inBinaryData []value.Entry
	for _, entry := range entries {
		switch {
		case isSecret:
			inData = append(inData, o.encodeBase64Entry(entry))
		case utf8.ValidString(entry.Value.Str()):
			inData = append(inData, entry)
		default:
			inBinaryData = append(inBinaryData, o.encodeBase64Entry(entry))
		}
	}
	return value.NewMap(inData...), value.NewMap(inBinaryData...)
}

func (o Overlay) encodeBase64Entry(entry value.Entry) value.Entry {
	encoded := base64.StdEncoding.EncodeToString(value.UnsafeBytes(entry.Value.Str()))
	if o.Kustomize != nil {
		encoded = wrapBase64(encoded)
	}
	entry.Value = value.NewString(encoded).At(entry.Value.Origin())
	return entry
}
