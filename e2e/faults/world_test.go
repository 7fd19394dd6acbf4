package faults_test

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/internal/botproc"
	"github.com/buttonwood-go/buttonwood/internal/database"
)

const (
	probeBot = "./testdata/bot"

	// patience bounds every wait, and replaces Discord's three seconds, which a busy machine would miss.
	// That an answer is timely shows in its coming while the fault still lasts.
	patience = 2 * time.Minute

	databasePassword = "correct-horse-battery"
	// tokenPrefix is "interaction:" in base64, with which every interaction token begins.
	tokenPrefix = "aW50ZXJhY3Rpb246"
)

func TestMain(m *testing.M) {
	// The tests mostly wait, so more of them fit than there are cores. A flag on the command line still wins.
	testing.Init()
	_ = flag.Set("test.parallel", "8")
	botproc.Main(m)
}

// world is one Discord with a guild, and the processes of one bot.
type world struct {
	*testing.T
	discord *emulator.Discord
	bot     botproc.Bot
	guild   emulator.Guild
	ann     user

	processes []*botproc.Process
	// mayBeLate allows an answer after the deadline.
	mayBeLate bool
}

func newWorld(t *testing.T, pkg, databaseURL string) *world {
	return newWorldWith(t, pkg, databaseURL, emulator.Config{})
}

func newWorldWith(t *testing.T, pkg, databaseURL string, config emulator.Config) *world {
	t.Helper()
	config.Deadline = cmp.Or(config.Deadline, patience)
	discord, err := emulator.Start(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(discord.Close)
	w := &world{T: t, discord: discord}
	w.bot = botproc.New(t, pkg, discord).With("LOG_LEVEL=debug", botproc.Admin, "SHUTDOWN_DRAIN=100ms", w.databaseSetting(databaseURL))
	w.guild = w.addGuild()
	w.ann = w.addUser(w.guild)
	t.Cleanup(w.audit)
	return w
}

// databaseSetting gives a PostgreSQL URL a password to leak. A server that trusts its clients ignores it.
func (w *world) databaseSetting(databaseURL string) string {
	if database.IsPostgresURL(databaseURL) {
		address, err := url.Parse(databaseURL)
		w.check(err)
		if _, has := address.User.Password(); !has {
			address.User = url.UserPassword(address.User.Username(), databasePassword)
		}
		databaseURL = address.String()
	}
	return "DATABASE_URL=" + databaseURL
}

// audit ends every test: no process has printed a secret, and none has broken Discord's rules.
func (w *world) audit() {
	secrets := map[string]string{"the bot token": w.discord.Token(), "an interaction token": tokenPrefix, "the database password": databasePassword}
	for _, p := range w.processes {
		result := p.Wait()
		for line := range strings.Lines(result.Stdout + result.Stderr) {
			for name, secret := range secrets {
				if strings.Contains(line, secret) {
					w.Errorf("process %d printed %s: %s", p.PID(), name, line)
					delete(secrets, name)
				}
			}
		}
	}
	for _, i := range w.discord.Interactions(1) {
		if !strings.Contains(string(i.Payload()), `"token":"`+tokenPrefix) {
			w.Errorf("interaction tokens do not begin with %s, so a leak would go unnoticed", tokenPrefix)
		}
	}
	for _, violation := range w.discord.Violations() {
		if !w.mayBeLate || violation.Kind != emulator.LateAcknowledgement {
			w.Error(violation)
		}
	}
}

func (w *world) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) addGuild() emulator.Guild {
	guild, err := w.discord.AddGuild(emulator.Guild{Name: "guild"})
	w.check(err)
	return guild
}

// launch starts a process and returns at once. Every process begins here, so that audit sees it.
func (w *world) launch(settings ...string) *botproc.Process {
	p := w.bot.With(settings...).Start("run")
	w.processes = append(w.processes, p)
	return p
}

// overHTTP starts a process, and sends interactions to it from then on.
func (w *world) overHTTP(settings ...string) *botproc.Process {
	w.Helper()
	p := w.launch(append(settings, botproc.HTTP)...)
	p.WaitLog("msg=started")
	w.aim(p)
	return p
}

