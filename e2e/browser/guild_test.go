package browser_test

import (
	"context"
	"errors"
	"testing"
	"testing/fstest"

	"github.com/chromedp/chromedp/kb"
	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/playground"
	"github.com/buttonwood-go/buttonwood/framework/widgets"
)

// warden is a bot that acts on the guild and its people.
type warden struct {
	rest     rest.Rest
	presence *framework.Presence
	dialog   widgets.Confirm[suspect]
}

var wardenPlugin = framework.Plugin{
	Name: "warden", Permissions: discord.PermissionBanMembers,
	Commands: []any{func(api rest.Rest, presence *framework.Presence) *warden {
		return &warden{rest: api, presence: presence}
	}},
}

type suspect struct{ User snowflake.ID }

func (suspect) Kind() string { return "warden.ban" }

type whom struct {
	User discord.User `desc:"Whom"`
}

func (w *warden) Setup(ids framework.ComponentIdGenerator) []framework.Route {
	return []framework.Route{
		framework.Slash("ban", "Ban a member", func(ctx context.Context, e *framework.SlashEvent, o whom) error {
			return w.dialog.Ask(ctx, e.Event, widgets.Question{Text: "Sure?", Label: "Ban"}, suspect{o.User.ID})
		}).Require(discord.PermissionBanMembers).RequireBot(discord.PermissionBanMembers).Ephemeral(),
		w.dialog.Route(ids, func(ctx context.Context, e *framework.ComponentEvent, s suspect) error {
			return errors.Join(w.rest.AddBan(e.GuildID(), s.User, 0, rest.WithReason("spam"), rest.WithCtx(ctx)), e.Finish(ctx, "Banned."))
		}),
		framework.Slash("greet", "Write to a member", func(ctx context.Context, e *framework.SlashEvent, o whom) error {
			_, err := framework.SendDM(ctx, w.rest, o.User.ID, discord.MessageCreate{Content: "Hello"})
			if errors.Is(err, framework.ErrDMsClosed) {
				return e.Say(ctx, "Their door is shut")
			}
			return errors.Join(err, e.Say(ctx, "Greeted "+o.User.Username+" for a speaker of "+e.Locale().Code()))
		}),
		framework.Slash("rest", "Set the status", func(ctx context.Context, e *framework.SlashEvent, _ struct{}) error {
			return errors.Join(w.presence.Set(ctx, gateway.WithOnlineStatus(discord.OnlineStatusIdle), gateway.WithWatchingActivity("the gate")), e.Say(ctx, "Resting"))
		}),
	}
}

// pick takes an option from the select of a dialog's field.
func (t tab) pick(field, option string) {
	t.Helper()
	t.click("dialog .field-label", field)
	t.press(option, kb.Enter)
}

func (t tab) save(button string) {
	t.Helper()
	t.click("dialog footer button", button)
	t.gone("dialog", "")
}

func (t tab) addChannel(name, kind, tags string) {
	t.Helper()
	t.click(`[aria-label="Create a channel"]`, "")
	t.press(name)
	t.pick("Type", kind)
	t.click("dialog label", "tags")
	t.press(tags)
	t.save("Save")
}

func TestSkippingPastAQuestionDisablesItsButtons(t *testing.T) {
	t.Parallel()
	page := open(t, startWith(t, wardenPlugin))
	page.send("/ban user:@member")
	page.see(".message button:enabled", "Cancel")
	page.skipAhead("1 hour")
	page.see(".message button:disabled", "Cancel")
	page.click("#interactions summary", "/ban")
	page.see("#interactions .step", "PATCH")
	page.gone(`#interactions [data-tone="bad"]`, "")
}

func TestABannedUsersTabStaysTheirsAndCanRejoin(t *testing.T) {
	t.Parallel()
	in := startWith(t, wardenPlugin)
	member := open(t, in)
	member.actAs("member")
	member.press("my defence")
	owner := open(t, in)
	owner.send("/ban user:@member")
	owner.click(".message .button", "Ban")
	owner.see(".message", "Banned.")
	owner.see("#people .person", "Banned")

	member.see("#place", "member was banned from Buttonwood Playground (spam)")
	member.reload()
	member.see(`#people [aria-pressed="true"]`, "member")
	member.gone(".channel", "general")
	member.gone(".message", "")
	member.screenshot("banned")
	member.click("#place button", "Lift the ban and rejoin")
	member.click(".channel", "general")
	member.holds("#message-box", "my defence")

	member.choose("#people .name", "member", "Leave Server")
	member.click("#place button", "Join the server")
	member.see(".channel", "general")
}

