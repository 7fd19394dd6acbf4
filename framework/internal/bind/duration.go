package bind

import (
	"errors"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	day             = 24 * time.Hour
	longestDuration = 200 // bytes of text
)

var (
	errNotDuration = errors.New("not a length of time")

	// durationPart matches a number, its unit, and whatever joins it to the next.
	durationPart = regexp.MustCompile(`^(\d+(?:[.,]\d*)?|[.,]\d+) ?([a-zµμ]+)(?:\.? ?, ?|\.? |\.$)?(?:and )?`)

	durationUnits = map[string]time.Duration{
		"ns": time.Nanosecond, "us": time.Microsecond, "µs": time.Microsecond, "μs": time.Microsecond, "ms": time.Millisecond,
		"s": time.Second, "sec": time.Second, "secs": time.Second, "second": time.Second, "seconds": time.Second,
		"m": time.Minute, "min": time.Minute, "mins": time.Minute, "minute": time.Minute, "minutes": time.Minute,
		"h": time.Hour, "hr": time.Hour, "hrs": time.Hour, "hour": time.Hour, "hours": time.Hour,
		"d": day, "day": day, "days": day,
		"w": 7 * day, "wk": 7 * day, "wks": 7 * day, "week": 7 * day, "weeks": 7 * day,
	}
)

// ParseDuration reads a length of time as people type one: "1h30m", "2 days", "1,5 H", "1 week and 12 hours".
// Months and years have no fixed length, and a bare number other than 0 has no unit, so those are refused.
func ParseDuration(text string) (time.Duration, error) {
	if len(text) > longestDuration {
		return 0, errNotDuration
	}
	text, negative := strings.CutPrefix(strings.ToLower(narrow(text)), "-")
	if !negative {
		text = strings.TrimPrefix(text, "+")
	}
	if text = strings.TrimSpace(text); text == "0" {
		return 0, nil
	}
	total := new(big.Rat)
	for more := true; more; more = text != "" {
		part := durationPart.FindStringSubmatch(text)
		if part == nil {
			return 0, errNotDuration
		}
		amount, ok := new(big.Rat).SetString(decimal(part[1]))
		unit := durationUnits[part[2]]
		if !ok || unit == 0 {
			return 0, errNotDuration
		}
		total.Add(total, amount.Mul(amount, big.NewRat(int64(unit), 1)))
		text = text[len(part[0]):]
	}
	if negative {
		total.Neg(total)
	}
	nanoseconds := new(big.Int).Quo(total.Num(), total.Denom())
	if !nanoseconds.IsInt64() {
		return 0, errNotDuration
	}
	return time.Duration(nanoseconds.Int64()), nil
}

// FormatDuration spells d for people, and for ParseDuration: "1d12h", where Go says "36h0m0s".
func FormatDuration(d time.Duration) string {
	if d < time.Minute {
		return d.String()
	}
	var text strings.Builder
	for _, name := range []string{"d", "h", "m"} {
		if unit := durationUnits[name]; d >= unit {
			text.WriteString(strconv.FormatInt(int64(d/unit), 10) + name)
			d %= unit
		}
	}
	if d > 0 {
		text.WriteString(d.String())
	}
	return text.String()
}
