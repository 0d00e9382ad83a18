package report

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/crawlsample/crawlsample/internal/testenv"
)

func browser(t *testing.T) context.Context {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testenv.Program(t, "chromium")), chromedp.DisableGPU, chromedp.WSURLReadTimeout(time.Minute),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // Chromium does not start as root otherwise
	}
	ctx, stopWaiting := context.WithTimeout(context.Background(), 2*time.Minute)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() { closeTab(); stopBrowser(); stopWaiting() })
	return ctx
}

// look is what a reader would see of the page.
type look struct {
	Title, Heading, Text string
	Overflow, Intruders  int
	Plots                int
	SmallestPlotText     float64
	Dark                 bool
}

const lookScript = `(() => {
	const plots = [...document.querySelectorAll('figure > svg')];
	const texts = plots.flatMap(p => [...p.querySelectorAll('text')]);
	return {
		Title: document.title, Heading: document.querySelector('.answer').innerText, Text: document.body.innerText,
		Overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
		Intruders: document.querySelectorAll('script, img').length,
		Plots: plots.filter(p => p.getBoundingClientRect().width > 200).length,
		SmallestPlotText: Math.min(...texts.map(t => t.getBoundingClientRect().height)),
		Dark: parseInt(getComputedStyle(document.body).color.slice(4)) > 128,
	};
})()`

func TestThePageInChromium(t *testing.T) {
	ctx := browser(t)
	var otherRequests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			otherRequests.Add(1)
		} else if err := HTML(w, Run{Command: "crawlsample estimate " + hostile, Result: fixture()}); err != nil {
			t.Error(err)
		}
	}))
	defer server.Close()

	for _, view := range []struct {
		width         int64
		media, scheme string
		dark          bool
	}{{1280, "screen", "light", false}, {1280, "screen", "dark", true}, {340, "screen", "dark", true}, {720, "print", "dark", false}} {
		_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Media: view.media, Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: view.scheme}},
		})
		if err := errors.Join(err, chromedp.Do(ctx, chromedp.EmulateViewport(view.width, 800), chromedp.Navigate(server.URL))); err != nil {
			t.Fatal(err)
		}
		got, err := chromedp.Run(ctx, chromedp.Evaluate[look](lookScript))
		if err != nil {
			t.Fatal(err)
		}
		if want := "12.3% of the accounts with an answer"; got.Heading != want {
			t.Errorf("the answer is %q, want %q", got.Heading, want)
		}
		if got.Title != "A poll of demo" || got.Intruders > 0 || !strings.Contains(got.Text, "<script>") {
			t.Errorf("a site's text did not stay text: %+v", got)
		}
		if got.Text = ""; got.Overflow > 0 || got.Plots != 2 || got.SmallestPlotText < 8 || got.Dark != view.dark {
			t.Errorf("%+v looks wrong: %+v", view, got)
		}
	}
	if n := otherRequests.Load(); n > 0 {
		t.Errorf("the page asked for %d more files", n)
	}
}
