package framework_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// reciting declares a text command that says what show makes of its options.
func reciting[O any](name string, show func(O) string) framework.Route {
	return framework.Slash(name, "A test", func(ctx context.Context, e slash, o O) error { return e.Say(ctx, show(o)) }).Text()
}

func prefixed(t *testing.T, all ...framework.Route) *bottest.Bot {
	t.Helper()
	return bottest.New(t, framework.TextPrefix("!"), pluginOf(all...))
}

func TestATextCommandAnswersAMentionAndTheServersPrefix(t *testing.T) {
	inEachDeployment(t, func(t *testing.T, config bottest.Config) {
		b := config.New(t, framework.TextPrefix("b!"), pluginOf(saying("ping", "Pong").Text("p"), saying("slashed", "No")))
		ann := b.User("ann")
		nicked := strings.Replace(b.Mention(), "@", "@!", 1)
		for _, text := range []string{
			"b!ping", "B!PING", "b! p", "ｂ！ping", b.Mention() + " ping", b.Mention() + "ping", "\ufeff" + nicked + "\u00a0p\r\n",
			b.Mention() + " , ping", b.Mention() + " /ping", b.Mention() + ": b!ping",
		} {
			post := ann.Post(text)
			equal(t, "the reply to "+text, post.Answer().WantText("Pong").WantNotified().Now().ReplyTo, post.ID())
		}
		for _, text := range []string{"ping", "b!", "b!pings", "b!slashed", "so b!ping", b.Mention(), "<@" + ann.String() + "> ping"} {
			ann.Post(text).WantNoAnswer()
		}
		ann.Slash("ping").WantText("Pong")

		b.Set("prefix", bottest.Options{"prefix": "?"})
		b.Restart()
		ann.Post("b!ping").WantNoAnswer()
		ann.Post("?ping").Answer().WantText("Pong")
		ann.InDM().Post("b!ping").Answer().WantText("Pong")
	})
}

func TestTextCommandsBringOnlyTheIntentsThatTheyNeed(t *testing.T) {
	t.Parallel()
	b := bottest.New(t, pluginOf(saying("ping", "Pong").Text()))
	b.User("ann").Post(b.Mention() + " ping").Answer().WantText("Pong")

	// A listener gets content only if something has made the bot ask for it.
	for want, route := range map[string]framework.Route{"": saying("ping", "Pong").Text(), "hello": framework.Answer(echoAnswer)} {
		got := make(chan string, 1)
		b := bottest.New(t, listenerOf(gateway.IntentGuildMessages, route, framework.On(func(_ context.Context, e gateway.EventMessageCreate) error {
			got <- e.Content
			return nil
		})))
		b.User("ann").Post("hello")
		equal(t, "the content", <-got, want)
	}
}

