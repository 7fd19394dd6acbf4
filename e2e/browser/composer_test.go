package browser_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/buttonwood-go/buttonwood/commands/spoiler"
	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/playground"
)

func TestAPastedValueMayHoldAnOptionsName(t *testing.T) {
	t.Parallel()
	in := start(t, playground.Config{NoBot: true})
	page := open(t, in)
	register(in, page, `[{"name":"remind","description":"x","options":[
		{"type":3,"name":"in","description":"x","required":true},{"type":3,"name":"text","description":"x","required":true}]},
		{"name":"hide","description":"x","options":[
		{"type":3,"name":"text","description":"x","required":true},{"type":3,"name":"hint","description":"x"}]}]`)
	page.see(".suggestion", "/remind")
	for line, want := range map[string]string{
		"/hide text:Her last text: I did it":   "text=Her last text: I did it",
		"/hide Her last text: I did it":        "text=Her last text: I did it",
		"/hide text:a TEXT:b hint:c text:d":    "text=a TEXT:b|hint=c text:d",
		"/hide plain\nhint:two":                "text=plain|hint=two",
		"/hide text:at 10:30 see https://a.b":  "text=at 10:30 see https://a.b",
		"/remind in:10m text:due in: 2d":       "in=10m|text=due in: 2d",
		"/remind in: 10m text: due in: 2d":     "in=10m|text=due in: 2d",
		"/remind text:due in: 2d":              "text=due|in=2d",
		"/remind text:due in: 2d in:10m":       "text=due in: 2d|in=10m",
		"  /Remind water the plants IN:1 hour": "text=water the plants|in=1 hour",
	} {
		got := script[string](page, `return (await import("./js/commands.js")).parseLine(args[0]).values.map((pair) => pair.join("=")).join("|")`, line)
		if got != want {
			t.Errorf("%q\n got %q\nwant %q", line, got, want)
		}
	}
}

func TestEnterSendsWhatWasTyped(t *testing.T) {
	t.Parallel()
	page := open(t, startWith(t, newShowcase().plugin()))
	page.send("/echo text:Her last text: I did it")
	page.see(".embed-title", "Her last text: I did it")
	page.press("/echo ")
	page.paste("text:Pasted text: too")
	page.press("stray", kb.Enter)
	page.see("#hint", "This text belongs to no option.")
	page.press(strings.Repeat(kb.Backspace, len("stray")), kb.Enter)
	if got := page.see(".embed-title", "Pasted"); got != "Pasted text: too" {
		t.Errorf("options pasted after the name were sent as %q", got)
	}

	for _, text := range []string{"suspect #2", "meet me @", "ask @m"} {
		page.press("/echo ", text, kb.Enter)
		if got := page.see(".embed-title", text); got != text {
			t.Errorf("the option %q was sent as %q", text, got)
		}
		page.press("So ", text, kb.Enter)
		if got := page.see(".markdown", "So "+text); got != "So "+text {
			t.Errorf("the message %q was sent as %q", "So "+text, got)
		}
	}
	page.press("see #2", kb.ArrowDown, kb.Enter)
	page.holds("#message-box", "see #log-2 ")
}

func TestADraftIsKept(t *testing.T) {
	t.Parallel()
	in := startWith(t, spoiler.Plugin, newShowcase().plugin())
	page := open(t, in)
	const draft = "half a thought"
	page.press(draft)
	page.click(".suggestion", "/spoiler")
	page.see(".message", "posted a spoiler")
	page.holds("#message-box", draft)

	page.click(`[aria-label="Commands"]`, "")
	page.click("#picker .option", "/echo")
	page.press("half a command")
	page.click(".suggestion", "/layout")
	page.see(".container", "Release notes")
	page.holds(".pill textarea", "half a command")

	page.click(".channel", "random")
	page.see("#welcome", "#random")
	page.holds("#message-box", "")
	page.click(".channel", "general")
	page.holds(".pill textarea", "half a command")
	page.reload()
	page.holds(".pill textarea", "half a command")
	page.click(`[aria-label="Send"]`, "")
	page.see(".embed-title", "half a command")
	page.holds("#message-box", draft)

	page.must(in.stop())
	page.see("#bot", "Offline")
	page.press(kb.Enter)
	page.see(".toast", "The playground is not running.")
	page.holds("#message-box", draft)
}

func TestACommandThatGotNoAnswerComesBack(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	page := open(t, start(t, playground.Config{Plugins: []framework.Plugin{spoiler.Plugin}, Files: os.DirFS(dir)}))
	settings := filepath.Join(dir, "bot.toml")
	page.must(os.WriteFile(settings, []byte("[nonsense]"), 0o600))
	page.click("#toolbar button", "Restart bot")
	page.see("#bot", "Failed to start")

	page.send("/spoiler text:A long secret")
	page.see("#outbox", "The application did not respond")
	page.holds(".pill textarea", "A long secret")
	page.press(kb.Escape)
	page.click("#outbox button", "Edit the command")

	page.must(os.Remove(settings))
	page.restartBot()
	page.click(`[aria-label="Send"]`, "")
	page.click(".message button", "Reveal")
	page.see(".message[data-private]", "A long secret")
}

func TestReplyAttachEditAndPin(t *testing.T) {
	t.Parallel()
	page := open(t, start(t, playground.Config{NoBot: true}))
	page.send("Any pictures?")
	page.see(".message", "Any pictures?")
	page.actAs("member")
	page.choose(".message", "Any pictures?", "Reply")
	page.see("#enclosures", "Replying to owner")
	page.chooseFile("#attach", "sky.png")
	page.see("#enclosures", "sky.png")
	page.press("Hear")
	page.screenshot("writing")
	page.press(kb.Enter)
	page.see(".message .origin", "Any pictures?")
	seePicture(page, ".message img.picture")
	page.gone("#enclosures .chip", "")

	page.choose(".message .markdown", "Hear", "Edit Message")
	page.holds("dialog textarea", "Hear")
	page.press(kb.End, kb.Backspace, kb.Backspace, "re, @owner")
	page.click("dialog button", "Save")
	page.see(".message", "Here, @owner(edited)")

	page.actAs("owner")
	page.choose(".message[data-mentioned]", "Here", "Pin Message")
	page.see(".message .system", "owner pinned a message.")
	page.see(".pinned", "")
	page.screenshot("pinned")
	page.choose(".message", "Pinned", "Unpin Message")
	page.gone(".pinned", "")
}
