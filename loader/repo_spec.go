package loader

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"yisp/internal/diag"
)

// repoSpec is a path in a git repository, in Kustomize's syntax: REPOSITORY//PATH?ref=REF.
type repoSpec struct {
	gitSource
	path       string // within the repository
	query      string // the source text, including the question mark
	ref        string // empty for the default branch
	submodules bool
	timeout    time.Duration
	likelihood repositoryLikelihood
}

// repositoryLikelihood is how likely an address is to refer to a repository. An https URL may also refer to a plain
// file.
type repositoryLikelihood uint8

const (
	confidencePossible repositoryLikelihood = iota // only a request to the server can determine it
	confidenceLikely                               // it has a ref, //, .git or _git, or is on GitHub
	confidenceCertain                              // it cannot be downloaded
)

var (
	// Kustomize accepts GitHub addresses without a scheme, and with either / or : after the host.
	githubPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?i)(https?://|ssh://)?([^/@]+@)?github\.com(/|:(?:[0-9]+/)?)`)
	})
	// A ref follows git's naming rules, and cannot be interpreted as an option or a refspec.
	refPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[^-+\x00-\x20\x7f:~^?*[\\#][^\x00-\x20\x7f:~^?*[\\#]*$`)
	})
)

func cutPrefixFold(text, prefix string) (rest string, found bool) {
	if len(text) < len(prefix) || !strings.EqualFold(text[:len(prefix)], prefix) {
		return text, false
	}
	return text[len(prefix):], true
}

func hasPrefixFold(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool {
		_, found := cutPrefixFold(text, prefix)
		return found
	})
}

// hasGitScheme reports whether path can only be a git address.
func hasGitScheme(path string) bool { return hasPrefixFold(path, "git::", "ssh://", "file://") }

// isSchemelessRepoSpec reports whether a path has the form of a git address with no scheme.
func isSchemelessRepoSpec(path string) bool {
	return hasPrefixFold(path, "github.com/", "github.com:", "git@github.com/") || hasSCPSyntax(path)
}

// parseRepoSpec returns nil if literal is not a git address. On error, only the confidence of the result is valid. The
// error quotes no part that may contain credentials.
func parseRepoSpec(literal string) (*repoSpec, error) {
	if !isHTTP(literal) && !hasGitScheme(literal) && !isSchemelessRepoSpec(literal) {
		return nil, nil
	}
	text, _ := cutPrefixFold(literal, "git::")
	text, query, hasQuery := strings.Cut(text, "?")
	server, repoPath := splitAfterHost(expandGitHubShorthand(text))
	repository, subpath, hasDelimiter := splitRepository(repoPath, server == "file:///")

	a := &repoSpec{path: subpath, submodules: true}
	if hasQuery {
		a.query = "?" + query
	}
	var sourceErr error
	a.gitSource, sourceErr = parseGitSource(server + repository)
	err := cmp.Or(sourceErr, a.parseQuery(query))
	switch {
	case !isHTTP(literal):
		a.likelihood = confidenceCertain
	case hasDelimiter:
		a.likelihood = confidenceLikely
	case err != nil || !strings.Contains(repository, "/"):
		return nil, nil //nolint:nilerr // not a valid repository address, so it is a plain URL
	case a.ref != "":
		a.likelihood = confidenceLikely
	case hasFileExtension(repoPath):
		return nil, nil
	case a.parsedURL.Host == "github.com":
		a.likelihood = confidenceLikely
	}
	return a, err
}

// hasFileExtension distinguishes install.yaml from v1.2.
func hasFileExtension(name string) bool { return strings.Trim(path.Ext(name), ".0123456789") != "" }

// expandGitHubShorthand converts the short forms of GitHub addresses to ones that git accepts.
func expandGitHubShorthand(text string) string {
	parts := githubPattern().FindStringSubmatch(text)
	if parts == nil {
		return text
	}
	scheme, user, separator, rest := strings.ToLower(parts[1]), parts[2], parts[3], text[len(parts[0]):]
	hasPort := len(separator) > 1
	switch {
	case hasPort:
		return text
	case scheme == "ssh://" || scheme == "" && user != "":
		return cmp.Or(user, "git@") + "github.com:" + rest
	}
	return "https://" + user + "github.com/" + rest
}

