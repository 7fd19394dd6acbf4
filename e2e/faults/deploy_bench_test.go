package faults_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/internal/botproc"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

// BenchmarkDeployGap reports the time from the old process's last answer to the new one's first, under a command
// every 5 ms. Each guild has 40 roles and 50 channels, all in the state. Run it with -benchtime 10x.
func BenchmarkDeployGap(b *testing.B) {
	for _, guilds := range []int{1, 2500} {
		b.Run(fmt.Sprint("restart on SQLite/guilds=", guilds), func(b *testing.B) { benchmarkGap(b, dbtest.SQLite(b), guilds, false) })
		b.Run(fmt.Sprint("standby on PostgreSQL/guilds=", guilds), func(b *testing.B) { benchmarkGap(b, dbtest.Postgres(b), guilds, true) })
	}
}

func benchmarkGap(b *testing.B, databaseURL string, guilds int, standby bool) {
	check := func(err error) {
		b.Helper()
		if err != nil {
			b.Fatal(err)
		}
	}
	discord, err := emulator.Start(emulator.Config{Deadline: patience, SkipOpenAPI: true, Shards: 1})
	check(err)
	b.Cleanup(discord.Close)
	var guild emulator.Guild
	for g := range guilds {
		guild, err = discord.AddGuild(emulator.Guild{Name: fmt.Sprint("guild ", g)})
		check(err)
		for range 50 - len(guild.Channels) {
			_, err = discord.AddChannel(guild.ID, emulator.Channel{Name: strings.ToLower(rand.Text()[:12])})
			check(err)
		}
		for range 40 - len(guild.Roles) {
			_, err = discord.AddRole(guild.ID, emulator.Role{Name: rand.Text()[:12]})
			check(err)
		}
	}
	user := discord.As(guild.OwnerID, guild.Channels[0].ID)
	use := func() *emulator.Interaction {
		i, err := user.Slash("slow", emulator.Values{"text": "0s"})
		check(err)
		return i
	}
	bot := botproc.New(b, deployBot, discord).With("EXTRA=state", "DATABASE_URL="+databaseURL)
	p := bot.Serve()
	p.WaitLog(connected)
	check(use().Wait(b.Context())) // it comes after all the guilds

	var gaps []time.Duration
	for b.Loop() {
		old := p
		if standby {
			p = bot.Serve()
		}
		ctx, stop := context.WithCancel(b.Context())
		sent := make(chan []*emulator.Interaction, 1)
		go func() {
			var all []*emulator.Interaction
			for pace := time.Tick(5 * time.Millisecond); ctx.Err() == nil; <-pace {
				if i, err := user.Slash("slow", emulator.Values{"text": "0s"}); err == nil {
					all = append(all, i)
				}
			}
			sent <- all
		}()
		for range 10 {
			check(use().Wait(ctx))
		}
		if old.Stop(); !standby {
			p = bot.Start("run")
		}
		if p.WaitLog(connected) != "true" {
			b.Fatal("the session was not resumed")
		}
		last := use()
		stop()
		byOld, lastOfOld, answersOfNew := logged("ran", old), time.Time{}, []time.Time{}
		for _, i := range append(<-sent, last) {
			check(i.Wait(b.Context()))
			if at := i.Sent.Add(i.Outcome().Latency); !slices.Contains(byOld, i.ID.String()) {
				answersOfNew = append(answersOfNew, at)
			} else if at.After(lastOfOld) {
				lastOfOld = at
			}
		}
		gaps = append(gaps, slices.MinFunc(answersOfNew, time.Time.Compare).Sub(lastOfOld))
	}
	slices.Sort(gaps)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(gaps[len(gaps)/2].Seconds()*1000, "median-gap-ms")
	b.ReportMetric(gaps[len(gaps)-1].Seconds()*1000, "worst-gap-ms")
}