func (w *world) aim(p *botproc.Process) { w.discord.SetInteractionsURL(p.InteractionsURL()) }

// overGateway starts a process, and returns once it holds the shard.
func (w *world) overGateway() *botproc.Process {
	w.Helper()
	p := w.launch()
	p.WaitLog("msg=started")
	w.discord.SetInteractionsURL("")
	p.WaitLog(connected)
	return p
}

func (w *world) session() emulator.Session {
	if sessions := w.discord.Sessions(); len(sessions) > 0 {
		return sessions[0]
	}
	return emulator.Session{}
}

func (w *world) awaitSessionAfter(old string) {
	w.Helper()
	w.until("a new gateway session", func() bool { return !slices.Contains([]string{"", old}, w.session().ID) })
}

// until polls for a condition, which may itself act on the bot.
func (w *world) until(what string, met func() bool) {
	w.Helper()
	for deadline := time.Now().Add(patience); !met(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.Fatalf("gave up waiting for %s", what)
		}
	}
}

func (w *world) metric(p *botproc.Process, name string) float64 {
	w.Helper()
	_, page := p.Admin("/metrics")
	match := regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(name) + ` (\S+)$`).FindStringSubmatch(page)
	if match == nil {
		w.Fatalf("/metrics lacks %s:\n%s", name, page)
	}
	value, err := strconv.ParseFloat(match[1], 64)
	w.check(err)
	return value
}

// user acts from the test's goroutine; other goroutines use its Client.
type user struct {
	emulator.Client
	w *world
}

func (w *world) addUser(guild emulator.Guild) user {
	account := w.discord.AddUser(emulator.User{Username: "user"})
	w.check(w.discord.AddMember(guild.ID, account.ID))
	return user{w.discord.As(account.ID, guild.Channels[0].ID), w}
}

// run uses a slash command, with its one option if it has one.
func (u user) run(command string, text ...string) act {
	u.w.Helper()
	values := emulator.Values{}
	for _, value := range text {
		values["text"] = value
	}
	i, err := u.Slash(command, values)
	u.w.check(err)
	return act{i, u.w}
}

func (u user) click(message emulator.Message) act {
	u.w.Helper()
	i, err := u.Click(message.ID, button(message))
	u.w.check(err)
	return act{i, u.w}
}

// button is the custom ID of the message's button, or empty.
func button(message emulator.Message) string {
	for _, component := range emulator.Flatten(message.Components) {
		if component.CustomID != "" {
			return component.CustomID
		}
	}
	return ""
}

// The framework's refusals, by a part of their text.
const (
	tryAgain = "can't do that right now. Please try again"
	tooBusy  = "too busy"
	ourFault = "Something went wrong"
	expired  = "has expired"
)

// act is an interaction whose answer the test can wait for.
type act struct {
	*emulator.Interaction
	w *world
}

// shown returns the answer so far. An ellipsis is a public placeholder making way for a private answer.
func (a act) shown() (emulator.Message, bool) {
	for _, message := range a.Messages() {
		if !message.Loading() && message.Content != "…" {
			return message, true
		}
	}
	return emulator.Message{}, false
}

func (a act) await(ctx context.Context) (answer emulator.Message, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if err = a.Wait(ctx); err == nil {
		err = a.w.discord.Wait(ctx, func() (found bool) {
			answer, found = a.shown()
			return found
		})
	}
	if err != nil {
		err = fmt.Errorf("%s got no answer: %w; requests: %v", a.Name, err, a.Requests())
	}
	return answer, err
}

func (a act) answer() emulator.Message {
	a.w.Helper()
	answer, err := a.await(a.w.Context())
	a.w.check(err)
	return answer
}

func (a act) want(text string) {
	a.w.Helper()
	if got := a.answer().Content; got != text {
		a.w.Fatalf("%s answered %q, want %q", a.Name, got, text)
	}
}

func (a act) wantRefusal(part string) {
	a.w.Helper()
	if got := a.answer(); !refuses(got, part) {
		a.w.Fatalf("%s answered %q (private: %v), want a private %q", a.Name, got.Content, got.Private(), part)
	}
}

func refuses(message emulator.Message, part string) bool {
	return message.Private() && strings.Contains(message.Content, part)
}