// splitAfterHost splits an address after the separator that ends its host.
func splitAfterHost(text string) (server, repoPath string) {
	if hasSCPSyntax(text) {
		host, repoPath, _ := strings.Cut(text, ":")
		return host + ":", repoPath
	}
	scheme, rest, _ := strings.Cut(text, "://")
	host, repoPath, _ := strings.Cut(rest, "/")
	return strings.ToLower(scheme) + "://" + host + "/", repoPath
}

// splitRepository splits repoPath into the repository and the path within it. Without a delimiter, the repository is
// the first two segments, or the whole path if isOnDisk.
func splitRepository(repoPath string, isOnDisk bool) (repository, subpath string, hasDelimiter bool) {
	segments := strings.Split(repoPath, "/")
	azure := slices.Index(segments, "_git")
	doubleSlash := strings.Index(repoPath, "//")
	dotGit := slices.IndexFunc(segments, func(name string) bool { return strings.HasSuffix(name, ".git") })
	count := 2
	switch {
	case azure >= 0:
		count = azure + 2
	case doubleSlash > 0:
		count = strings.Count(repoPath[:doubleSlash], "/") + 1
	case dotGit >= 0:
		count = dotGit + 1
	case isOnDisk:
		count = len(segments)
	}
	count = min(count, len(segments))
	repository = strings.TrimRight(strings.Join(segments[:count], "/"), "/")
	subpath = strings.Trim(strings.Join(segments[count:], "/"), "/")
	return repository, subpath, azure >= 0 || doubleSlash > 0 || dotGit >= 0
}

// parseQuery sets the options of a. An unknown option is rejected, as a typo would silently select another commit.
func (a *repoSpec) parseQuery(query string) error {
	// A plus is literal, as in the tag v1.2.0+build.
	options, err := url.ParseQuery(strings.ReplaceAll(query, "+", "%2B"))
	if err != nil {
		return errors.New("invalid query string in the git URL")
	}
	for name := range options {
		// Terraform's addresses may have a depth, which changes no file.
		if !slices.Contains([]string{"ref", "version", "timeout", "submodules", "depth"}, name) {
			return errors.New("the query string of a git URL takes only ref, version, timeout and submodules")
		}
	}
	a.ref = cmp.Or(options.Get("ref"), options.Get("version"))
	if a.ref != "" && !refPattern().MatchString(a.ref) {
		return diag.Errorf(0, "%q is not a valid ref", a.ref).Hint("specify a branch, a tag or a full commit id")
	}
	if text := options.Get("submodules"); text != "" {
		if a.submodules, err = strconv.ParseBool(text); err != nil {
			return fmt.Errorf("submodules must be true or false, not %q", text)
		}
	}
	a.timeout, err = parseTimeout(options.Get("timeout"))
	return err
}

// parseTimeout returns zero for the default.
func parseTimeout(text string) (time.Duration, error) {
	if strings.Trim(text, "0123456789") == "" {
		text = "0" + text + "s"
	}
	timeout, err := time.ParseDuration(text)
	if err != nil || timeout < 0 {
		return 0, fmt.Errorf("timeout must be a number of seconds or a duration such as 2m, not %q", text)
	}
	return timeout, nil
}

// formatPath returns the address of subpath, or of the repository if subpath is empty, without credentials.
func (a *repoSpec) formatPath(subpath string) string {
	displayName := a.publicURL
	if subpath != "" {
		displayName += "//" + subpath
	}
	if a.ref != "" {
		displayName += "?ref=" + a.ref
	}
	return displayName
}

// lockKey returns the repository's key in the lock file.
func (a *repoSpec) lockKey() string { return a.formatPath("") }

// withPath returns the address of subpath in the same repository. It omits credentials, as it may be printed, and needs
// none, as the repository is already open.
func (a *repoSpec) withPath(subpath string) string { return a.publicURL + "//" + subpath + a.query }
