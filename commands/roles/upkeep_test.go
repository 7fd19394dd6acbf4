package roles_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/disgoorg/disgo/gateway"

	"github.com/buttonwood-go/buttonwood/commands/auditlog"
	"github.com/buttonwood-go/buttonwood/commands/roles"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/sharding/publisher"
)

func TestPanelsFollowTheirRoles(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *server) {
		buttons, menu, reactions := s.post("buttons", "any"), s.post("menu", "add"), s.post("reactions", "any")
		s.act(s.Discord.DeleteRole(s.GuildID, s.green.ID))
		s.changeRole(s.blue, func(r *emulator.Role) { r.Name = "Navy" })
		s.wantLabels(buttons, "Red Navy")
		s.wantLabels(menu, "Red Navy")
		s.wantReactions(reactions, s.Discord.Bot().ID, "🔴 🔵")

		s.Stop()
		s.act(s.Discord.DeleteRole(s.GuildID, s.red.ID))
		s.Start()
		s.wantLabels(buttons, "Navy")

		s.act(s.Discord.DeleteRole(s.GuildID, s.blue.ID))
		s.wantLabels(menu.WantContains("no roles left"), "")
	})
}

func TestDeletionsTakeTheirRowsAlong(t *testing.T) {
	t.Parallel()
	for name, remove := range map[string]func(s *server, parent emulator.ID, messages []emulator.ID) error{
		"message": func(s *server, _ emulator.ID, messages []emulator.ID) error {
			s.act(s.Discord.DeleteMessages(messages[0]))
			return s.Discord.DeleteMessages(messages[1:]...)
		},
		"channel": func(s *server, parent emulator.ID, _ []emulator.ID) error { return s.Discord.DeleteChannel(parent) },
		"guild": func(s *server, _ emulator.ID, _ []emulator.ID) error {
			return s.Discord.RemoveMember(s.GuildID, s.Discord.Bot().ID)
		},
	} {
		for _, when := range []string{"running", "stopped"} {
			t.Run(name+" while "+when, func(t *testing.T) {
				onBoth(t, func(_ *testing.T, s *server) {
					parent := s.Channel("roles")
					thread, err := s.Discord.AddChannel(s.GuildID, emulator.Channel{Name: "more", Type: emulator.ChannelThread, ParentID: parent.ID})
					s.act(err)
					s.create("reactions", bottest.Options{"channel": parent})
					reactions := s.LastMessage(parent.ID)
					s.ann.In(parent.ID).React(reactions, "🔴")
					s.create("menu", bottest.Options{"channel": parent})
					s.create("buttons", bottest.Options{"channel": thread})
					messages := []emulator.ID{s.LastMessage(thread.ID).ID(), reactions.ID(), s.LastMessage(parent.ID).ID()}
					if when == "stopped" {
						s.Stop()
					}
					s.act(remove(s, parent.ID, messages))
					if when == "stopped" {
						s.Start()
					}
					if name == "message" {
						s.Skip(25 * time.Hour)
					}
					s.wantNoRows()
				})
			})
		}
	}
}

func TestAMessageDeletedUnheardIsFoundOut(t *testing.T) {
	t.Parallel()
	s := newServer(t, bottest.Config{})
	buttons, reactions := s.post("buttons", "any").ID(), s.post("reactions", "any").ID()
	s.Stop()
	s.act(s.Discord.DeleteMessages(buttons, reactions))
	s.Start()
	s.manager.Slash("roles list").WantContains("no role panels")
	s.wantNoRows()
}

func TestTheSlowCheckIsDailyAndActsOnlyOnAnUnknownMessage(t *testing.T) {
	t.Parallel()
	if roles.Plugin.Intents&(gateway.IntentGuildMessages|gateway.IntentDirectMessages) != 0 {
		t.Error("the plugin asks for messages")
	}
	const routeMessage = "GET /channels/{channel}/messages/{message}"
	s := newServer(t, bottest.Config{})
	panel := s.post("reactions", "any") // it shows no ID, for which the framework would ask too
	before := s.Discord.RequestCount(routeMessage)
	s.Inject(emulator.Fault{Route: routeMessage, Status: 403, Code: 50001})
	for range 7 {
		s.Skip(5 * time.Hour)
	}
	if looks := s.Discord.RequestCount(routeMessage) - before; looks != 1 {
		t.Errorf("the message was asked about %d times in 35 hours", looks)
	}
	s.ann.React(panel, "🔴")
	s.wantColours(s.ann, "Red")
}

func TestTheSlowCheckLeavesAPanelThatIsNotKnownToBeOurs(t *testing.T) {
	t.Parallel()
	s := newServer(t, bottest.Config{})
	seen, unseen := s.post("buttons", "any").ID(), s.post("buttons", "any").ID()
	_, err := s.db.ExecContext(t.Context(), "UPDATE role_panels SET author_id = 0") // as the release stored them
	s.act(err)
	for _, message := range []emulator.ID{unseen, seen} {
		s.act(s.Discord.DeleteMessages(message))
		s.Skip(25 * time.Hour)
	}
	var left []int64
	s.act(s.db.NewRaw("SELECT message_id FROM role_panels").Scan(t.Context(), &left))
	if len(left) != 1 || left[0] != int64(unseen) {
		t.Errorf("the panels of messages %v are left, want only %v", left, unseen)
	}
}

func TestAGuildsOutageDeletesNothing(t *testing.T) {
	t.Parallel()
	s := newServer(t, bottest.Config{})
	panel := s.post("buttons", "any")
	s.act(s.Discord.Dispatch(s.GuildID, "GUILD_DELETE", []byte(`{"id":"`+s.GuildID.String()+`","unavailable":true}`)))
	s.ann.Click(panel, "Red").WantContains("Added")
}