func TestANewUserInTheirOwnLanguage(t *testing.T) {
	t.Parallel()
	german := "[commands.greet]\nname = \"gruss\"\ndescription = \"Einem Mitglied schreiben\"\noptions.user.name = \"wen\""
	page := open(t, start(t, playground.Config{Plugins: []framework.Plugin{wardenPlugin}, Files: fstest.MapFS{"locales/de.toml": {Data: []byte(german)}}}))
	page.click(`[aria-label="Add a user"]`, "")
	page.press("Member", kb.Enter)
	page.see("dialog", "the username Member is taken")
	page.press("in")
	page.pick("Language", "German")
	page.click("dialog .choice", "Music")
	page.screenshot("form")
	page.save("Save")
	page.actAs("Memberin")
	page.see(ownRoles, "Music")

	page.press("/gru")
	page.see("#picker .option", "Einem Mitglied schreiben")
	page.press("ss wen:owner", kb.Enter, kb.Enter)
	page.see(".message", "Greeted owner for a speaker of de")
	page.see(".origin", "/gruss")

	page.choose("#people .name", "owner", "Close DMs")
	page.see("#people", "DMs closed")
	page.send("/greet user:owner")
	page.see(".message", "Their door is shut")
	page.send("/rest")
	page.see("#bot", "Idle")
	page.see("#bot", "Watching the gate")
}

func TestRolesAndPermissionsFromThePage(t *testing.T) {
	t.Parallel()
	page := open(t, startWith(t, wardenPlugin))
	page.click(`[aria-label="Create a role"]`, "")
	page.press("Bouncer", kb.Tab, "red", kb.Enter)
	page.see("dialog", "Write the colour as")
	page.press(kb.Backspace, kb.Backspace, kb.Backspace, "#AA3300")
	page.click("dialog .choice", "Ban Members")
	page.screenshot("role")
	page.save("Save")
	page.choose("#people .name", "member", "Edit Roles")
	page.click("dialog .choice", "Bouncer")
	page.save("Save")
	page.actAs("member")
	page.see(".suggestion", "/ban")

	page.choose("#bot button", "", "Edit Permissions")
	page.click("dialog .choice", "Ban Members")
	page.save("Save")
	page.send("/ban user:@moderator")
	page.see(".message[data-private]", "Ban Members")

	page.rightClick(".channel", "random")
	page.screenshot("channel")
	page.click(`[role="menuitem"]`, "Bouncer")
	page.pick("Deny", "View Channel")
	page.click(".popup button", "Done")
	page.save("Save")
	page.gone(".channel", "random")
	page.click("#roles button", "Bouncer")
	page.save("Delete")
	page.see(".channel", "random")
	page.gone(".suggestion", "/ban")
}

func TestForumsThreadsAndVoice(t *testing.T) {
	t.Parallel()
	page := open(t, startWith(t, newShowcase().plugin()))
	page.send("Lunch?")
	page.choose(".message", "Lunch?", "Create Thread")
	page.press("Where to eat", kb.Enter)
	page.see("#place", "A thread in #general")
	page.see(".message .origin", "Lunch?")
	page.click("#place button", "Close thread")
	page.click("#place .mention", "#general")
	page.gone(".channel", "Where to eat")
	page.see(".thread-link", "Where to eat")
	page.choose(".channel", "general", "Where to eat")
	page.click("#place button", "Reopen")
	page.see("#place", "A thread in")

	page.addChannel("Help Desk", "Forum", "Bug, Idea")
	page.see("#toolbar h1", "help-desk")
	page.gone("#composer", "")
	page.click("#place button", "New post")
	page.press("No sound", kb.Tab, "It broke")
	page.click("dialog .choice", "Bug")
	page.save("Post")
	page.see(".message", "It broke")
	page.send("/echo text:Try again")
	page.see(".embed-title", "Try again")
	page.click(".channel", "help-desk")
	page.see(".suggestion", "No sound\nBug")
	page.screenshot("forum")

	page.addChannel("Hangouts", "Category", "")
	page.addChannel("Lounge", "Voice", "")
	page.choose(".channel", "Lounge", "Edit Channel")
	page.pick("Category", "Hangouts")
	page.save("Save")
	page.see(".entry:has(.category) + .entry", "Lounge")
	page.click("#place button", "Join voice")
	page.see(".listener", "owner")
	page.screenshot("voice")
	page.click("#place button", "Leave voice")
	page.click("#place button", "Join voice")
	page.see(".listener", "owner")
	page.choose("#people .name", "owner", "Leave Voice")
	page.see("#place", "You are not connected")
	page.gone(".listener", "")
	page.choose(".channel", "Lounge", "Edit Channel")
	page.save("Delete")
	page.see("#toolbar h1", "general")
}
