package integration

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"
)

// resource is an entry of a discovery document.
type resource struct {
	Name, Kind string
	Namespaced bool
}

var (
	// discoveryCache caches the resources of the shared cluster by API path.
	discoveryCache sync.Map

	apiVersionPattern = regexp.MustCompile(`^([a-z\d][-a-z\d.]*/)?[a-z\d]+$`)
	namespacePattern  = regexp.MustCompile(`^[a-z\d]([-a-z\d]{0,61}[a-z\d])?$`)
	// clusterDependentError matches the errors that another cluster might not return for the same object.
	clusterDependentError = regexp.MustCompile(`no PriorityClass with name|RuntimeClass "[^"]*" not found|` +
		`already exists|not in the valid range|does not match the current range|failed to allocate|` +
		`not configured on this cluster`)
)

// dryRunCreate returns the server's validation error for a JSON object, like kubectl create --dry-run=server.
// An object in a namespace that could exist is tried in the default one.
func (c cluster) dryRunCreate(t *testing.T, text string) error {
	var object map[string]any
	if err := json.Unmarshal([]byte(text), &object); err != nil {
		return err
	}
	apiVersion, _ := object["apiVersion"].(string)
	kind, _ := object["kind"].(string)
	path, found := c.findResource(t, apiVersion, kind)
	if found == nil {
		return fmt.Errorf("no matches for kind %q in version %q", kind, apiVersion)
	}
	if found.Namespaced {
		path += "/namespaces/default"
		metadata, _ := object["metadata"].(map[string]any)
		if namespace, _ := metadata["namespace"].(string); namespacePattern.MatchString(namespace) {
			delete(metadata, "namespace")
		}
	}
	body, err := json.Marshal(object)
	requireNoError(t, err)
	path += "/" + found.Name + "?dryRun=All&fieldValidation=Strict"
	status, response, err := c.Request(t.Context(), http.MethodPost, path, body)
	if errors.Is(err, io.EOF) {
		return err // The server closes the connection for the few invalid objects that make its own code fail.
	}
	requireNoError(t, err)
	if status < http.StatusMultipleChoices {
		return nil
	}
	var failure struct{ Message string }
	requireNoError(t, json.Unmarshal(response, &failure))
	return errors.New(failure.Message)
}

// findResource returns the path of an apiVersion, and its resource of a kind or nil.
func (c cluster) findResource(t *testing.T, apiVersion, kind string) (string, *resource) {
	if !apiVersionPattern.MatchString(apiVersion) {
		return "", nil
	}
	path := "/api/" + apiVersion
	if strings.Contains(apiVersion, "/") {
		path = "/apis/" + apiVersion
	}
	if _, known := discoveryCache.Load(path); !known {
		status, response, err := c.Request(t.Context(), http.MethodGet, path, nil)
		requireNoError(t, err)
		var list struct{ Resources []resource }
		if status == http.StatusOK {
			requireNoError(t, json.Unmarshal(response, &list))
		}
		discoveryCache.Store(path, list.Resources)
	}
	stored, _ := discoveryCache.Load(path)
	resources, _ := stored.([]resource)
	for _, r := range resources {
		if r.Kind == kind && !strings.Contains(r.Name, "/") {
			return path, &r
		}
	}
	return "", nil
}

// detectionStats counts how many of the objects that the server rejects are also rejected by yisp.
type detectionStats struct {
	total, rejected, detected int
	// clusterDependent counts the rejections that depend on the cluster's state, which rejected excludes.
	clusterDependent int
}

// compareResults validates a JSON object with yisp and the server. It fails the test for a false positive, and logs a
// false negative.
func (s *detectionStats) compareResults(t *testing.T, c cluster, object, change string) {
	yispErr, serverErr := validateManifest(t, object, caseDirectory.WidgetCRD()), c.dryRunCreate(t, object)
	s.total++
	switch {
	case serverErr == nil && yispErr != nil:
		firstLine, _, _ := strings.Cut(yispErr.Error(), "\n")
		t.Errorf("false positive, %s: %s", change, firstLine)
	case serverErr == nil:
	case yispErr != nil:
		s.rejected++
		s.detected++
	case clusterDependentError.MatchString(serverErr.Error()):
		s.clusterDependent++
	default:
		s.rejected++
		firstLine, _, _ := strings.Cut(serverErr.Error(), "\n")
		t.Logf("false negative, %s: %.400s", change, firstLine)
	}
}

// assertDetectionRate fails the test if yisp detected less than minPercent of the objects that the server rejected.
func (s *detectionStats) assertDetectionRate(t *testing.T, minPercent float64) {
	percent := 100 * float64(s.detected) / float64(max(s.rejected, 1))
	t.Logf("of %d objects the server rejected %d, and yisp detected %d (%.1f%%); %d more depend on the cluster",
		s.total, s.rejected, s.detected, percent, s.clusterDependent)
	if percent < minPercent {
		t.Errorf("the detection rate is %.1f%%, expected at least %v%%", percent, minPercent)
	}
}
