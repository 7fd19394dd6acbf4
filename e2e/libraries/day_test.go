package libraries_test

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// world is a guild with every kind of channel, and one plain member.
type world struct {
	*emulator.Discord
	t     *testing.T
	ctx   context.Context // ends early if the bot does
	stop  context.CancelFunc
	guild emulator.ID
	ann   emulator.ID
	rooms map[emulator.ChannelType]emulator.ID
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	const patience = 2 * time.Minute // only bounds a test that has gone wrong
	d := must(emulator.Start(emulator.Config{Deadline: patience}))
	guild := must(d.AddGuild(emulator.Guild{Name: "Guild"}))
	w := &world{Discord: d, t: t, guild: guild.ID, ann: d.AddUser(emulator.User{Username: "ann"}).ID}
	w.ctx, w.stop = context.WithTimeout(t.Context(), patience)
	t.Cleanup(func() {
		w.stop()
		d.Close()
		for _, v := range d.Violations() {
			t.Errorf("violation: %s", v)
		}
	})
	w.ok(d.AddMember(guild.ID, w.ann))
	w.ok(d.UpdateRole(guild.ID, guild.BotRoleID, func(r *emulator.Role) { r.Permissions = emulator.Administrator }))
	must(d.AddEmoji(guild.ID, emulator.Emoji{Name: "blob"}))
	must(d.AddSticker(guild.ID, "wave"))

	w.rooms = map[emulator.ChannelType]emulator.ID{emulator.ChannelText: guild.Channels[0].ID}
	add := func(spec emulator.Channel, parent emulator.ChannelType) {
		spec.ParentID = w.rooms[parent]
		w.rooms[spec.Type] = must(d.AddChannel(guild.ID, spec)).ID
	}
	add(emulator.Channel{Type: emulator.ChannelCategory, Name: "all"}, emulator.ChannelCategory)
	add(emulator.Channel{Type: emulator.ChannelVoice, Name: "lobby"}, emulator.ChannelCategory)
	add(emulator.Channel{Type: emulator.ChannelStage, Name: "stage"}, emulator.ChannelCategory)
	add(emulator.Channel{Type: emulator.ChannelAnnouncement, Name: "news"}, emulator.ChannelCategory)
	add(emulator.Channel{Type: emulator.ChannelForum, Name: "help", Tags: []emulator.Tag{{Name: "bug"}}}, emulator.ChannelCategory)
	add(emulator.Channel{Type: emulator.ChannelMedia, Name: "art"}, emulator.ChannelCategory)
	add(emulator.Channel{Type: emulator.ChannelThread, Name: "open"}, emulator.ChannelText)
	add(emulator.Channel{Type: emulator.ChannelPrivateThread, Name: "closed"}, emulator.ChannelText)
	add(emulator.Channel{Type: emulator.ChannelAnnouncementThread, Name: "replies"}, emulator.ChannelAnnouncement)

	owner := d.As(guild.OwnerID, guild.Channels[0].ID)
	w.ok(owner.JoinVoice(w.rooms[emulator.ChannelStage]))
	must(owner.ScheduleEvent(emulator.ScheduledEvent{Name: "Talk", ChannelID: w.rooms[emulator.ChannelStage], Start: d.Now().Add(time.Hour)}))
	return w
}

// run starts a bot in another process, with the settings that the playground's --no-bot prints.
func (w *world) run(env []string, program string, args ...string) {
	bot := exec.CommandContext(w.ctx, program, args...)
	bot.Env = slices.Concat(os.Environ(), env, []string{"DISCORD_TOKEN=" + w.Token(), "DISCORD_API_URL=" + w.URL(), "DISCORD_GATEWAY_URL=" + w.GatewayURL()})
	bot.Stderr = w.t.Output()
	w.ok(bot.Start())
	exited := make(chan struct{})
	go func() {
		w.t.Log("the bot ended:", bot.Wait())
		w.stop()
		close(exited)
	}()
	w.t.Cleanup(func() { w.stop(); <-exited })
}

// liveADay takes the bot through a command, a click, a modal, a forum post, a webhook, a voice room and a resume.
func (w *world) liveADay() {
	general := w.rooms[emulator.ChannelText]
	ann := w.As(w.ann, general)
	role := must(w.AddRole(w.guild, emulator.Role{Name: "Red"})).ID
	w.until("the bot has registered its commands", func() bool { return len(w.Commands(0)) > 0 })
	w.until("the bot has set its status", func() bool {
		return slices.Equal(w.Presence().Activities, []emulator.Activity{{Name: "fair"}})
	})

	offer := w.answer(ann.Slash("offer", emulator.Values{"role": role}))
	equal(w, offer.Content, "Red is on offer in Guild")
	terms, _ := w.File(offer.Attachments[0].ID)
	equal(w, string(terms.Data), "Be kind.")

	click := must(ann.Click(offer.ID, role.String()))
	w.ok(click.Wait(w.ctx))
	granted := w.answer(ann.Submit(click, emulator.Values{"why": "I like red"}))
	equal(w, granted.Content, "Granted: I like red")
	equal(w, granted.Private(), true)
	member, _ := w.Member(w.guild, w.ann)
	equal(w, slices.Contains(member.Roles, role), true)
	offer, _ = w.Message(0, offer.ID)
	equal(w, offer.Reactions[0].Emoji.Name, "✅")

	post := must(w.As(w.ann, w.rooms[emulator.ChannelForum]).StartPost(emulator.ForumPost{Title: "Crash", Content: "Help", Tags: []string{"bug"}}))
	w.awaitMessage(post.ID, "Bot", "Noted: Crash (bug)")

	must(ann.Post("echo hello"))
	w.awaitMessage(general, "Echo of ann", "hello")

	w.ok(ann.JoinVoice(w.rooms[emulator.ChannelVoice]))
	w.until("ann is in a room of her own", func() bool {
		return slices.ContainsFunc(w.VoiceStates(w.guild), func(s emulator.VoiceState) bool {
			room, _ := w.Channel(s.ChannelID)
			return s.UserID == w.ann && room.Name == "ann's room" && room.UserLimit == 2
		})
	})

	w.CloseGateway(4000)
	w.ok(must(ann.Click(offer.ID, role.String())).Wait(w.ctx))
	equal(w, w.Sessions()[0].Resumes, 1)
}

func (w *world) answer(i *emulator.Interaction, err error) emulator.Message {
	w.t.Helper()
	w.ok(err)
	m, err := i.Answer(w.ctx)
	w.ok(err)
	return m
}

func (w *world) awaitMessage(channel emulator.ID, author, content string) {
	w.t.Helper()
	w.until(author+" has said "+content, func() bool {
		return slices.ContainsFunc(w.Messages(0, channel), func(m emulator.Message) bool { return m.Author.Username == author && m.Content == content })
	})
}

func (w *world) until(what string, done func() bool) {
	w.t.Helper()
	if err := w.Wait(w.ctx, done); err != nil {
		w.t.Fatalf("waiting until %s: %v", what, err)
	}
}

func (w *world) ok(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func equal[T comparable](w *world, got, want T) {
	w.t.Helper()
	if got != want {
		w.t.Errorf("got %v, want %v", got, want)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// unavailable skips a test whose library is missing, but fails it in CI.
func unavailable(t *testing.T, format string, args ...any) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}
