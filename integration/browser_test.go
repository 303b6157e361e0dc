package integration

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"yisp/internal/testbed"
)

// startBrowser starts a headless Chromium that lasts as long as the test.
func startBrowser(t *testing.T) context.Context {
	t.Helper()
	testbed.RequirePrograms(t, "chromium")
	program, err := exec.LookPath("chromium")
	requireNoError(t, err)
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program),
		chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium does not start as root with its sandbox.
	)
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(release)
	browser, stop := chromedp.NewContext(allocator)
	t.Cleanup(stop)
	requireNoError(t, chromedp.Do(browser))
	return browser
}

// browserTab is one open page.
type browserTab struct {
	t   *testing.T
	ctx context.Context
}

// openPage opens a page from a file. The test fails if the page throws, logs, or requests another URL.
func openPage(t *testing.T, browser context.Context, html string) browserTab {
	t.Helper()
	pageURL := "file://" + filepath.Join(files{"page.html": html}.write(t, t.TempDir()), "page.html")
	ctx, closeTab := chromedp.NewContext(browser)
	var mu sync.Mutex
	var pageErrors []string
	requireNoError(t, chromedp.Listen(ctx, func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch event := event.(type) {
		case *runtime.EventExceptionThrown:
			pageErrors = append(pageErrors, event.ExceptionDetails.Exception.Description)
		case *log.EventEntryAdded:
			pageErrors = append(pageErrors, event.Entry.Text)
		case *network.EventRequestWillBeSent:
			if event.Request.URL != pageURL && event.Request.URL != "data:," {
				pageErrors = append(pageErrors, "unexpected request for "+event.Request.URL)
			}
		}
	}))
	t.Cleanup(func() {
		closeTab()
		mu.Lock()
		defer mu.Unlock()
		for _, pageError := range pageErrors {
			t.Errorf("browser error: %s", pageError)
		}
	})
	requireNoError(t, chromedp.Do(ctx, chromedp.EmulateViewport(1400, 900), chromedp.Navigate(pageURL)))
	return browserTab{t: t, ctx: ctx}
}

func evaluateScript[T any](p browserTab, expression string) T {
	p.t.Helper()
	result, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](expression))
	requireNoError(p.t, err)
	return result
}

// getText returns the text of each element that a selector matches, on a line of its own.
func (p browserTab) getText(selector string) string {
	p.t.Helper()
	all := "[...document.querySelectorAll(" + strconv.Quote(selector) + ")]"
	return evaluateScript[string](p, all+`.map(found => found.textContent).join("\n")`)
}

// getSelectedRow returns the text of the selected row of a list.
func (p browserTab) getSelectedRow(list string) string {
	p.t.Helper()
	return p.getText(list + " [aria-selected=true]")
}

func (p browserTab) pressKeys(keys string) {
	p.t.Helper()
	requireNoError(p.t, chromedp.Do(p.ctx, chromedp.KeyEvent(keys)))
}

// search focuses the search box with its shortcut, and types. Unlike a keyboard, chromedp types the slash too.
func (p browserTab) search(text string) {
	p.t.Helper()
	p.pressKeys("/" + kb.Backspace + text)
}

// click clicks with the mouse on the first element that a selector matches and that contains text.
func (p browserTab) click(selector, text string) {
	p.t.Helper()
	box := evaluateScript[[2]float64](p, `(box => [box.x + 5, box.y + box.height / 2])(
		[...document.querySelectorAll(`+strconv.Quote(selector)+`)]
			.find(found => found.textContent.includes(`+strconv.Quote(text)+`)).getBoundingClientRect())`)
	requireNoError(p.t, chromedp.Do(p.ctx, chromedp.MouseClickXY(box[0], box[1])))
}

func assertEqual[T comparable](t *testing.T, actual, expected T) {
	t.Helper()
	if actual != expected {
		t.Errorf("got\n%v\nexpected\n%v", actual, expected)
	}
}
