package framework

import "github.com/buttonwood-go/buttonwood/framework/internal/wire/plain"

// Escape makes a name, or anything else that a user wrote, show in a message as it is: a role called ||Crew||
// is no spoiler, and nothing becomes a link or a mention. It is not for code blocks, labels or choices,
// where Discord reads no markdown.
func Escape(text string) string { return plain.Escape(text) }

// Fold prepares a name for comparing with what a user typed; fold both. Case, spacing, full-width letters and
// the curly quotes of a phone's keyboard then make no difference.
func Fold(text string) string { return plain.Fold(text) }

// Shorten cuts text to limit characters, of which the last is then an ellipsis. Discord refuses what is over one of
// its limits, and [Escape] makes text longer, so shorten after escaping.
func Shorten(text string, limit int) string { return plain.Shorten(text, limit) }
