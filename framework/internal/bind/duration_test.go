package bind_test

import (
	"strings"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/internal/bind"
)

const day = 24 * time.Hour

var durations = map[string]time.Duration{
	"0": 0, "90s": 90 * time.Second, "1w": 7 * day, "1 hour": time.Hour, "10min": 10 * time.Minute, "2 Days": 2 * day, "12h1d": 36 * time.Hour,
	"1,5h": 90 * time.Minute, ".5d": 12 * time.Hour, "0,125s": 125 * time.Millisecond, "１０ｍ": 10 * time.Minute, "010m": 10 * time.Minute,
	" 1d\u00a012H ": 36 * time.Hour, "1 week, 2 days and 3 hrs.": 9*day + 3*time.Hour, "1h,30m": 90 * time.Minute, "1h.5m": time.Hour + 30*time.Second,
	"-5m": -5 * time.Minute, "−1d1h": -25 * time.Hour, "+3µs": 3 * time.Microsecond,
}

func TestParseDuration(t *testing.T) {
	for text, want := range durations {
		if got, err := bind.ParseDuration(text); got != want || err != nil {
			t.Errorf("%q gave %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "-", "10", "h", "1h30", "1 5m", "1,500s", "1 month", "1y", "1h-5m", "--1h", "1e3s", "1½h", "1:30", "99999999d", strings.Repeat("1s", 200)} {
		if got, err := bind.ParseDuration(text); err == nil {
			t.Errorf("%q was read as %v", text, got)
		}
	}
}

func FuzzParseDuration(f *testing.F) {
	for text := range durations {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := bind.ParseDuration(text)
		// Go drops each part's fraction of a nanosecond, and rounds long fractions.
		if want, goErr := time.ParseDuration(text); goErr == nil && len(text) <= 20 && (err != nil || (got-want).Abs() > 10) {
			t.Fatalf("%q gave %v, %v; Go reads %v", text, got, err, want)
		}
		if back, backErr := bind.ParseDuration(bind.FormatDuration(got)); backErr != nil || back != got {
			t.Fatalf("%v is spelt %q, which gave %v, %v", got, bind.FormatDuration(got), back, backErr)
		}
	})
}
