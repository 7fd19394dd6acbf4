package browser_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

var (
	errNoChromium = errors.New("this test needs chromium or google-chrome on PATH")
	closeBrowser  = func() {}
)

func TestMain(m *testing.M) {
	m.Run()
	closeBrowser()
}

// browser starts the one Chromium that all tests share.
var browser = sync.OnceValues(func() (context.Context, error) {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]), chromedp.ExecPath(path), chromedp.DisableGPU,
			chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("lang", "en-US"),
			chromedp.Flag("no-sandbox", os.Geteuid() == 0))
		allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
		ctx, cancel := chromedp.NewContext(allocator)
		closeBrowser = func() { cancel(); release() }
		return ctx, chromedp.Do(ctx)
	}
	return nil, errNoChromium
})

// tab is the page in a browser. Its methods wait for what they need, and use real mouse and key events.
type tab struct {
	testing.TB
	ctx context.Context
}

// open loads the page. An exception or a breach of the page's security policy fails the test.
func open(tb testing.TB, in instance) tab {
	tb.Helper()
	shared, err := browser()
	if errors.Is(err, errNoChromium) && os.Getenv("CI") == "" {
		tb.Skip(err)
	} else if err != nil {
		tb.Fatal(err)
	}
	ctx, cancel := chromedp.NewContext(shared, chromedp.WithNewWindow(true))
	t, console := tab{tb, ctx}, chromedp.Console(ctx)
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
	tb.Cleanup(func() { t.screenshot("end") })
	if _, err := chromedp.Call(ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}); err != nil {
		tb.Fatal(err)
	}
	t.do(chromedp.EmulateViewport(1360, 860), chromedp.Navigate(in.url))
	t.see("#toolbar h1", "general")
	return t
}

func (t tab) do(steps ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	if err := chromedp.Do(t.ctx, steps...); err != nil {
		t.Fatal(err)
	}
}

// prelude is in scope for every script.
const prelude = `
const find = (selector, text = "") =>
  [...document.querySelectorAll(selector)].findLast((node) => node.checkVisibility() && node.innerText.includes(text));
const frame = () => new Promise(requestAnimationFrame);
async function until(what, check) {
  for (const end = Date.now() + 30000; Date.now() < end; await frame()) {
    const result = check();
    if (result) return result;
  }
  throw new Error("timed out waiting for " + what + " on this page: " + document.body.innerText.replace(/\s+/g, " ").slice(-1500));
}`

// script runs the body of an async function, whose arguments are in args, and decodes its result.
func script[T any](t tab, body string, args ...any) T {
	t.Helper()
	encoded, err := json.Marshal(append([]any{}, args...))
	if err != nil {
		t.Fatal(err)
	}
	source := fmt.Sprintf("(async (args) => {%s\n%s\n})(%s)", prelude, body, encoded)
	result, err := chromedp.Run(t.ctx, chromedp.Evaluate[T](source, chromedp.EvalAwaitPromise))
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// see waits for a visible element that holds the text, and returns all its text.
func (t tab) see(selector, text string) string {
	t.Helper()
	return script[string](t, `return (await until(args.join(" with "), () => find(...args))).innerText`, selector, text)
}

func (t tab) gone(selector, text string) {
	t.Helper()
	script[bool](t, `return until("no " + args.join(" with "), () => !find(...args))`, selector, text)
}

func (t tab) count(selector string) int {
	t.Helper()
	return script[int](t, `return document.querySelectorAll(args[0]).length`, selector)
}

// click clicks the last element that holds the text, once it is uncovered and has stopped moving.
func (t tab) click(selector, text string, options ...chromedp.MouseOption) {
	t.Helper()
	at := script[[2]float64](t, `
		let last, steady = 0;
		return until("a clickable " + args.join(" with "), () => {
			const node = find(...args);
			if (!node || node.ariaBusy) return false;
			node.scrollIntoView({block: "nearest"});
			const {x, y, width, height} = node.getBoundingClientRect();
			const at = [x + width / 2, y + height / 2];
			steady = String(at) === last ? steady + 1 : 0;
			last = String(at);
			return steady >= 3 && node.contains(document.elementFromPoint(...at)) && at;
		})`, selector, text)
	t.do(chromedp.MouseClickXY(at[0], at[1], options...))
}

// press types keys. chromedp.KeyEvent would insert a key's text even where the page prevents that.
func (t tab) press(keys ...string) {
	t.Helper()
	for _, r := range strings.Join(keys, "") {
		key := kb.Keys[r]
		for _, kind := range []input.DispatchKeyEventType{input.DispatchKeyEventTypeKeyDown, input.DispatchKeyEventTypeKeyUp} {
			event := input.DispatchKeyEventParams{Type: kind, Key: key.Key, Code: key.Code, Text: key.Text, WindowsVirtualKeyCode: key.Windows}
			if _, err := chromedp.Call(t.ctx, input.DispatchKeyEvent, event); err != nil {
				t.Fatal(err)
			}
		}
	}
}

// send pastes a message or a whole command into the composer, and presses Enter.
func (t tab) send(line string) {
	t.Helper()
	t.click("#message-box", "")
	if _, err := chromedp.Call(t.ctx, input.InsertText, input.InsertTextParams{Text: line}); err != nil {
		t.Fatal(err)
	}
	t.press(kb.Enter)
}

func (t tab) actAs(username string) {
	t.Helper()
	t.click("#people .name", username)
	t.see(`#people [aria-pressed="true"]`, username)
}

func (t tab) restartBot() {
	t.Helper()
	t.click("#toolbar button", "Restart bot")
	t.see(".toast", "Restarted")
}

func (t tab) skipAhead(by string) {
	t.Helper()
	t.click("#toolbar button", by)
	t.see(".toast", "Skipped "+by)
}

// screenshot saves a picture in the folder that PLAYGROUND_SCREENSHOTS names, if any.
func (t tab) screenshot(name string) {
	t.Helper()
	dir := os.Getenv("PLAYGROUND_SCREENSHOTS")
	if dir == "" {
		return
	}
	picture, err := chromedp.Run(t.ctx, chromedp.CaptureScreenshot())
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, strings.ReplaceAll(t.Name(), "/", "-")+"-"+name+".png"), picture, 0o600)
	}
	if err != nil {
		t.Error(err)
	}
}