func TestWordsFillTheOptions(t *testing.T) {
	t.Parallel()
	b := prefixed(t,
		reciting("pair", func(o struct {
			First string `desc:"x" max:"12"`
			Rest  string `desc:"x"`
		}) string {
			return o.First + "|" + o.Rest
		}),
		reciting("remind", func(o struct {
			After time.Duration `desc:"x"`
			Loud  bool          `desc:"x" default:"false"`
			Times int           `desc:"x" default:"1" max:"5"`
			Text  string        `desc:"x" default:"-"`
		}) string {
			return fmt.Sprint(o)
		}),
		reciting("size", func(o struct {
			Size int `desc:"x" choices:"1=Very small,2=Large"`
		}) string {
			return fmt.Sprint(o.Size)
		}),
		reciting("upload", func(o struct {
			File discord.Attachment `desc:"x" files:".txt"`
		}) string {
			return o.File.Filename
		}))
	ann := b.User("ann")
	for typed, want := range map[string]string{
		"pair a b  c\nd":                 "a|b  c\nd",
		`pair "a b" "c d"`:               "a b|c d",
		"pair “a b” “c” or “d”":          "a b|“c” or “d”",
		"pair „a b“ it's":                "a b|it's",
		"pair 'tis so":                   "'tis|so",
		`pair "a \" b" "c`:               `a " b|"c`,
		"pair a":                         "`rest` is missing.\nUsage: `!pair <first> <rest>`",
		`pair "a b`:                      "The quotes around `first` are never closed.\nUsage: `!pair <first> <rest>`",
		"pair abcdefghijklm n":           "`first` has the wrong length (≤ 12 characters).\nUsage: `!pair <first> <rest>`",
		"remind 1 hour 30 min YES 3 tea": "{1h30m0s true 3 tea}",
		"remind 10m make tea":            "{10m0s false 1 make tea}",
		"remind 10m 9 cups":              "`times` is out of range (≤ 5).\nUsage: `!remind <after> [loud] [times] [text]`",
		"size very SMALL":                "1",
		"size 2":                         "2",
		"size huge":                      "That isn't one of the choices for `size`.\nUsage: `!size <size: 1|2>`",
		"upload":                         "`file` is missing.\nUsage: `!upload <file 📎>`",
		"upload @everyone *":             "I don't know what to do with “@\u200beveryone \\*”.\nUsage: `!upload <file 📎>`",
	} {
		ann.Post("!" + typed).Answer().WantText(want)
	}
	ann.Post("!upload", emulator.File{Name: "a.TXT", Data: []byte("a")}).Answer().WantText("a.TXT")
	ann.Post("!upload", emulator.File{Name: "a.exe", Data: []byte("a")}).Answer().WantContains("kinds of file: .txt")
	ann.Post(b.Mention() + " pair").Answer().WantContains("Usage: " + b.Mention() + " `pair <first> <rest>`")
}

func TestMentionsIDsAndNamesFindUsersRolesAndChannels(t *testing.T) {
	t.Parallel()
	b := prefixed(t,
		reciting("member", func(o struct {
			Who discord.ResolvedMember `desc:"x"`
		}) string {
			return fmt.Sprint(o.Who.User.Username, " ", o.Who.Permissions.Has(discord.PermissionKickMembers))
		}),
		reciting("any", func(o struct {
			Who framework.Mentionable `desc:"x"`
		}) string {
			if o.Who.Role != nil {
				return "role " + o.Who.Role.Name
			}
			return "user " + o.Who.User.Username
		}),
		reciting("where", func(o struct {
			In discord.ResolvedChannel `desc:"x" channels:"text"`
		}) string {
			return o.In.ID.String()
		}))
	ann, bob, eve, stranger := b.User("ann"), b.User("bob", discord.PermissionKickMembers), b.User("eve"), b.Stranger("sam")
	must(t, eve.Client().SetNickname("Bob"))
	must(t, ann.Client().SetNickname("Ann’s Nick"))
	crew, twin := b.Role("Night Crew"), b.Role("Twin")
	b.Role("twin")
	b.VoiceChannel("general")
	staff := b.Channel("staff")
	must(t, b.Discord.SetOverwrite(staff.ID, emulator.Overwrite{ID: ann.ID, Deny: emulator.ViewChannel}))
	elsewhere, err := b.Discord.AddGuild(emulator.Guild{Name: "Other"})
	must(t, err)
	for typed, want := range map[string]string{
		"member <@" + bob.String() + ">":                     "bob true",
		"member " + bob.String():                             "bob true",
		"member @BOB":                                        "bob true",
		"member ann's nick":                                  "ann false",
		"member bo":                                          "I can't find “bo”",
		"member 123456789012345678":                          "I can't find",
		"member " + stranger.String():                        "isn't a member",
		"member <@&" + crew.ID.String() + ">":                "I can't find",
		"any night crew":                                     "role Night Crew",
		"any <@&" + twin.ID.String() + ">":                   "role Twin",
		"any " + stranger.String():                           "user sam",
		"any twin":                                           "Several are called “twin”",
		"where #general":                                     b.ChannelID.String(),
		"where <#" + b.ChannelID.String() + ">":              b.ChannelID.String(),
		"where staff":                                        "I can't find",
		"where <#" + staff.ID.String() + ">":                 "I can't find",
		"where <#" + elsewhere.Channels[0].ID.String() + ">": "I can't find",
	} {
		ann.Post("!" + typed).Answer().WantContains(want)
	}
	bob.Post("!where staff").Answer().WantText(staff.ID.String())
	ann.InDM().Post("!any twin").Answer().WantContains("I can't find")
}

