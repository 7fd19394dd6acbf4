package main

import "fmt"

// verdicts are the lines of the table of targets. A line whose rows were not measured is left out.
type verdicts struct {
	results map[string]figures
	lines   [][]string
}

func (v *verdicts) add(work, target, result string, met bool) {
	verdict := "**No**"
	if met {
		verdict = "Yes"
	}
	v.lines = append(v.lines, []string{work, target, result, verdict})
}

// beats compares Buttonwood with the best of the peers in a table, by CPU or by throughput.
func (v *verdicts) beats(work, table string, by metric, factor float64, peers ...contender) {
	ours := v.results[rowName(table, buttonwood.name)]
	var best string
	var lead float64
	for _, peer := range peers {
		theirs := v.results[rowName(table, peer.name)]
		if ours == nil || theirs == nil {
			return
		}
		ratio := ours[by] / theirs[by]
		if by == cpuEach {
			ratio = 1 / ratio
		}
		if best == "" || ratio < lead {
			best, lead = peer.name, ratio
		}
	}
	v.add(work, fmt.Sprintf("%g times", factor), fmt.Sprintf("%.2f times %s", lead, best), lead >= factor)
}

func (v *verdicts) under(work, name string, m metric, limit float64, unit string) {
	if f := v.results[name]; f != nil {
		v.add(work, fmt.Sprintf("Under %g %s", limit, unit), number(f[m])+" "+unit, f[m] < limit)
	}
}

func (v *verdicts) stored(engine string, rows int) {
	count := number(float64(rows))
	place := fmt.Sprintf("%s IDs on %s: ", count, engine)
	var peak float64
	for _, kind := range []struct{ name, work string }{{cold, "cold clicks"}, {longIdle, "long idle clicks"}} {
		warm, f := v.results[rowName("stored", engine, count, hot)], v.results[rowName("stored", engine, count, kind.name)]
		if warm != nil && f != nil {
			share := f[perSecond] / warm[perSecond]
			v.add(place+kind.work+" per second", "50% of hot", fmt.Sprintf("%.0f%%", 100*share), share >= 0.5)
			peak = max(peak, warm[peakMemory], f[peakMemory])
		}
	}
	if peak > 0 {
		v.add(place+"peak memory", "Under 64 MiB", number(peak)+" MiB", peak < 64)
	}
	empty, full := v.results[rowName("start", startLabel(0), engine)], v.results[rowName("start", startLabel(rows), engine)]
	if empty != nil && full != nil {
		v.add(place+"start-up", "Within 1.5 times that with none",
			fmt.Sprintf("%s ms against %s", number(full[startUp]), number(empty[startUp])), full[startUp] <= 1.5*empty[startUp])
	}
}

func (b *bench) printTargets() {
	v := &verdicts{results: b.results}
	v.beats("Gateway clicks per CPU second", "gateway", cpuEach, 2, disgo, discordgo, discordJS)
	v.beats("The same, if disgo swaps its JSON codec", "gateway", cpuEach, 2, fastDisgo)
	v.beats("HTTP clicks per CPU second", "http", cpuEach, 2, disgo)
	v.beats("The same, if disgo swaps its JSON codec", "http", cpuEach, 2, fastDisgo)
	v.beats("Durable `/spoiler` commands per second", "spoiler", perSecond, 2.5, disgo)
	v.beats("The same, if disgo swaps its JSON codec", "spoiler", perSecond, 2.5, fastDisgo)
	v.under("p99 at half of top load: gateway clicks", rowName("gateway", buttonwood.name), p99AtHalf, 10, "ms")
	v.under("p99 at half of top load: HTTP clicks", rowName("http", buttonwood.name), p99AtHalf, 10, "ms")
	v.under("p99 at half of top load: `/spoiler`", rowName("spoiler", buttonwood.name), p99AtHalf, 10, "ms")
	for _, e := range b.engines() {
		for _, rows := range b.stored {
			v.stored(e.name, rows)
		}
	}
	b.printTable("Targets", []string{"Work", "Target", "Result", "Met"}, 0, v.lines)
}
