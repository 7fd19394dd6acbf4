package browser_test

import (
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/buttonwood-go/buttonwood/commands/auditlog"
	"github.com/buttonwood-go/buttonwood/commands/ping"
	"github.com/buttonwood-go/buttonwood/commands/roles"
	"github.com/buttonwood-go/buttonwood/commands/spoiler"
	"github.com/buttonwood-go/buttonwood/sharding/publisher"
)

const ownRoles = `#people [aria-pressed="true"] .chip`

func TestRolePanelsOutliveARestartAndThreeWeeks(t *testing.T) {
	t.Parallel()
	for _, panel := range []struct {
		style      string
		take, drop func(page tab)
	}{
		{
			"buttons",
			func(page tab) { page.click(".message .button", "Music") },
			func(page tab) { page.click(".message .button", "Music") },
		},
		{
			"menu",
			func(page tab) {
				page.click(".select", "Choose roles")
				page.press("music", kb.Enter, kb.Escape)
			},
			func(page tab) {
				page.click(".message .button", "Remove roles")
				page.click("[data-private] .select", "Music")
				page.click(`.option[aria-selected="true"]`, "Music")
				page.click(".popup button", "Done")
			},
		},
		{
			"reactions",
			func(page tab) { page.click(`.reaction[aria-pressed="false"]`, "🎸") },
			func(page tab) { page.click(`.reaction[aria-pressed="true"]`, "🎸") },
		},
	} {
		t.Run(panel.style, func(t *testing.T) {
			t.Parallel()
			page := open(t, startWith(t, roles.Plugin))
			page.click(".suggestion", "style:"+panel.style)
			page.see(".message[data-private]", "The panel is up")
			page.actAs("member")
			page.gone(".suggestion", "/roles")

			page.restartBot()
			page.skipAhead("21 days")
			panel.take(page)
			page.see(ownRoles, "Music")
			if panel.style == "reactions" {
				page.click("#interaction-list > :first-child summary", "Other work")
				page.see("#interactions .step", "PUT /guilds/…/members/…/roles/…")
			}
			page.screenshot("taken")
			panel.drop(page)
			page.gone(ownRoles, "")
		})
	}
}

// The screenshot in docs/playground.md is this test's "tour".
func TestTourOfTheSampleBot(t *testing.T) {
	t.Parallel()
	page := open(t, startWith(t, ping.Plugin, spoiler.Plugin, roles.Plugin, publisher.Plugin, auditlog.Plugin))
	page.screenshot("welcome")
	page.click(".suggestion", "/auditlog set")
	page.see(".message", "#log-3")
	page.click(".suggestion", "/spoiler")
	page.see(".message button", "Reveal")
	page.click(".suggestion", "style:buttons")
	page.see(".message", "The panel is up: #general › message")

	page.actAs("member")
	page.restartBot()
	page.click(".message button", "Reveal")
	page.see(".message", "The butler did it.")
	page.click(".message .button", "Art")
	page.see(".message", "Added @Art")
	page.click("#interactions summary", "roles.button")
	page.see("#interactions .step", "PUT /guilds/…/members/…/roles/…")
	page.see(".channel[data-unread]", "log-")
	script[bool](page, `find(".toast")?.remove(); return true`)
	page.screenshot("tour")

	page.click(".channel[data-unread]", "log-")
	page.see(".message", "@member added @Art")
}
