package main

import "fmt"

var peerMetrics = []metric{cpuEach, perSecond, p50AtRate, p99AtRate, peakMemory, startUp}

// comparison is a table in which each contender plays the scene. Buttonwood is on its default database.
func (b *bench) comparison(name, title string, s scene, contenders ...contender) table {
	t := table{name: name, headings: []string{"Bot"}, metrics: peerMetrics,
		title: fmt.Sprintf("%s (latencies at %s a second)", title, number(b.rate))}
	for _, c := range contenders {
		s.bot, s.plan = c, b.plan()
		s.plan.rate, s.plan.half = b.rate, c.name == buttonwood.name
		if c.name == discordJS.name {
			s.plan.warmUp = b.duration * 3 / 2 // for its compiler
		}
		t.add(b.stage(s), c.name)
	}
	return t
}

func (b *bench) gatewayTable() table {
	return b.comparison("gateway", "A click over the gateway", scene{prepare: hotClicks},
		buttonwood, disgo, discordgo, discordJS, fastDisgo)
}

func (b *bench) httpTable() table {
	return b.comparison("http", "A click over HTTP", scene{prepare: hotClicks, endpoints: 1}, buttonwood, disgo, fastDisgo)
}

func (b *bench) spoilerTable() table {
	return b.comparison("spoiler", "`/spoiler`, committed to SQLite", scene{prepare: spoilers, database: b.newSQLite},
		buttonwood, disgo, fastDisgo)
}

func (b *bench) replicaTable() table {
	t := table{name: "replicas", title: "Replicas on PostgreSQL, over HTTP", headings: []string{"Work", "Replicas"},
		metrics: []metric{cpuEach, perSecond, peakMemory}}
	if b.postgres == "" {
		return t
	}
	for _, w := range []workload{{"Click", hotClicks}, {"`/spoiler`", spoilers}} {
		for replicas := 1; replicas <= 3; replicas++ {
			s := scene{bot: buttonwood, database: b.newPostgres, endpoints: replicas, prepare: w.prepare, plan: b.shortPlan()}
			t.add(b.stage(s), w.name, fmt.Sprint(replicas))
		}
	}
	return t
}
