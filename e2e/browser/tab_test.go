package browser_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

// closers end the browsers that the tests have shared.
var closers = make(chan func(), 2)

func TestMain(m *testing.M) {
	m.Run()
	for len(closers) > 0 {
		(<-closers)()
	}
}

// findProgram skips the test if none of the programs is installed, but in CI fails it.
func findProgram(tb testing.TB, names ...string) string {
	tb.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	giveUp := tb.Skipf
	if os.Getenv("CI") != "" {
		giveUp = tb.Fatalf
	}
	giveUp("this test needs one of %v on PATH", names)
	return ""
}

// window is what a tab needs of a browser. An exception in it, or a breach of the page's security policy, fails its test.
type window interface {
	navigate(url string) error
	reload() error
	resize(width, height int) error
	// evaluate awaits an expression whose value is a string.
	evaluate(source string) (string, error)
	click(x, y float64, right bool) error
	// press takes a character, or one of the keys of package kb.
	press(key rune) error
	paste(text string) error
	chooseFile(selector, path string) error
	capture() ([]byte, error)
}

// tab is the page in a browser. Its methods wait for what they need, and use real mouse and key events.
type tab struct {
	testing.TB
	window window
}

// open loads the page in Chromium, unless the test runs under TestInFirefox or PLAYGROUND_BROWSER is firefox.
func open(tb testing.TB, in instance) tab {
	tb.Helper()
	newWindow := newChromiumWindow
	if strings.HasPrefix(tb.Name(), "TestInFirefox/") || os.Getenv("PLAYGROUND_BROWSER") == "firefox" {
		newWindow = newFirefoxWindow
	}
	t := tab{tb, newWindow(tb)}
	tb.Cleanup(func() { t.screenshot("end") })
	t.resize(1360, 860)
	t.must(t.window.navigate(in.url))
	t.see("#toolbar h1", "general")
	return t
}

func (t tab) must(err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (t tab) reload() {
	t.Helper()
	t.must(t.window.reload())
}

func (t tab) resize(width, height int) {
	t.Helper()
	t.must(t.window.resize(width, height))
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
func script[T any](t tab, body string, args ...any) (result T) {
	t.Helper()
	encoded, err := json.Marshal(append([]any{}, args...))
	t.must(err)
	text, err := t.window.evaluate(fmt.Sprintf("(async (args) => {%s\n%s\n})(%s).then(JSON.stringify)", prelude, body, encoded))
	t.must(err)
	t.must(json.Unmarshal([]byte(text), &result))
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

// holds waits for a visible input with exactly this value.
func (t tab) holds(selector, value string) {
	t.Helper()
	script[bool](t, `return until(args.join(" holding "), () => find(args[0])?.value === args[1])`, selector, value)
}

func (t tab) click(selector, text string) {
	t.Helper()
	t.hit(selector, text, false)
}

func (t tab) rightClick(selector, text string) {
	t.Helper()
	t.hit(selector, text, true)
}

// hit clicks again, as a person would, if the element moved or was redrawn between the aim and the click.
func (t tab) hit(selector, text string, right bool) {
	t.Helper()
	for range 10 {
		at := t.aim(selector, text)
		script[bool](t, holdBackMiss, right)
		t.must(t.window.click(at[0], at[1], right))
		if script[bool](t, `aimed.guard.abort(); return !aimed.missed`) {
			return
		}
	}
	t.Fatalf("every click missed %s with %s", selector, text)
}

// holdBackMiss keeps a click that misses from whatever has taken the element's place.
// A context menu opens at the press, so the release of the right button may land anywhere.
const holdBackMiss = `
const deciding = args[0] ? ["pointerdown"] : ["pointerdown", "pointerup"];
aimed.guard = new AbortController();
for (const type of ["pointerdown", "mousedown", "contextmenu", "pointerup", "mouseup", "click"]) {
  addEventListener(type, (event) => {
    aimed.missed ||= deciding.includes(type) && !aimed.node.contains(event.target);
    if (!aimed.missed) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }, {capture: true, signal: aimed.guard.signal});
}
return true`

// choose takes an item from an element's context menu.
func (t tab) choose(selector, text, item string) {
	t.Helper()
	t.rightClick(selector, text)
	t.click(`[role="menuitem"]`, item)
}

// aim finds the middle of the last element that holds the text, once it is uncovered and has stopped moving.
func (t tab) aim(selector, text string) [2]float64 {
	t.Helper()
	return script[[2]float64](t, `
		let last, steady = 0;
		return until("a clickable " + args.join(" with "), () => {
			const node = find(...args);
			if (!node || node.ariaBusy) return false;
			node.scrollIntoView({block: "nearest"});
			const {x, y, width, height} = node.getBoundingClientRect();
			const at = [x + width / 2, y + height / 2];
			steady = String(at) === last ? steady + 1 : 0;
			last = String(at);
			window.aimed = {node};
			return steady >= 3 && node.contains(document.elementFromPoint(...at)) && at;
		})`, selector, text)
}

func (t tab) press(keys ...string) {
	t.Helper()
	for _, key := range strings.Join(keys, "") {
		t.must(t.window.press(key))
	}
}

func (t tab) paste(text string) {
	t.Helper()
	t.must(t.window.paste(text))
}

// send pastes a message or a whole command into the composer, and presses Enter.
func (t tab) send(line string) {
	t.Helper()
	t.click("#message-box", "")
	t.paste(line)
	t.press(kb.Enter)
}

// chooseFile gives a file input a picture with this name.
func (t tab) chooseFile(selector, name string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	t.must(os.WriteFile(path, picture(), 0o600))
	script[bool](t, `return until(args[0], () => document.querySelector(args[0]) !== null)`, selector)
	t.must(t.window.chooseFile(selector, path))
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
	picture, err := t.window.capture()
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, strings.ReplaceAll(t.Name(), "/", "-")+"-"+name+".png"), picture, 0o600)
	}
	if err != nil {
		t.Error(err)
	}
}
