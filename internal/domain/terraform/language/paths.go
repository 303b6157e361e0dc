package language

import "strings"

// FilePatterns returns the patterns of the files that make up a module.
func FilePatterns() []string { return []string{"*.tf", "*.tf.json", "*.tofu", "*.tofu.json"} }

// ReadsFile reports whether a function resolves its first argument, a path, against the working directory and reads it.
func ReadsFile(function string) bool {
	return function == "templatefile" || strings.HasPrefix(function, "file")
}

// IsLocalSource reports whether text starts with ./ or ../, as the source of a local module does.
func IsLocalSource(text string) bool {
	rest := strings.TrimPrefix(strings.TrimPrefix(text, "."), ".")
	return rest != text && (strings.HasPrefix(rest, "/") || strings.HasPrefix(rest, `\`))
}

// IsAutoLoadedVariableFile reports whether name is that of a variable file which Terraform loads without -var-file.
func IsAutoLoadedVariableFile(name string) bool {
	name = strings.TrimSuffix(name, ".json")
	return name == "terraform.tfvars" || strings.HasSuffix(name, ".auto.tfvars")
}