func TestGroupsAndAliases(t *testing.T) {
	t.Parallel()
	type named struct {
		Name string `desc:"x"`
	}
	show := reciting("show", func(o named) string { return "show " + o.Name })
	b := prefixed(t,
		framework.Group("tag", "Tags", show.Text("tag"), saying("list", "All"), saying("purge", "Gone")).Text("t"),
		framework.Group("mod", "Mods", saying("rules", "Rules").Text(), saying("secret", "Psst").Ephemeral()))
	ann := b.User("ann")
	for typed, want := range map[string]string{
		"tag show a b": "show a b", "tag rules": "show rules", "tag list": "All", "t list": "All", "mod rules": "Rules",
		"tag":        "`name` is missing.\nUsage: `!tag <name>`",
		"mod secret": "Which of these do you mean?\nUsage: `!mod rules`",
	} {
		ann.Post("!" + typed).Answer().WantText(want)
	}
}

func TestTheRoutesRulesHoldForText(t *testing.T) {
	t.Parallel()
	var system *framework.CommandSystem
	wrap := func(ctx context.Context, e *framework.Event, next func(context.Context) error) error {
		if e.InChat() && e.User().Username == "eve" {
			return framework.Refuse("Not you.")
		}
		return next(ctx)
	}
	b := bottest.Config{Options: fx.Populate(&system)}.New(t, framework.TextPrefix("!"), plugin(func(ids generator) routes {
		return routes{
			saying("daily", "Coins").Text().Cooldown(1, day, framework.PerUser).Use(wrap),
			saying("kick", "Kicked").Text().Require(discord.PermissionKickMembers).DefaultPermissions(discord.PermissionSendMessages),
			command("post", func(ctx context.Context, e slash) error { return e.Reply(ctx, buttons(ids, "A")) }).Text(),
			framework.Button(echoNote),
		}
	}))
	ann := b.User("ann")
	ann.Post("!daily now").Answer().WantContains("Usage")
	ann.Post("!daily").Answer().WantText("Coins")
	ann.Slash("daily").WantContains("Not so fast")
	eve := b.User("eve")
	eve.Post("!daily").WantNoAnswer()
	b.LastMessage(eve.InDM().Client().ChannelID).WantText("Not you.")
	eve.CloseDMs()
	eve.Post("!daily").Answer().WantText("You can't do that.")
	ann.Post("!kick").Answer().WantContains("Kick Members")
	b.User("mod", discord.PermissionKickMembers).Post("!kick").Answer().WantText("Kicked")
	panel := ann.Post("!post").Answer()
	b.Restart()
	ann.Click(panel, "A").WantText("A")

	must(t, system.SetEnabled(t.Context(), snowflake.ID(b.GuildID), "test", false))
	ann.Post("!post").Answer().WantContains("switched off")
	must(t, system.SetEnabled(t.Context(), snowflake.ID(b.GuildID), "prefix", false))
	ann.Post("!post").WantNoAnswer()
}

