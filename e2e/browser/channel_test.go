package browser_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"github.com/buttonwood-go/buttonwood/commands/spoiler"
	"github.com/buttonwood-go/buttonwood/framework/playground"
)

const (
	longChannel = 5000
	goButton    = `[{"type":1,"components":[{"type":2,"style":1,"label":"Go","custom_id":"go"}]}]`
)

// postAsBot posts in #general.
func postAsBot(in instance, page tab, bodies ...string) {
	page.Helper()
	channel := script[string](page, `return find(".channel", "general").dataset.key`)
	for _, body := range bodies {
		if got := in.asBot(page, http.MethodPost, "/channels/"+channel+"/messages", body); got.status != http.StatusOK {
			page.Fatalf("posting %s: %+v", body, got)
		}
	}
}

func openLongChannel(tb testing.TB) (instance, tab) {
	in := start(tb, playground.Config{NoBot: true})
	page := open(tb, in)
	bodies := make([]string, longChannel)
	for n := range bodies {
		components := "[]"
		if n%10 == 0 {
			components = goButton
		}
		bodies[n] = fmt.Sprintf(`{"content":"Message **%d** of many","components":%s}`, n+1, components)
	}
	page.click(".channel", "random") // drawing each as it arrives would slow the test
	page.see("#welcome", "#random")
	postAsBot(in, page, bodies...)
	page.click(".channel[data-unread]", "general")
	page.see(".message", fmt.Sprintf("Message %d of", longChannel))
	return in, page
}

func TestLongChannelDrawsOnlyAWindow(t *testing.T) {
	t.Parallel()
	in, page := openLongChannel(t)
	const (
		topNode    = `[...document.querySelectorAll(".message")].find((node) => node.getBoundingClientRect().top > 60)`
		topMessage = `Number(` + topNode + `.querySelector("strong").textContent)`
	)
	tops := script[[]int](page, `
		const tops = [];
		while (tops.length < 30) {
			find("#timeline").scrollTop += tops.length < 20 ? -500 : 500;
			await frame();
			await frame();
			tops.push(`+topMessage+`);
		}
		return tops;`)
	for i := 1; i < len(tops); i++ {
		moved := tops[i-1] - tops[i]
		if i >= 20 {
			moved = -moved
		}
		if moved < 14 || moved > 20 {
			t.Fatalf("scrolling up, then down, must move evenly through the messages, got %v", tops)
		}
	}
	if n := page.count(".message"); n > 200 {
		t.Errorf("%d messages are drawn", n)
	}

	postAsBot(in, page, `{"content":"The newest"}`)
	in.asBot(t, http.MethodGet, "/not/covered", "")
	page.see("#violations", "/not/covered") // so the message has arrived too
	if top := script[int](page, "return "+topMessage); top != tops[len(tops)-1] {
		t.Errorf("a new message moved the view from message %d to %d", tops[len(tops)-1], top)
	}
	topID := script[string](page, "return "+topNode+".dataset.key")
	page.screenshot("older")
	page.click("#jump", "")
	page.see(".message", "The newest")
	page.gone("#jump", "")

	old := script[string](page, `return "https://discord.com/channels/1/" + find(".channel[aria-current]").dataset.key + "/" + args[0]`, topID)
	page.click(".channel", "random")
	page.see("#welcome", "#random")
	page.send(old)
	page.click(".mention", "#general › message")
	page.see("#jump", "")
	if top := script[int](page, "return "+topMessage); top > tops[len(tops)-1] || top < tops[len(tops)-1]-20 {
		t.Errorf("a link to message %d shows the channel from message %d", tops[len(tops)-1], top)
	}
}

func BenchmarkLongChannel(b *testing.B) {
	_, page := openLongChannel(b)
	var frames []float64
	var loading time.Duration
	for b.Loop() {
		began := time.Now()
		page.reload()
		page.see(".message", fmt.Sprintf("Message %d of", longChannel))
		loading += time.Since(began)
		frames = append(frames, script[[]float64](page, `
			const times = [];
			for (let last = await frame(); times.length < 300; ) {
				find("#timeline").scrollTop -= 120;
				const now = await frame();
				times.push(now - last);
				last = now;
			}
			return times;`)...)
	}
	slices.Sort(frames)
	b.ReportMetric(float64(loading.Milliseconds())/float64(b.N), "load-ms")
	b.ReportMetric(frames[len(frames)/2], "p50-frame-ms")
	b.ReportMetric(frames[len(frames)*99/100], "p99-frame-ms")
}

