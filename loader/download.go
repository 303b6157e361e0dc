package loader

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"yisp/internal/diag"
)

const (
	maxRedirects   = 5
	defaultTimeout = 30 * time.Second
)

// download returns the content of the URL name. Its errors mention only publicName.
func (r *remoteReader) download(name, publicName string) ([]byte, error) {
	if r.Progress != nil {
		r.Progress(publicName)
	}
	timeout := cmp.Or(r.Timeout, defaultTimeout)
	ctx, cancel := context.WithTimeout(r.ctx, timeout)
	defer cancel()
	data, err := r.httpGet(ctx, name, publicName)

	var diagnostic *diag.Error
	var urlErr *url.Error
	switch {
	case err == nil || errors.As(err, &diagnostic):
		return data, err
	case r.ctx.Err() == nil && ctx.Err() != nil:
		err = fmt.Errorf("timed out after %s", timeout)
	case errors.As(err, &urlErr):
		err = urlErr.Err // the wrapper would show the query
	}
	return nil, fmt.Errorf("cannot download %s: %w", publicName, err)
}

func (r *remoteReader) httpGet(ctx context.Context, name, publicName string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, name, http.NoBody)
	if err != nil {
		return nil, err
	}
	client := http.Client{CheckRedirect: checkRedirect}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if status := response.StatusCode; status != http.StatusOK {
		return nil, fmt.Errorf("the server returned %d %s", status, http.StatusText(status))
	}
	isHTML := strings.HasPrefix(response.Header.Get("Content-Type"), "text/html")
	expectsHTML := strings.HasPrefix(path.Ext(request.URL.Path), ".htm")
	if isHTML && !expectsHTML {
		return nil, errors.New("the server sent an HTML page, such as a login form or a directory listing; the URL " +
			"must name the raw file")
	}
	return r.store.readStream(response.Body, publicName)
}

func checkRedirect(next *http.Request, previous []*http.Request) error {
	if len(previous) > maxRedirects {
		return fmt.Errorf("it exceeds the limit of %d redirects", maxRedirects)
	}
	next.Header.Del("Referer") // it would leak the query
	return validateURL(previous[len(previous)-1].URL, next.URL)
}
