package loader

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"path"
	"strings"
)

// IsURL reports whether a path, or a name from a Loader, refers to something that is not on the local disk.
func IsURL(path string) bool { return isHTTP(path) || getMountPoint(path) != "" || hasGitScheme(path) }

func isHTTP(path string) bool {
	return strings.HasPrefix(path, "https://") || strings.HasPrefix(path, "http://")
}

// resolveURL returns the URL that path refers to, in a file whose Dir is dir.
func resolveURL(dir, path string) (string, error) {
	var from *url.URL
	if isHTTP(dir) {
		from, _ = url.Parse(dir) // this function produced it, so it is valid
	}
	var to *url.URL
	if isHTTP(path) {
		var err error
		if to, err = url.Parse(path); err != nil {
			return "", errors.New("invalid URL") // the parser's message may quote a password
		}
	} else {
		to = from.ResolveReference(&url.URL{Path: path})
	}
	to.Fragment = ""
	return to.String(), validateURL(from, to)
}

// validateURL returns an error if to is not safe to fetch on behalf of from, which is nil for a local file.
func validateURL(from, to *url.URL) error {
	if to.Scheme != "https" && (to.Scheme != "http" || !isLoopback(to)) {
		return fmt.Errorf("%s is not https; only a server on this machine may use http", publicURL(to.String()))
	}
	return checkCrossOrigin(from, to)
}

// checkCrossOrigin prevents content from a server from referring to the disk, and content from another host from
// referring to loopback.
func checkCrossOrigin(from, to *url.URL) error {
	switch {
	case from == nil || from.Scheme == "file":
		return nil
	case to.Scheme == "file":
		return fmt.Errorf("%s must not refer to the local disk", publicURL(from.String()))
	case !isLoopback(from) && isLoopback(to):
		return fmt.Errorf("%s must not refer to this machine", publicURL(from.String()))
	}
	return nil
}

func isLoopback(u *url.URL) bool {
	address, err := netip.ParseAddr(u.Hostname())
	return err == nil && address.IsLoopback() || strings.EqualFold(u.Hostname(), "localhost")
}

// publicURL returns the form of a URL for the lock file and for messages. It omits the user and the password, and
// replaces the query, which may contain a token, with its digest.
func publicURL(name string) string {
	u, err := url.Parse(name)
	if err != nil {
		return "the URL"
	}
	u.User = nil
	if u.RawQuery != "" {
		digest := sha256.Sum256([]byte(u.RawQuery))
		u.RawQuery = fmt.Sprintf("%x", digest[:6])
	}
	return u.String()
}

// BaseName returns the last segment of a path literal, excluding the query of a git address.
func BaseName(literal string) string {
	if a, err := parseRepoSpec(literal); a != nil && err == nil && a.path != "" {
		return path.Base(a.path)
	}
	return path.Base(literal)
}
