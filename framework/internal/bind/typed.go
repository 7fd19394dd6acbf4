package bind

import (
	"regexp"
	"strings"

	"golang.org/x/text/width"
)

// narrow gives a typed number ASCII digits and signs, and single spaces.
func narrow(text string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(width.Fold.String(text), "−", "-")), " ")
}

var thousands = regexp.MustCompile(`^[-+]?[1-9]\d{0,2},\d{3}$`)

// decimal turns a decimal comma into a point. "1,500" may as well mean fifteen hundred, so it stays unreadable.
func decimal(text string) string {
	if thousands.MatchString(text) {
		return text
	}
	return strings.Replace(text, ",", ".", 1)
}