func TestATextCommandIsClosedToWhoeverIsNotOfferedIt(t *testing.T) {
	t.Parallel()
	const closed = "You can't use that command here."
	b := prefixed(t, saying("ban", "Banned").Text().DefaultPermissions(discord.PermissionBanMembers).GuildOnly(),
		saying("lewd", "Oh").Text().NSFW(), saying("far", "Away").Text().InGuilds(1))
	ann, mod := b.User("ann"), b.User("mod", discord.PermissionBanMembers)
	ann.Post("!ban").Answer().WantText(closed)
	ann.Post("!lewd").Answer().WantText(closed)
	ann.Post("!far").WantNoAnswer()
	mod.InDM().Post("!ban").Answer().WantText(closed)
	mod.Post("!ban").Answer().WantText("Banned")

	thread := mod.StartThread(nil, "side")
	mod.In(thread.ID).Post("!ban").Answer().WantText("Banned")
	must(t, b.Discord.SetCommandPermissions(b.GuildID, b.Discord.Bot().ID, emulator.CommandPermission{ID: b.ChannelID}))
	b.Settle()
	mod.Post("!ban").Answer().WantText(closed)
	mod.In(thread.ID).Post("!ban").Answer().WantText(closed)
}

func TestOnlyWhatPeopleTypeIsACommandAndNothingElseCostsARequest(t *testing.T) {
	t.Parallel()
	var api rest.Rest
	runs := 0
	b := bottest.Config{Options: fx.Populate(&api)}.New(t, framework.TextPrefix("!"),
		pluginOf(command("echo", func(ctx context.Context, e slash) error { runs++; return e.Say(ctx, "!echo") }).Text()))
	ann := b.User("ann")
	ann.Post("!echo")
	hook, err := b.Discord.AddWebhook(b.ChannelID, "hook")
	must(t, err)
	_, err = api.CreateWebhookMessage(snowflake.ID(hook.ID), hook.Token, discord.WebhookMessageCreate{Content: "!echo"}, rest.CreateWebhookMessageParams{})
	must(t, err)
	b.Settle()

	before := b.Discord.RequestCount("")
	ann.Edit(ann.Post("hello"), "!echo")
	must(t, b.Discord.SetOverwrite(b.ChannelID, emulator.Overwrite{ID: b.Discord.Bot().ID, Deny: emulator.SendMessages}))
	ann.Post("!echo")
	equal(t, "requests", b.Discord.RequestCount(""), before)
	equal(t, "runs", runs, 1)
}

func TestRepliesInChat(t *testing.T) {
	t.Parallel()
	var api rest.Rest
	private := discord.MessageCreate{Content: "Psst", Flags: discord.MessageFlagEphemeral}
	config := bottest.Config{Options: fx.Populate(&api), Permissions: discord.PermissionManageMessages, Files: fstest.MapFS{
		"locales/de.toml": {Data: []byte("[framework]\ndone = \"Erledigt.\"")},
	}}
	b := config.New(t, framework.TextPrefix("!"), pluginOf(framework.Group("do", "x",
		command("secret", func(ctx context.Context, e slash) error { return e.Reply(ctx, private) }),
		command("fail", func(context.Context, slash) error { panic("the password") }),
		command("tidy", func(ctx context.Context, e slash) error {
			return api.DeleteMessage(e.ChannelID(), e.ID(), rest.WithCtx(ctx))
		}),
		command("edit", func(ctx context.Context, e slash) error {
			must(t, e.Defer(ctx))
			must(t, e.Say(ctx, "Draft"))
			must(t, e.DeleteReply(ctx))
			must(t, e.Reply(ctx, discord.MessageCreate{Content: "One", Files: []*discord.File{discord.NewFile("a.txt", "", strings.NewReader("a"))}}))
			sent, err := e.FetchReply(ctx)
			must(t, err)
			return e.EditReply(ctx, discord.MessageUpdate{Content: new(sent.Content + " two")})
		})).Text()))
	ann := b.User("ann")
	equal(t, "files", len(ann.Post("!do edit").Answer().WantText("One two").Now().Attachments), 1)
	equal(t, "messages", len(b.Messages(b.ChannelID)), 2)
	ann.Post("!do fail").Answer().WantContains("Something went wrong")
	b.WantError("the password")

	ann.Post("!do secret").WantNoAnswer()
	b.LastMessage(ann.InDM().Client().ChannelID).WantText("Psst")
	ann.CloseDMs()
	ann.Post("!do secret").Answer().WantContains("can't send you a direct message")

	must(t, b.Discord.UpdateGuild(b.GuildID, func(g *emulator.Guild) { g.Locale = "de" }))
	ann.Post("!do tidy").Answer().WantText("Erledigt.")
}

