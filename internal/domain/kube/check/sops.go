package check

import (
	"yisp/internal/domain/kube/manifest"
	"yisp/value"
)

// isEncrypted reports whether SOPS has encrypted object. SOPS then adds its metadata under the key "sops", which
// decryption removes.
func isEncrypted(object value.Value) bool {
	sopsMetadata := object.Get("sops")
	return sopsMetadata.Get("version").Exists() || sopsMetadata.Get("mac").Exists()
}

func isCiphertext(v value.Value) bool { return manifest.IsCiphertext(v.Str()) }

// hasEncryptedKind reports whether object's kind or apiVersion is encrypted, as when SOPS encrypts every value.
func hasEncryptedKind(object value.Value) bool {
	return isEncrypted(object) && (isCiphertext(object.Get("kind")) || isCiphertext(object.Get("apiVersion")))
}
