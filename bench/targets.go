package main

import (
	"fmt"
	"math"
	"slices"
)

// verdicts are the lines of the table of targets. A line whose rows were not measured is left out.
type verdicts struct {
	results map[string][]figures
	lines   [][]string
}

// add takes a result for each round. A target is met only if it holds in all of them.
func (v *verdicts) add(work, target string, rounds []float64, format string, holds func(float64) bool) {
	if len(rounds) == 0 {
		return
	}
	least, most := slices.Min(rounds), slices.Max(rounds)
	verdict := "**No**"
	if holds(least) && holds(most) {
		verdict = "Yes"
	} else if holds(least) || holds(most) {
		verdict = "In some rounds"
	}
	v.lines = append(v.lines, []string{work, target, fmt.Sprintf(format, least, most), verdict})
}

// leads returns, for each round, how many times better the row did than the best of the others.
func (v *verdicts) leads(by metric, row string, others ...string) (leads []float64) {
	for round, ours := range v.results[row] {
		lead := math.Inf(1)
		for _, other := range others {
			if v.results[other] == nil {
				return nil
			}
			if theirs := v.results[other][round]; by == perSecond {
				lead = min(lead, ours[by]/theirs[by])
			} else {
				lead = min(lead, theirs[by]/ours[by])
			}
		}
		leads = append(leads, lead)
	}
	return leads
}

func (v *verdicts) times(work string, factor float64, leads []float64) {
	v.add(work, fmt.Sprintf("%g times", factor), leads, "%.2f to %.2f", func(lead float64) bool { return lead >= factor })
}

// beats compares Buttonwood with the best of the peers in a table.
func (v *verdicts) beats(work, table string, by metric, factor float64, peers ...contender) {
	var rows []string
	for _, peer := range peers {
		rows = append(rows, rowName(table, peer.name))
	}
	v.times(work, factor, v.leads(by, rowName(table, buttonwood.name), rows...))
}

func (v *verdicts) under(work, row string, m metric, limit float64) {
	var rounds []float64
	for _, f := range v.results[row] {
		rounds = append(rounds, f[m])
	}
	v.add(work, fmt.Sprintf("Under %g", limit), rounds, "%.1f to %.1f", func(value float64) bool { return value < limit })
}

func (b *bench) printTargets(databases []*seeded) {
	v := &verdicts{results: b.results}
	v.beats("Clicks amid chat per CPU second", "chat", cpuEach, 3, discordJS, discordgo, disgo)
	v.beats("The same, if disgo swaps its JSON codec", "chat", cpuEach, 2, fastDisgo)
	v.beats("Messages read per CPU second", "listener", cpuEach, 3, discordJS, discordgo, disgo)
	v.beats("The same, if disgo swaps its JSON codec", "listener", cpuEach, 2, fastDisgo)
	v.beats("Clicks in a silent server per CPU second", "silent", cpuEach, 3, discordJS, discordgo, disgo)
	v.beats("The same, if disgo swaps its JSON codec", "silent", cpuEach, 2, fastDisgo)
	v.beats("Clicks over HTTP per CPU second", "http", cpuEach, 3.5, disgo)
	v.beats("The same, if disgo swaps its JSON codec", "http", cpuEach, 2, fastDisgo)
	v.beats("Commands a second that commit an ID", "spoiler", perSecond, 3, disgo, fastDisgo)
	v.beats("Guilds per MiB", "cache", addedMemory, 2, peers...)
	v.beats("Guilds per CPU second of loading", "cache", cpuEach, 2, peers...)
	v.under("p99 of gateway clicks, ms", rowName("silent", buttonwood.name), p99AtRate, 10)
	v.under("p99 of HTTP clicks, ms", rowName("http", buttonwood.name), p99AtRate, 10)
	v.under("SQLite, new: ms to the first answer", rowName("start", buttonwood.name, "SQLite, new"), startUp, 50)
	for _, s := range databases {
		row := func(kind string) string { return rowName("stored", s.name, number(float64(s.rows)), kind) }
		v.under(s.label()+": ms to the first answer", rowName("start", buttonwood.name, s.label()), startUp, 50)
		v.times(s.label()+": cold clicks against hot", 0.5, v.leads(perSecond, row(cold), row(hot)))
		v.times(s.label()+": long idle clicks against hot", 0.5, v.leads(perSecond, row(longIdle), row(hot)))
		v.under(s.label()+": peak MiB", row(cold), peakMemory, 64)
	}
	b.printTable("Targets", []string{"Work", "Target", "Result", "Met"}, 0, v.lines)
}
