package loader

import (
	"errors"
	"net/url"
	"path"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"yisp/internal/diag"
)

// gitSource is the remote that a git repository is fetched from.
type gitSource struct {
	url       string   // for git; it may contain credentials
	publicURL string   // for the lock file and for messages
	parsedURL *url.URL // for checkCrossOrigin
}

var scpPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\w[\w.-]*@[\w.-]+:`) })

// hasSCPSyntax reports whether text starts with USER@HOST:, git's scp-like syntax for ssh.
func hasSCPSyntax(text string) bool {
	return strings.Contains(text, "@") && scpPattern().MatchString(text)
}

// parseGitSource accepts only URLs that git cannot interpret as an option or as a program to run.
func parseGitSource(text string) (gitSource, error) {
	asURL := text
	if hasSCPSyntax(text) {
		asURL = "ssh://" + strings.Replace(text, ":", "/", 1)
	}
	location, err := url.Parse(asURL)
	if err != nil || strings.ContainsAny(text, "?#") || !isSafeGitURL(location) {
		return gitSource{}, diag.Errorf(0, "invalid git URL").
			Hint("the repository must be https://HOST/PATH, ssh://HOST/PATH, USER@HOST:PATH or file:///PATH")
	}
	s := gitSource{url: text, publicURL: text, parsedURL: location}
	_, hasPassword := location.User.Password()
	// The user of an https URL may be a token. That of an ssh one is part of the repository's name.
	if hasPassword || location.User != nil && location.Scheme != "ssh" {
		server, repoPath := splitAfterHost(text)
		s.publicURL = location.Scheme + "://" + server[strings.LastIndex(server, "@")+1:] + repoPath
	}
	return s, nil
}

func isSafeGitURL(u *url.URL) bool {
	parts := []string{u.User.Username(), u.Host, strings.TrimPrefix(u.Path, "/")}
	for _, part := range parts {
		if strings.HasPrefix(part, "-") || strings.ContainsFunc(part, unicode.IsControl) {
			return false
		}
	}
	switch u.Scheme {
	case "file":
		return u.Host == "" && u.User == nil && len(u.Path) > 1
	case "https", "http", "ssh":
		return u.Hostname() != "" && len(u.Path) > 1
	}
	return false
}

// checkReferenceAllowedFrom returns an error if a file at the URL from may not refer to s. For a local file, from is
// nil.
func (s gitSource) checkReferenceAllowedFrom(from *url.URL) error {
	if s.parsedURL.Scheme == "http" {
		return validateURL(from, s.parsedURL)
	}
	return checkCrossOrigin(from, s.parsedURL)
}

// resolveSubmoduleURL returns the source for a submodule URL from the .gitmodules of s.
func (s gitSource) resolveSubmoduleURL(literal string) (gitSource, error) {
	switch {
	case strings.HasPrefix(literal, "/"):
		literal = "file://" + literal
	case strings.HasPrefix(literal, "./"), strings.HasPrefix(literal, "../"):
		server, repoPath := splitAfterHost(s.url)
		literal = server + path.Join(repoPath, literal)
	}
	found, err := parseGitSource(literal)
	if err != nil {
		return gitSource{}, err
	}
	return found, found.checkReferenceAllowedFrom(s.parsedURL)
}

// redactCredentials removes the user and password of s from git's error message.
func (s gitSource) redactCredentials(err error) error {
	if s.url == s.publicURL {
		return err
	}
	message := strings.ReplaceAll(err.Error(), s.url, s.publicURL)
	// Git also prints the host alone, prefixed by the user.
	return errors.New(regexp.MustCompile(`://[^/\s]*@`).ReplaceAllString(message, "://"))
}
