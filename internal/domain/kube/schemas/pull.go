package schemas

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"yisp/internal/domain"
	"yisp/internal/parallel"
	"yisp/internal/program"
	"yisp/value"
)

// Pull reads a cluster's OpenAPI v3 and discovery documents by running kubectl with flags.
func Pull(ctx context.Context, flags []string) (*domain.PulledSchemas, error) {
	client := clusterClient{kubectlFlags: flags}
	version, err := client.get(ctx, "/version")
	if err != nil {
		return nil, err
	}
	index, err := client.get(ctx, "/openapi/v3")
	if err != nil {
		return nil, err
	}
	paths := slices.DeleteFunc(index.Get("paths").Names(), func(path string) bool { return !isGroupVersion(path) })
	slices.Sort(paths)
	unavailable := client.findUnavailableAPIs(ctx, paths)

	type response struct {
		api API
		err error
	}
	responses := parallel.MapOrdered(len(paths), func(i int) response {
		api, err := client.getAPI(ctx, paths[i])
		return response{api: api, err: err}
	})
	pulled := &domain.PulledSchemas{
		FileName:        "cluster" + domain.SchemaExtension,
		Source:          "Kubernetes " + version.Get("gitVersion").Str(),
		UnavailableAPIs: unavailable,
	}
	var apis []API
	for i, response := range responses {
		switch {
		case response.err == nil:
			apis = append(apis, response.api)
		case ctx.Err() == nil && isUnavailable(response.err):
			pulled.UnavailableAPIs = append(pulled.UnavailableAPIs, strings.TrimPrefix(paths[i], "apis/"))
		default:
			return nil, response.err
		}
	}
	pulled.Data, pulled.TypeCount, err = BuildSchemaSet(ctx, pulled.Source, apis)
	if err != nil {
		return nil, err
	}
	if pulled.TypeCount == 0 {
		return nil, errors.New("the cluster publishes no schemas")
	}
	return pulled, nil
}

// findUnavailableAPIs returns the APIs that have been unavailable for so long that the server publishes no schemas for
// them. The result is informational, so errors are ignored.
func (c clusterClient) findUnavailableAPIs(ctx context.Context, published []string) []string {
	groups, _ := c.get(ctx, "/apis")
	var unavailable []string
	for _, group := range groups.Get("groups").Items() {
		for _, version := range group.Get("versions").Items() {
			name := version.Get("groupVersion").Str()
			if slices.Contains(published, "apis/"+name) {
				continue
			}
			if _, err := c.get(ctx, "/apis/"+name); err != nil && isUnavailable(err) {
				unavailable = append(unavailable, name)
			}
		}
	}
	return unavailable
}

// isUnavailable reports whether err is the server's response for an unavailable aggregated API.
func isUnavailable(err error) bool { return strings.Contains(err.Error(), "(ServiceUnavailable)") }

// isGroupVersion reports whether path, from the OpenAPI index, is api/v1 or apis/GROUP/VERSION. No others have kinds.
func isGroupVersion(path string) bool {
	return path == "api/v1" || (strings.HasPrefix(path, "apis/") && strings.Count(path, "/") == 2)
}

// clusterClient reaches an API server through kubectl, so that the user's authentication setup applies.
type clusterClient struct {
	kubectlFlags []string
}

func (c clusterClient) get(ctx context.Context, path string) (value.Value, error) {
	kubectl := program.Command{Name: "kubectl", Args: slices.Concat(c.kubectlFlags, []string{"get", "--raw", path})}
	output, err := kubectl.Run(ctx)
	if err != nil {
		return value.Value{}, fmt.Errorf("cannot read %s from the cluster: %w", path, err)
	}
	doc, err := parseJSON(string(output))
	if err != nil {
		// The error is not wrapped, because its position is in no file of the user's.
		return value.Value{}, fmt.Errorf("the cluster's response for %s is %s", path, err.Error())
	}
	return doc, nil
}

func (c clusterClient) getAPI(ctx context.Context, path string) (API, error) {
	openAPI, err := c.get(ctx, "/openapi/v3/"+path)
	if err != nil {
		return API{}, err
	}
	discovery, err := c.get(ctx, "/"+path)
	return API{OpenAPI: openAPI, Discovery: discovery}, err
}
