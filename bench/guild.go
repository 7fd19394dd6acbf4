package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// guildLimit bounds a measurement on the emulator, beyond its phases.
const guildLimit = 2 * time.Minute

// world is a bot on the emulator, for work that needs a Discord which remembers roles, reactions and commands.
type world struct {
	*emulator.Discord
	guild emulator.Guild
	bots  processes
}

func (w *world) as(user emulator.ID) emulator.Client { return w.As(user, w.guild.Channels[0].ID) }

// emulate returns a measurement that starts the bot, waits for its first answer, and then plays.
func (b *bench) emulate(bot contender, e engine, play func(context.Context, *world) (figures, error)) func(context.Context) (figures, error) {
	return func(ctx context.Context) (_ figures, err error) {
		p, err := b.build(ctx, bot)
		if err != nil {
			return nil, err
		}
		url, err := e.empty(ctx)
		if err != nil {
			return nil, err
		}
		w := &world{}
		if w.Discord, err = emulator.Start(emulator.Config{SkipOpenAPI: true, Deadline: guildLimit}); err != nil {
			return nil, err
		}
		defer w.Close()
		if w.guild, err = w.AddGuild(emulator.Guild{Name: "Guild"}); err != nil {
			return nil, err
		}
		ctx, cancel := context.WithTimeout(ctx, guildLimit+3*b.duration)
		defer cancel()
		ctx, died := context.WithCancelCause(ctx)
		defer died(nil)

		process, err := b.start(p, w, died, "DATABASE_URL="+url)
		if err != nil {
			return nil, err
		}
		w.bots = processes{process}
		defer func() {
			if violations := w.Violations(); len(violations) > 0 {
				err = errors.Join(err, fmt.Errorf("the bot broke a rule of Discord's: %v", violations[0]))
			}
			err = w.bots.stop(err)
		}()
		if err := w.awaitShards(ctx); err != nil {
			return nil, err
		}
		return play(ctx, w)
	}
}

// awaitShards returns when every shard has connected, and the bot has answered.
func (w *world) awaitShards(ctx context.Context) error {
	err := w.Wait(ctx, func() bool {
		sessions := w.Sessions()
		return len(sessions) > 0 && len(sessions) == sessions[0].Shards && len(w.Commands(0)) > 0
	})
	if err != nil {
		return err
	}
	return w.ownerRuns(ctx, "ping", nil, "Pong")
}

func (w *world) ownerRuns(ctx context.Context, name string, options emulator.Values, want string) error {
	i, err := w.as(w.Owner().ID).Slash(name, options)
	if err != nil {
		return err
	}
	return wantAnswer(ctx, i, want)
}

func wantAnswer(ctx context.Context, i *emulator.Interaction, want string) error {
	answer, err := i.Answer(ctx)
	if err == nil && !strings.Contains(answer.Text(), want) {
		return fmt.Errorf("wanted an answer with %q; got %q", want, answer.Text())
	}
	return err
}

func (b *bench) guildTable() table {
	t := table{name: "guild", title: "Work that Discord's limit of 50 requests a second holds back", headings: []string{"Work", "Database", "Bot"},
		metrics: []metric{cpuEach, perSecond, peakMemory}}
	for _, kind := range []struct {
		name    string
		bots    []contender
		prepare func(context.Context, *world) (work, error)
	}{
		{"Role click", b.samples(), roleClicks},
		{"Role reaction", b.samples(), roleReactions},
		{"`/reload` at 100 commands", []contender{wideBot}, reloads},
	} {
		play := func(ctx context.Context, w *world) (figures, error) {
			work, err := kind.prepare(ctx, w)
			if err != nil {
				return nil, err
			}
			// The warm-up spends the burst that the limit allows.
			return plan{warmUp: b.duration / 2, duration: b.duration, inFlight: 4}.measure(ctx, w.bots, work)
		}
		for _, e := range b.engines() {
			for _, bot := range kind.bots {
				t.add(b.emulate(bot, e, play), kind.name, e.name, bot.name)
			}
		}
	}
	return t
}

func reloads(_ context.Context, w *world) (work, error) {
	if count := len(w.Commands(0)); count != 100 {
		return nil, fmt.Errorf("the bot has %d commands", count)
	}
	return func(ctx context.Context, _ uint64) error { return w.ownerRuns(ctx, "reload", nil, "no difference") }, nil
}

// rolePanel posts a panel with one role, and returns work in which a new member takes that role by act.
func rolePanel(ctx context.Context, w *world, style string, act func(context.Context, emulator.Client, emulator.Message) error) (work, error) {
	role, err := w.AddRole(w.guild.ID, emulator.Role{Name: "Red"})
	if err != nil {
		return nil, err
	}
	options := emulator.Values{"title": "Colours", "roles": "🍎 Red", "style": style}
	if err := w.ownerRuns(ctx, "roles create", options, "/channels/"); err != nil {
		return nil, err
	}
	messages := w.Messages(0, w.guild.Channels[0].ID)
	panel := messages[len(messages)-1]
	return func(ctx context.Context, n uint64) error {
		user := w.AddUser(emulator.User{Username: fmt.Sprint("user", n)})
		if err := w.AddMember(w.guild.ID, user.ID); err != nil {
			return err
		}
		if err := act(ctx, w.as(user.ID), panel); err != nil {
			return err
		}
		return w.Wait(ctx, func() bool {
			member, _ := w.Member(w.guild.ID, user.ID)
			return slices.Contains(member.Roles, role.ID)
		})
	}, nil
}

func roleClicks(ctx context.Context, w *world) (work, error) {
	return rolePanel(ctx, w, "buttons", func(ctx context.Context, user emulator.Client, panel emulator.Message) error {
		components := emulator.Flatten(panel.Components)
		i, err := user.Click(panel.ID, components[len(components)-1].CustomID)
		if err != nil {
			return err
		}
		return wantAnswer(ctx, i, "Added")
	})
}

func roleReactions(ctx context.Context, w *world) (work, error) {
	return rolePanel(ctx, w, "reactions", func(_ context.Context, user emulator.Client, panel emulator.Message) error {
		return user.React(panel.ID, "🍎")
	})
}
