package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/buttonwood-go/buttonwood/bench/internal/loopback"
)

var (
	remote = loopback.Config{Remote: true}
	peers  = []contender{discordJS, discordgo, disgo, fastDisgo}

	loadMetrics    = []metric{cpuEach, perSecond, peakMemory}
	latencyMetrics = []metric{cpuEach, perSecond, cpuAtRate, p50AtRate, p99AtRate, peakMemory}
)

// comparison is a table in which each contender does the same work. Buttonwood is on its default database.
func (b *bench) comparison(t table, s scene, p plan, act func(plan) play, contenders ...contender) table {
	t.headings = []string{"Bot"}
	if slices.Contains(t.metrics, p99AtRate) {
		p.rate, t.title = b.rate, fmt.Sprintf("%s (paced at %s a second)", t.title, number(b.rate))
	}
	for _, c := range contenders {
		p := p
		if c.name == discordJS.name {
			p.warmUp = b.duration * 3 / 2 // for its compiler
		}
		s.bot, s.play = c, act(p)
		t.add(b.stage(s), c.name)
	}
	return t
}

func doing(prepare preparation) func(plan) play {
	return func(p plan) play { return p.of(prepare) }
}

// remotePlan keeps so much open that the latency does not decide the load.
func (b *bench) remotePlan() plan {
	return plan{warmUp: b.duration / 2, duration: b.duration, inFlight: 8 * b.inFlight}
}

func (b *bench) chatTable() table {
	return b.comparison(table{name: "chat", title: "A click amid chat, to a remote Discord", metrics: latencyMetrics},
		scene{discord: remote}, b.remotePlan(), doing(clicksAmid(chatPerClick)), slices.Concat(b.samples(), peers)...)
}

func (b *bench) listenerTable() table {
	contenders := []contender{listening.with("FEATURES=listener"), listening.with("FEATURES=slim").named("Buttonwood, own struct")}
	for _, peer := range peers {
		contenders = append(contenders, peer.with("FEATURES=listener"))
	}
	t := b.comparison(table{name: "listener", title: "100 messages that a listener reads, and a click, to a remote Discord", metrics: loadMetrics},
		scene{discord: remote}, b.plan(), listen, contenders...)
	t.add(b.stage(scene{bot: listening.with("FEATURES=deaf"), discord: remote, play: b.plan().of(clicksAmid(chatPerClick))}), "Buttonwood, no listener")
	return t
}

// listen fails unless the bot has read every message.
func listen(p plan) play {
	return func(ctx context.Context, c *cast) (figures, error) {
		f, err := p.of(clicksAmid(chatPerClick))(ctx, c)
		if err != nil {
			return nil, err
		}
		return f, awaitTally(ctx, c.Discord, 0, c.Counts.Characters.Load())
	}
}

func (b *bench) silentTable() table {
	return b.comparison(table{name: "silent", title: "A click in a silent server, without TLS or latency", metrics: latencyMetrics},
		scene{}, b.plan(), doing(hotClicks), slices.Concat(b.samples(), peers)...)
}

func (b *bench) httpTable() table {
	return b.comparison(table{name: "http", title: "A click over HTTP", metrics: latencyMetrics},
		scene{overHTTP: true}, b.plan(), doing(hotClicks), append(b.samples(), disgo, fastDisgo)...)
}

func (b *bench) spoilerTable() table {
	return b.comparison(table{name: "spoiler", title: "`/spoiler`, committed to SQLite, to a remote Discord", metrics: loadMetrics},
		scene{discord: remote, database: b.newSQLite}, b.remotePlan(), doing(spoilers), append(b.samples(), disgo, fastDisgo)...)
}

// cachedGuilds nearly fill a shard.
const cachedGuilds = 2000

func (b *bench) cacheTable() table {
	t := table{name: "cache", title: "Loading " + number(cachedGuilds) + " guilds", headings: []string{"Bot"}, metrics: []metric{cpuEach, addedMemory}}
	contenders := []contender{listening}
	for _, peer := range peers {
		contenders = append(contenders, peer.with("GOGC=100")) // memory is what is compared, so no peer trades it away
	}
	for _, c := range contenders {
		t.add(b.stage(scene{bot: c.with("FEATURES=cache"), discord: loopback.Config{Guilds: 1, Remote: true}, play: loadGuilds}), c.name)
	}
	return t
}

// loadGuilds fails unless the bot then knows all of the last one's roles and channels.
func loadGuilds(ctx context.Context, c *cast) (figures, error) {
	before, err := c.bots.usage()
	if err != nil {
		return nil, err
	}
	sent := c.Counts.Bytes.Load()
	for range cachedGuilds {
		c.Join()
	}
	if err := awaitTally(ctx, c.Discord, uint64(c.Guilds-1), loopback.Roles+loopback.Channels); err != nil {
		return nil, err
	}
	after, err := c.bots.usage()
	return figures{cpuEach: 1000 * milliseconds(after.cpu-before.cpu) / cachedGuilds, addedMemory: after.peakMiB - before.peakMiB,
		peakMemory: after.peakMiB, bytesEach: float64(c.Counts.Bytes.Load()-sent) / cachedGuilds}, err
}

func (b *bench) compressionTable() table {
	t := table{name: "compression", title: "Gateway compression: a click, 100 messages and a click, and a guild",
		headings: []string{"Work", "Compression"}, metrics: []metric{cpuEach, bytesEach, peakMemory}}
	for _, w := range []struct {
		name, features string
		play           play
	}{{"Click", "", b.remotePlan().of(hotClicks)}, {"Chat", "listener", listen(b.plan())}, {"Guild", "cache", loadGuilds}} {
		for _, compression := range []string{"none", "zlib-stream", "zstd-stream"} {
			bot := listening.with("FEATURES="+w.features, "GATEWAY_COMPRESSION="+compression)
			t.add(b.stage(scene{bot: bot, discord: remote, play: w.play}), w.name, compression)
		}
	}
	return t
}

func (b *bench) replicaTable() table {
	t := table{name: "replicas", title: "Replicas on PostgreSQL, over HTTP", headings: []string{"Work", "Replicas"}, metrics: loadMetrics}
	if b.postgres == "" {
		return t
	}
	for _, w := range []workload{{"Click", hotClicks}, {"`/spoiler`", spoilers}} {
		for replicas := 1; replicas <= 3; replicas++ {
			s := scene{bot: buttonwood, database: b.newPostgres, replicas: replicas, overHTTP: true, play: b.shortPlan().of(w.prepare)}
			t.add(b.stage(s), w.name, fmt.Sprint(replicas))
		}
	}
	return t
}
