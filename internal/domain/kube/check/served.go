package check

import (
	"slices"
	"strings"

	"yisp/internal/diag"
	"yisp/internal/domain/kube/manifest"
	"yisp/internal/domain/kube/schemas"
	"yisp/value"
)

// validateKindIsServed rejects an object whose kind the cluster is known not to serve in that version. It accepts a
// kind of a group that has no schemas, as that may have a CRD elsewhere or belong to another program.
func (c Validator) validateKindIsServed(catalog *schemas.Catalog, object value.Value) *diag.Error {
	apiVersion, kind := object.Get("apiVersion"), object.Get("kind")
	if catalog.Serves(apiVersion.Str(), kind.Str()) || hasEncryptedKind(object) || isRequestOnlyKind(kind.Str()) {
		return nil
	}
	group := manifest.GroupOf(apiVersion.Str())
	authority := catalog.FindAuthoritativeSource(group, kind.Str())
	versions := catalog.ListVersions(kind.Str())
	sameGroupIndex := slices.IndexFunc(versions, func(served string) bool { return manifest.GroupOf(served) == group })
	intendedIndex := slices.IndexFunc(versions, func(served string) bool {
		return isGroupTypo(group, manifest.GroupOf(served))
	})
	kinds := catalog.ListKinds(apiVersion.Str())
	kindTypoIndex := slices.IndexFunc(kinds, func(served string) bool { return isWithinOneEdit(kind.Str(), served) })

	// Other programs write a bare version too, as in a kubeconfig, but such a file has no metadata or is not of v1.
	if group == "" && (apiVersion.Str() != "v1" || !object.Get("metadata").Exists()) {
		authority = ""
	}
	name := manifest.Identify(object).ShortString()
	switch {
	case authority != "" && sameGroupIndex >= 0:
		return c.newWrongVersionError(object, versions[sameGroupIndex], authority)
	case strings.Count(apiVersion.Str(), "/") > 1 && len(versions) > 0:
		return c.newWrongVersionError(object, versions[0], "")
	case intendedIndex >= 0 && object.Get("metadata").Exists():
		return c.newWrongVersionError(object, versions[intendedIndex], authority)
	case kindTypoIndex >= 0 || authority != "" && len(versions) == 0 && len(kinds) > 0:
		err := c.Origins.Errorf(kind, "%s: %s has no kind %q", name, apiVersion.Str(), kind.Str())
		return addSchemaSourceHint(err.Suggest(kind.Str(), kinds), authority)
	case authority == "":
		return nil
	case len(versions) > 0:
		return c.newWrongVersionError(object, versions[0], authority)
	default:
		err := c.Origins.Errorf(apiVersion, "%s: %s is not served in %s, or in any other version",
			name, kind.Str(), apiVersion.Str())
		return addSchemaSourceHint(err, authority)
	}
}

func (c Validator) newWrongVersionError(object value.Value, served, authority string) *diag.Error {
	apiVersion := object.Get("apiVersion")
	err := c.Origins.Errorf(apiVersion, "%s: %s is not served in %s",
		manifest.Identify(object).ShortString(), object.Get("kind").Str(), apiVersion.Str())
	return addSchemaSourceHint(err.Hint("it is served in %s", served), authority)
}

func addSchemaSourceHint(err *diag.Error, authority string) *diag.Error {
	if authority == "" {
		return err
	}
	return err.Hint("according to %s; if your cluster differs, run yisp schemas pull or pass --schemas", authority)
}

// isRequestOnlyKind reports whether kind is only the body of a request or a response, which discovery does not list.
func isRequestOnlyKind(kind string) bool {
	return slices.Contains([]string{"List", "Status", "Scale", "Eviction", "TokenRequest", "ConversionReview"}, kind)
}

// isGroupTypo reports whether an object's group actual can only be a typo of served, a group that serves its kind.
func isGroupTypo(actual, served string) bool {
	if actual == served {
		return actual == "" // All versions of the core group are known, but those of another may not be.
	}
	// The group of a CRD has a dot, and is in lower case.
	cannotExist := !strings.Contains(actual, ".") || strings.ContainsFunc(actual, func(c rune) bool {
		return (c < 'a' || c > 'z') && (c < '0' || c > '9') && c != '-' && c != '.'
	})
	return cannotExist || strings.HasPrefix(served, actual+".") || isWithinOneEdit(actual, served)
}

// isWithinOneEdit reports whether two names differ, ignoring case, by at most one edit or transposition.
func isWithinOneEdit(actual, known string) bool {
	isClose := max(len(actual)-len(known), len(known)-len(actual)) <= 1
	return isClose && diag.EditDistance(strings.ToLower(actual), strings.ToLower(known)) <= 1
}
