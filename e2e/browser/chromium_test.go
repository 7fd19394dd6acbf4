package browser_test

import (
	"context"
	"os"
	"slices"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// chromium is the one Chromium that all tests share.
var chromium struct {
	once sync.Once
	ctx  context.Context
	err  error
}

func startChromium(path string) (context.Context, error) {
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]), chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("lang", "en-US"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, cancel := chromedp.NewContext(allocator)
	closers <- func() { cancel(); release() }
	return ctx, chromedp.Do(ctx)
}

type chromiumWindow struct{ ctx context.Context }

func newChromiumWindow(tb testing.TB) window {
	tb.Helper()
	path := findProgram(tb, "chromium", "chromium-browser", "google-chrome")
	chromium.once.Do(func() { chromium.ctx, chromium.err = startChromium(path) })
	if chromium.err != nil {
		tb.Fatal(chromium.err)
	}
	ctx, cancel := chromedp.NewContext(chromium.ctx, chromedp.WithNewWindow(true))
	console := chromedp.Console(ctx)
	var watching sync.WaitGroup
	watching.Go(func() {
		for message, err := range console {
			if err != nil {
				return // the tab has closed
			}
			if message.IsException() || message.Source == "security" {
				tb.Errorf("the page reported: %s (%s:%d)", message.Text, message.URL, message.Line+1)
			}
		}
	})
	tb.Cleanup(watching.Wait)
	tb.Cleanup(cancel)
	if _, err := chromedp.Call(ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}); err != nil {
		tb.Fatal(err)
	}
	return chromiumWindow{ctx}
}

func (w chromiumWindow) navigate(url string) error { return chromedp.Do(w.ctx, chromedp.Navigate(url)) }

func (w chromiumWindow) reload() error { return chromedp.Do(w.ctx, chromedp.Reload()) }

func (w chromiumWindow) resize(width, height int) error {
	return chromedp.Do(w.ctx, chromedp.EmulateViewport(int64(width), int64(height)))
}

func (w chromiumWindow) evaluate(source string) (string, error) {
	return chromedp.Run(w.ctx, chromedp.Evaluate[string](source, chromedp.EvalAwaitPromise))
}

func (w chromiumWindow) click(x, y float64, right bool) error {
	button := chromedp.ButtonLeft
	if right {
		button = chromedp.ButtonRight
	}
	return chromedp.Do(w.ctx, chromedp.MouseClickXY(x, y, button))
}

// chromedp.KeyEvent would insert a key's text even where the page prevents that.
func (w chromiumWindow) press(r rune) error {
	key := kb.Keys[r]
	for _, kind := range []input.DispatchKeyEventType{input.DispatchKeyEventTypeKeyDown, input.DispatchKeyEventTypeKeyUp} {
		event := input.DispatchKeyEventParams{Type: kind, Key: key.Key, Code: key.Code, Text: key.Text, WindowsVirtualKeyCode: key.Windows}
		if _, err := chromedp.Call(w.ctx, input.DispatchKeyEvent, event); err != nil {
			return err
		}
	}
	return nil
}

func (w chromiumWindow) paste(text string) error {
	_, err := chromedp.Call(w.ctx, input.InsertText, input.InsertTextParams{Text: text})
	return err
}

func (w chromiumWindow) chooseFile(selector, path string) error {
	return chromedp.Do(w.ctx, chromedp.SetUploadFiles(chromedp.CSS(selector), []string{path}))
}

func (w chromiumWindow) capture() ([]byte, error) {
	return chromedp.Run(w.ctx, chromedp.CaptureScreenshot())
}
