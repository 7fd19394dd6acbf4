package browser_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/buttonwood-go/buttonwood/framework/playground"
)

func TestHostileMarkupStaysText(t *testing.T) {
	t.Parallel()
	const hostile = `<img src=x onerror=alert(1)><script>alert(2)</script>[a](javascript:alert(3))`
	in := startWith(t, newShowcase().plugin())
	page := open(t, in)
	page.send(hostile)
	page.see(".message", hostile)
	page.send("/echo text:" + hostile)
	for _, place := range []string{
		".message-body > .markdown", ".embed-author", ".embed-title", ".embed div.markdown", ".embed dt", ".embed dd",
		".embed-footer", ".message .button", ".select",
	} {
		page.see(place, hostile)
	}
	page.click("#stored-tab", "")
	page.see("#stored .card", "onerror=alert(1)")
	page.click(".select", "")
	page.see(".option small", hostile)

	if n := page.count(`body script, [onerror], img:not([src="icon.svg"]), a[href^="javascript" i]`); n != 0 {
		t.Errorf("%d elements came from the text", n)
	}
	if script[bool](page, `return performance.getEntriesByType("resource").some((entry) => !entry.name.startsWith(location.origin))`) {
		t.Error("the page loaded something from outside")
	}

	file := fetch(t, http.MethodGet, script[string](page, `return find(".file a").href`), "")
	if file.body != hostile || file.header.Get("Content-Type") != "application/octet-stream" ||
		file.header.Get("Content-Disposition") != "attachment; filename=page.html" {
		t.Errorf("an uploaded page must be a download, got %+v", file)
	}
}

func TestMarkdown(t *testing.T) {
	t.Parallel()
	page := open(t, start(t, playground.Config{NoBot: true}))
	const link = `<a href="https://example.com/a_b_c">`
	for source, want := range map[string]string{
		"**b** *i* _i_ __u__ ~~s~~":          "<strong>b</strong> <em>i</em> <em>i</em> <u>u</u> <s>s</s>",
		"***both*** ***a** b*":               "<strong><em>both</em></strong> <em><strong>a</strong> b</em>",
		"snake_case_name, 2 * 3 * 4":         "snake_case_name, 2 * 3 * 4",
		`\*not\* &amp; ¯\_(ツ)_/¯`:            `*not* &amp;amp; ¯\_(ツ)_/¯`,
		"a\n\n    b\n---":                    "a\n\n    b\n---",
		"`**x**` ``a`b``":                    "<code>**x**</code> <code>a`b</code>",
		"see ```go\n# x\n> y\n```\nend":      "see <pre><code># x\n&gt; y</code></pre>end",
		"```one line```":                     "<pre><code>one line</code></pre>",
		"# A\n## B\n### C\n#### D\n#E":       "<h3>A</h3><h4>B</h4><h5>C</h5>#### D\n#E",
		"-# small\nnot # a heading":          "<small>small</small>not # a heading",
		"- a\n  - b\n* c":                    "<ul><li>a<ul><li>b</li></ul></li><li>c</li></ul>",
		"3. a\n4. b\nafter":                  `<ol start="3"><li>a</li><li>b</li></ol>after`,
		"> a\n> > b\nc":                      "<blockquote>a\n&gt; b\n</blockquote>c",
		">>> a\nb":                           "<blockquote>a\nb</blockquote>",
		"||**x**||":                          "<span><span><strong>x</strong></span></span>",
		"(https://example.com/a_b_c).":       "(" + link + "https://example.com/a_b_c</a>).",
		"[*x*](<https://example.com/a_b_c>)": link + "<em>x</em></a>",
		"[x](data:text/html,y)":              "[x](data:text/html,y)",
		"<@1> <@&1> <#1> </a b:1>":           "<span>@unknown-user</span> <span>@unknown-role</span> <span>#unknown</span> <span>/a b</span>",
		"<a:wave:1> <t:1000036800:D>":        "<span>:wave:</span> <time>September 9, 2001</time>",
		"<t:99999999999999999>":              "&lt;t:99999999999999999&gt;",
	} {
		got := script[string](page, `
			const root = (await import("./js/markdown.js")).markdown(args[0]);
			for (const node of root.querySelectorAll("*")) {
				for (const name of node.getAttributeNames()) if (name !== "href" && name !== "start") node.removeAttribute(name);
			}
			return root.innerHTML;`, source)
		if got != want {
			t.Errorf("%q\n got %q\nwant %q", source, got, want)
		}
	}

	t.Run("random input", func(t *testing.T) {
		pieces := append(strings.Fields("* ** _ __ ~~ || ` ``` \\ [ ]( ) < > <@1> <t:1:R> https://a.b javascript: <b> @here é 😀"),
			"\n", "\r", "\u2028", " ", "- ", "  1. ", "> ", ">>> ", "# ", "-# ", "word")
		faults := script[[]string](tab{t, page.window}, `
			const {markdown} = await import("./js/markdown.js");
			let seed = 1;
			const below = (n) => (seed = seed * 48271 % 2147483647) % n;
			const random = () => Array.from({length: 1 + below(30)}, () => args[0][below(args[0].length)]).join("");
			const texts = [...Array.from({length: 3000}, random), ...args[0].map((piece) => piece.repeat(4096 / piece.length))];
			const words = (text) => text.split("word").length;
			return texts.filter((text) => {
				const root = markdown(text);
				const mayHideWords = text.includes("](") || text.includes("`+"```"+`");
				return root.querySelector("b, a:not([href^='https://'])") || !mayHideWords && words(root.textContent) !== words(text);
			});`, pieces)
		if len(faults) > 0 {
			t.Errorf("%d inputs lost text or made a forbidden element, the first being %q", len(faults), faults[0])
		}
	})

	page.send("# Heading\nSome **bold**, ||hidden||, `code` and <t:0:R> for @Art in #roles <:wave:1>\n> A quote\n- one\n  - two\n```go\nfunc main() {}\n```\n-# Subtext")
	page.see(".message .mention", "#roles")
	page.gone(".message", "hidden")
	page.click(".message .spoiler", "")
	page.see(".message", "hidden")
}