func TestADeletedEmojiDoesNotBlockRedrawing(t *testing.T) {
	t.Parallel()
	s := newServer(t, bottest.Config{})
	custom, err := s.Discord.AddEmoji(s.GuildID, emulator.Emoji{Name: "party"})
	s.act(err)
	s.create("reactions", bottest.Options{"roles": "🔴 Red :party: Blue"})
	panel := s.LastMessage(s.ChannelID)
	s.act(s.Discord.DeleteEmoji(s.GuildID, custom.ID))
	s.act(s.Discord.ClearReactions(panel.ID(), ""))
	s.ann.React(panel.WantContains("1️⃣ "+mention(s.blue)), "1️⃣")
	s.wantColours(s.ann, "Blue")
}

func TestAFailedPostLeavesNothing(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *server) {
		s.Inject(emulator.Fault{Route: emulator.RouteCreateMessage, Status: 403, Code: 50013, Times: 1})
		s.create("buttons", nil).WantContains("Discord refused")
		s.Inject(emulator.Fault{Route: emulator.RouteAddReaction, Status: 403, Code: 50013, Times: 1})
		s.create("reactions", nil).WantContains("Discord refused")
		s.wantNothingPosted()
	})
}

func TestALostReplyPostsOnePanel(t *testing.T) {
	t.Parallel()
	s := newServer(t, bottest.Config{})
	s.Inject(emulator.Fault{Route: emulator.RouteCreateMessage, Applied: true, Drop: true})
	panel := s.post("reactions", "any")
	if messages := s.Discord.Messages(s.ann.ID, s.ChannelID); len(messages) != 1 {
		t.Errorf("%d panels were posted", len(messages))
	}
	s.ann.React(panel, "🔴")
	s.wantColours(s.ann, "Red")
}

func TestAPanelThatACrashLeftUnrecordedIsFinished(t *testing.T) {
	onBoth(t, func(t *testing.T, s *server) {
		// A crash leaves the rows as they were first written: one whose message was posted, and one whose was not.
		lost := s.post("buttons", "any").ID()
		s.create("reactions", bottest.Options{"title": "Posted"})
		panel := s.LastMessage(s.ChannelID)
		_, err := s.db.ExecContext(t.Context(), "UPDATE role_panels SET message_id = 0, custom_ids = NULL, redraw = 1")
		s.Stop()
		s.act(err)
		s.act(s.Discord.DeleteMessages(lost))
		s.act(s.Discord.ClearReactions(panel.ID(), ""))
		s.ann.React(panel, "🔴")
		s.Start()
		s.wantReactions(panel, s.Discord.Bot().ID, "🔴 🟢 🔵")
		s.wantColours(s.ann, "Red")
		s.manager.Slash("roles delete", bottest.Options{"panel": "posted"})
		s.wantNothingPosted()
	})
}

func TestAFailedEditPutsThePanelBack(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *server) {
		panel := s.post("reactions", "any")
		s.ann.React(panel, "🔴")
		s.edit(panel, bottest.Options{"title": "Broken", "roles": "🍏 Green <:lost:123456> Blue"}).WantContains("<:lost:123456>")
		s.wantReactions(panel.WantContains("Colours"), s.Discord.Bot().ID, "🔴 🟢 🔵")
		s.wantReactions(panel, s.ann.ID, "🔴")

		// Here the edit reaches the message, and putting it back fails too.
		refusal := s.Inject(emulator.Fault{Route: emulator.RouteEditMessage, Applied: true, Status: 403, Code: 50013, Times: 1})
		blocked := s.Inject(emulator.Fault{Route: emulator.RouteEditMessage, Status: 403, Code: 50013})
		s.edit(panel, bottest.Options{"title": "Broken"}).WantContains("Discord refused")
		panel.WantContains("Broken")
		refusal.Remove()
		blocked.Remove()
		s.Skip(time.Minute)
		panel.WantContains("Colours")
	})
}

func TestAFullReactionPanelCanChangeAnEmoji(t *testing.T) {
	t.Parallel()
	s := newServer(t, bottest.Config{})
	var others string
	for i := range 19 {
		others += " " + mention(s.Role(fmt.Sprint("Team ", i)))
	}
	s.create("reactions", bottest.Options{"roles": "🔴 Red" + others})
	panel := s.LastMessage(s.ChannelID)
	s.edit(panel, bottest.Options{"roles": "🍎 Red" + others}).WantContains("updated")
	s.ann.React(panel, "🍎")
	s.wantColours(s.ann, "Red")
}

func TestAReplicaOfTheReleaseLeavesHistoriesThatCanBeRead(t *testing.T) {
	onBoth(t, func(t *testing.T, s *server) {
		log, panel := s.startLog(), s.post("buttons", "any")
		s.act(s.Discord.GrantRole(s.GuildID, s.ann.ID, s.red.ID))
		_, err := s.db.ExecContext(t.Context(), "INSERT INTO role_members (guild_id, user_id, stamp, clicks, changed, attempt) VALUES (?, ?, 1, '[]', ?, ?)",
			int64(s.GuildID), int64(s.ann.ID), `{"`+s.red.ID.String()+`":true}`, int64(s.red.ID))
		s.act(err)
		s.ann.Click(panel, "Red")
		s.wantLog(log, "added Red, removed Red")
	}, publisher.Plugin, auditlog.Plugin)
}
