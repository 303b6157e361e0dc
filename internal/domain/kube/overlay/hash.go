package overlay

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"

	"yisp/internal/domain/kube/manifest"
	"yisp/value"
)

// AppendHash returns name with the hash suffix of object, a ConfigMap or a Secret.
func (o Overlay) AppendHash(name, object value.Value) value.Value {
	tag := hashTag{kind: object.Get("kind").Str(), wrapsBase64: o.Kustomize == nil}
	hashed := o.overwriteString(name, name.Text()+"-"+computeHash(object, tag.wrapsBase64), name,
		"given a hash of the data")
	hashed = o.Origins.WithInputs(hashed, name, object.Get("type"), object.Get("binaryData"), object.Get("data"))
	return o.Origins.WithType(hashed, &value.Box{Of: tag})
}

// computeHash returns Kustomize's hash suffix for a ConfigMap or a Secret. It must match exactly, or migrating from
// Kustomize would rename the object and restart every pod that uses it. With rewrap, base64 is hashed with the line
// breaks of Kustomize's generator.
func computeHash(object value.Value, rewrap bool) string {
	digest := sha256.Sum256(encodeHashInput(object, rewrap))
	// The hexadecimal digits that are or resemble vowels are replaced, so that no hash forms a word.
	replacer := strings.NewReplacer("0", "g", "1", "h", "3", "k", "a", "m", "e", "t")
	return replacer.Replace(hex.EncodeToString(digest[:manifest.HashLength/2]))
}

// encodeHashInput returns the bytes that Kustomize hashes: a JSON object with sorted keys, no spaces and an empty name.
func encodeHashInput(object value.Value, rewrap bool) []byte {
	isSecret := object.Get("kind").Str() == "Secret"
	text := make([]byte, 0, 512)
	text = append(text, '{')
	if binaryData := object.Get("binaryData"); binaryData.Kind() == value.Map && !isSecret {
		text = append(text, `"binaryData":`...)
		text = appendDataJSON(text, binaryData, rewrap)
		text = append(text, ',')
	}
	text = append(text, `"data":`...)
	text = appendDataJSON(text, object.Get("data"), rewrap && isSecret)
	if !isSecret {
		return append(text, `,"kind":"ConfigMap","name":""}`...)
	}
	text = append(text, `,"kind":"Secret","name":""`...)
	if stringData := object.Get("stringData"); stringData.Kind() == value.Map {
		text = append(text, `,"stringData":`...)
		text = appendDataJSON(text, stringData, false)
	}
	text = append(text, `,"type":`...)
	text = appendQuotedString(text, object.Get("type").Str())
	return append(text, '}')
}

// appendDataJSON appends data as JSON. Kustomize encodes a missing map as "", and a null one as "null".
func appendDataJSON(text []byte, data value.Value, wrap bool) []byte {
	if data.Kind() == value.Null {
		return appendQuotedString(text, "null")
	}
	if data.Kind() != value.Map {
		return appendQuotedString(text, "")
	}
	entries := slices.Clone(data.Entries())
	slices.SortFunc(entries, func(a, b value.Entry) int { return strings.Compare(a.Name(), b.Name()) })
	text = append(text, '{')
	for i, entry := range entries {
		if i > 0 {
			text = append(text, ',')
		}
		text = appendQuotedString(text, entry.Name())
		text = append(text, ':')
		switch {
		case entry.Value.Kind() != value.String:
			text = entry.Value.AppendCanonicalText(text)
		case wrap:
			text = appendQuotedString(text, wrapBase64(entry.Value.Str()))
		default:
			text = appendQuotedString(text, entry.Value.Str())
		}
	}
	return append(text, '}')
}

// appendQuotedString uses encoding/json because its escapes, such as those for < and >, affect the hash.
func appendQuotedString(text []byte, s string) []byte {
	quoted, _ := json.Marshal(s) // Encoding a string cannot fail.
	return append(text, quoted...)
}

// wrapBase64 breaks base64 into the lines that Kustomize writes, since it hashes the line breaks too.
func wrapBase64(encoded string) string {
	const width = 70
	encoded = strings.ReplaceAll(encoded, "\n", "")
	if len(encoded) < width {
		return encoded
	}
	var lines strings.Builder
	for line := range slices.Chunk(value.UnsafeBytes(encoded), width) {
		lines.Write(line)
		lines.WriteByte('\n')
	}
	return lines.String()
}

// hasValidHashSuffix reports whether an object's name ends in the hash of its data.
func hasValidHashSuffix(object value.Value) bool {
	id := manifest.Identify(object)
	if id.WithoutHash() == id {
		return false
	}
	return strings.HasSuffix(id.Name, computeHash(object, true)) ||
		strings.HasSuffix(id.Name, computeHash(object, false))
}
