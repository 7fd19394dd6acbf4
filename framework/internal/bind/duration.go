package bind

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	spaceAroundUnit = regexp.MustCompile(`\s*([a-zµ]+)\s*`)
	leadingDays     = regexp.MustCompile(`^([\d.]+)d([\d.].*)?$`)
)

// ParseDuration extends time.ParseDuration with days, capitals and spaces: "1d 12H".
func ParseDuration(s string) (time.Duration, error) {
	s = spaceAroundUnit.ReplaceAllString(strings.ToLower(strings.TrimSpace(s)), "$1")
	match := leadingDays.FindStringSubmatch(s)
	if match == nil {
		return time.ParseDuration(s)
	}
	days, err := strconv.ParseFloat(match[1], 64)
	if err != nil {
		return 0, err
	}
	return time.ParseDuration(strconv.FormatFloat(days*24, 'f', -1, 64) + "h" + match[2])
}