func TestANewMessageBelowIsAnnounced(t *testing.T) {
	t.Parallel()
	page := open(t, startWith(t, spoiler.Plugin))
	page.send("/spoiler text:Rosebud")
	page.see(".message button", "Reveal")
	page.send(strings.Repeat("filler\n", 60) + "end")
	page.see(".message", "filler")
	page.click(".message button", "Reveal")
	page.see("#jump", "1 new message")
	page.screenshot("sign")
	page.click("#jump", "")
	page.gone("#jump", "")
	script[bool](page, `return until("the reply in view", () => find("[data-private]").getBoundingClientRect().bottom < innerHeight)`)
}

func TestFocusStaysNearAMessage(t *testing.T) {
	t.Parallel()
	page := open(t, startWith(t, spoiler.Plugin))
	page.press("/spoiler Rosebud", kb.Enter)
	page.see(".message button", "Reveal")
	page.press(kb.ArrowUp, kb.Tab, kb.Tab, kb.Enter)
	page.see(".message[data-private]", "Rosebud")
	page.see(":focus:not([aria-busy])", "Reveal")
	page.press(kb.Tab)
	page.see(`[aria-label="Add reaction"]:focus`, "")
	page.press(kb.Tab)
	page.see(`[aria-label="More"]:focus`, "")

	page.press(kb.ArrowDown, kb.Tab, kb.Tab, kb.Enter)
	page.gone(".message", "Rosebud")
	page.see("article:focus", "posted a spoiler")
	page.choose(".message", "posted a spoiler", "Delete Message")
	page.see("#message-box:focus", "")
}

func TestWhatWasReadStaysRead(t *testing.T) {
	t.Parallel()
	in := start(t, playground.Config{NoBot: true})
	page := open(t, in)
	postAsBot(in, page, `{"poll":{"question":{"text":"Tea?"},"answers":[{"poll_media":{"text":"Yes"}},{"poll_media":{"text":"No"}}]}}`)
	page.click(".poll button", "Yes")
	page.see(`.poll [aria-pressed="true"]`, "1 vote")
	page.click(".channel", "random")
	page.see("#welcome", "#random")
	page.reload()
	page.see("#welcome", "#random")
	page.gone(".channel[data-unread]", "")

	postAsBot(in, page, `{"content":"News"}`)
	page.reload()
	page.see(".channel[data-unread]", "general")
	if script[bool](page, `const name = find("#guild-name"); return name.scrollWidth > name.clientWidth`) {
		t.Error("the guild's name is cut off")
	}
}

func TestRoleMentionsCanBeReadInAnyColour(t *testing.T) {
	t.Parallel()
	page := open(t, startWith(t, spoiler.Plugin))
	page.send("/spoiler text:@Books")
	page.click(".message button", "Reveal")
	page.see("[data-private] .mention", "@Books")
	for _, color := range []string{"#b79cff", "#f47fc0", "#f5c451", "#000001", "#0000ff", "#ff0000", "#00ff00", "#ffffff"} {
		contrast := script[float64](page, `
			const mention = find("[data-private] .mention");
			mention.style.setProperty("--color", args[0]);
			const pixel = new OffscreenCanvas(1, 1).getContext("2d");
			const paint = (color) => {
				pixel.fillStyle = color;
				pixel.fillRect(0, 0, 1, 1);
				const [r, g, b] = [...pixel.getImageData(0, 0, 1, 1).data].map((value) => ((value / 255 + 0.055) / 1.055) ** 2.4);
				return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
			};
			const behind = [document.documentElement, mention.closest("article"), mention].map((node) => paint(getComputedStyle(node).backgroundColor));
			return paint(getComputedStyle(mention).color) / behind.at(-1);`, color)
		if contrast < 4.5 {
			t.Errorf("a role in %s has a contrast of %.1f:1", color, contrast)
		}
	}
}
