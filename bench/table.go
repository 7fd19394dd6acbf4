package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A metric is a column of figures, named by its heading.
type metric string

const (
	cpuEach     metric = "CPU, µs"
	perSecond   metric = "Per second"
	cpuAtRate   metric = "Paced CPU, µs"
	p50AtRate   metric = "p50, ms"
	p99AtRate   metric = "p99, ms"
	bytesEach   metric = "Gateway bytes"
	peakMemory  metric = "Peak MiB"
	startUp     metric = "Start-up, ms"
	addedMemory metric = "Added MiB"
)

type figures map[metric]float64

type table struct {
	name, title string
	headings    []string // of the rows' labels
	metrics     []metric
	rows        []row
	// once is for a table whose rows take too long to repeat.
	once bool
}

type row struct {
	labels  []string
	measure func(context.Context) (figures, error)
}

func (t *table) add(measure func(context.Context) (figures, error), labels ...string) {
	t.rows = append(t.rows, row{labels, measure})
}

func rowName(table string, labels ...string) string { return table + "/" + strings.Join(labels, "/") }

// fill measures the chosen rows and prints them. Each round takes every row once, in the opposite
// order to the round before, so that a machine that drifts favours none.
func (b *bench) fill(ctx context.Context, t table) error {
	rows := slices.DeleteFunc(t.rows, func(r row) bool { return !b.run.MatchString(rowName(t.name, r.labels...)) })
	samples := map[string][]figures{}
	order := slices.Clone(rows)
	for round := range b.rounds {
		for _, r := range order {
			name, start := rowName(t.name, r.labels...), time.Now()
			sample, err := r.measure(ctx)
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			samples[name] = append(samples[name], sample)
			fmt.Fprintf(b.log, "%s, round %d, %.0f s: %s\n", name, round+1, time.Since(start).Seconds(), strings.Join(t.cells(sample), " | "))
		}
		if slices.Reverse(order); t.once {
			break
		}
	}

	headings := slices.Clone(t.headings)
	for _, m := range t.metrics {
		headings = append(headings, string(m))
	}
	var lines [][]string
	for _, r := range rows {
		name := rowName(t.name, r.labels...)
		b.results[name] = samples[name]
		lines = append(lines, slices.Concat(r.labels, t.cells(medians(samples[name]))))
	}
	b.printTable(t.title, headings, len(t.metrics), lines)
	return nil
}

func medians(samples []figures) figures {
	result := figures{}
	for m := range samples[0] {
		var values []float64
		for _, sample := range samples {
			values = append(values, sample[m])
		}
		slices.Sort(values)
		result[m] = (values[(len(values)-1)/2] + values[len(values)/2]) / 2
	}
	return result
}

func (t *table) cells(f figures) []string {
	cells := make([]string, len(t.metrics))
	for i, m := range t.metrics {
		if value, measured := f[m]; measured {
			cells[i] = number(value)
		}
	}
	return cells
}

// number writes 0.5, 12 and 12,345.
func number(value float64) string {
	if value < 9.95 && value != 0 {
		return strconv.FormatFloat(value, 'f', 1, 64)
	}
	text := strconv.FormatFloat(value, 'f', 0, 64)
	for i := len(text) - 3; i > 0; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

// printTable writes Markdown, with the last columns, which are numeric, set to the right.
func (b *bench) printTable(title string, headings []string, numeric int, lines [][]string) {
	if len(lines) == 0 {
		return
	}
	fmt.Fprintf(b.out, "\n### %s\n\n| %s |\n|%s%s\n", title, strings.Join(headings, " | "),
		strings.Repeat("---|", len(headings)-numeric), strings.Repeat("--:|", numeric))
	for _, line := range lines {
		fmt.Fprintf(b.out, "| %s |\n", strings.Join(line, " | "))
	}
}
