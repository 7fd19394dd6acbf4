package bottest

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/internal/wiring"
)

// transcriptLines is how much of the end of a failed test's story is printed.
const transcriptLines = 150

// journal gathers what users did, what the bot logged, and the errors that no test has asked for yet.
type journal struct {
	mu     sync.Mutex
	lines  []line
	log    strings.Builder
	errors []string
	// excused counts the emulator's violations, by text, that the test has asked for.
	excused map[string]int
}

type line struct {
	at   time.Time
	text string
}

func (j *journal) note(format string, args ...any) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.lines = append(j.lines, line{time.Now(), fmt.Sprintf(format, args...)})
}

func (j *journal) Write(record []byte) (int, error) {
	_, text, _ := strings.Cut(strings.TrimSpace(string(record)), " ") // without its time
	// The transcript has each request already, with its body.
	if !strings.HasPrefix(text, `level=DEBUG msg="Discord answered"`) {
		j.note("  log: %s", text)
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.log.Write(record)
}

func (j *journal) trace(trace wiring.Trace) {
	if trace.Err != nil {
		j.mu.Lock()
		defer j.mu.Unlock()
		j.errors = append(j.errors, fmt.Sprintf("%s: %v", trace.Route, trace.Err))
	}
}

// Log returns all that the bot has logged, from debug level up.
func (b *Bot) Log() string {
	b.journal.mu.Lock()
	defer b.journal.mu.Unlock()
	return b.journal.log.String()
}

// WantError asserts that a handler, listener or task has failed with an error or panic that contains text.
// Those errors then no longer fail the test.
func (b *Bot) WantError(text string) {
	b.t.Helper()
	j := &b.journal
	j.mu.Lock()
	defer j.mu.Unlock()
	before := len(j.errors)
	j.errors = slices.DeleteFunc(j.errors, func(err string) bool { return strings.Contains(err, text) })
	if len(j.errors) == before {
		b.t.Errorf("no error contains %q; the errors are %q", text, j.errors)
	}
}

// WantViolation is like WantError for the breaches of Discord's protocol that the emulator has seen.
func (b *Bot) WantViolation(text string) {
	b.t.Helper()
	matching := map[string]int{}
	for _, violation := range b.Discord.Violations() {
		if strings.Contains(violation.String(), text) {
			matching[violation.String()]++
		}
	}
	if len(matching) == 0 {
		b.t.Errorf("no violation contains %q; the violations are %v", text, b.Discord.Violations())
	}
	b.journal.mu.Lock()
	defer b.journal.mu.Unlock()
	if b.journal.excused == nil {
		b.journal.excused = map[string]int{}
	}
	maps.Copy(b.journal.excused, matching)
}

// judge fails the test for whatever went wrong unasked, and prints the transcript if it has failed.
func (b *Bot) judge() {
	b.t.Helper()
	j := &b.journal
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, err := range j.errors {
		b.t.Errorf("the bot failed in %s", err)
	}
	for _, violation := range b.Discord.Violations() {
		if j.excused[violation.String()] > 0 {
			j.excused[violation.String()]--
			continue
		}
		b.t.Errorf("the bot broke Discord's protocol: %s", violation)
	}
	if !b.t.Failed() {
		return
	}
	lines := slices.Clone(j.lines)
	for _, request := range b.Discord.Requests() {
		lines = append(lines, line{request.Received, "  bot: " + request.String()})
	}
	slices.SortStableFunc(lines, func(a, b line) int { return a.at.Compare(b.at) })
	var transcript strings.Builder
	for _, l := range lines[max(0, len(lines)-transcriptLines):] {
		fmt.Fprintf(&transcript, "\n%.600s", l.text)
	}
	b.t.Logf("transcript:%s", transcript.String())
}