func TestATextCommandOpensAModalThroughAButton(t *testing.T) {
	inEachDeployment(t, func(t *testing.T, config bottest.Config) {
		s := &shop{}
		b := config.New(t, framework.TextPrefix("!"), pluginOf(framework.Modal(s.saveReview), framework.Slash("review", "x", s.openReview).Text()))
		ann := b.User("ann")
		offer := ann.Post("!review").Answer()
		b.Restart()
		b.User("bob").Click(offer, "Open the form").WantPrivate().WantContains("isn't meant for you")
		form := ann.Click(offer, "Open the form")
		b.Restart()
		ann.Submit(form).WantPublic().WantText("3 stars for the fruit shop.")
		ann.Click(offer, "Open the form").WantContains("already been used")
	})
}

func TestADevelopmentBotTakesTextCommandsOnlyInItsGuild(t *testing.T) {
	t.Parallel()
	for _, dev := range []bool{false, true} {
		b := bottest.Config{DevGuild: dev}.New(t, framework.TextPrefix("!"), pluginOf(saying("ping", "Pong").Text()))
		other, err := b.Discord.AddGuild(emulator.Guild{Name: "Other"})
		must(t, err)
		owner := b.Owner()
		owner.Post("!ping").Answer().WantText("Pong")
		for _, elsewhere := range []*bottest.User{owner.In(other.Channels[0].ID), owner.InDM()} {
			if post := elsewhere.Post("!ping"); dev {
				post.WantNoAnswer()
			} else {
				post.Answer().WantText("Pong")
			}
		}
	}
}

func TestWhatCannotWorkInChatIsRefusedAtStart(t *testing.T) {
	t.Parallel()
	onTimeout := framework.OnTimeout(func(context.Context, *framework.TimeoutEvent, order) error { return nil })
	fixed := func(pattern string) framework.Route {
		return framework.FixedButton(pattern, func(context.Context, click, string) error { return nil })
	}
	err := bottest.Config{}.StartError(t, pluginOf(
		framework.Group("a", "x", saying("b", "x").Text()).Ephemeral(), saying("c", "x").Text("D"), saying("d", "x").Text(" "),
		framework.Button(echoNote).Text(), framework.Answer(echoAnswer).Ephemeral(), onTimeout, onTimeout,
		fixed(""), fixed("a*b"), fixed("x:*"), fixed("x:*")))
	for _, want := range []string{
		"/a b: it is Ephemeral", `/d: the text "d" already runs /c`, "blank alias", "Text applies only", "test.note: it is Ephemeral",
		"no Button, Select or Answer route takes", "already has an OnTimeout", "1 to 100 characters", "only at the end", "x:*: plugin test already routes it",
	} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("the error lacks %q: %v", want, err)
		}
	}
	if err := (bottest.Config{}).StartError(t, framework.TextPrefix("!")); !strings.Contains(fmt.Sprint(err), "no command takes text") {
		t.Errorf("a prefix without commands: %v", err)
	}
}

func TestThePrefixIsAServerSetting(t *testing.T) {
	t.Parallel()
	var system *framework.CommandSystem
	bottest.Config{Options: fx.Populate(&system)}.New(t, framework.TextPrefix(`"`), pluginOf(saying("ping", "Pong").Text()))
	shown, err := system.Settings(t.Context(), discord.LocaleEnglishUS, 1, "prefix")
	must(t, err)
	equal(t, "the setting", shown[0].Label+": "+shown[0].Description+": "+shown[0].Values[0], `Prefix: What a typed command begins with: "`)
}
