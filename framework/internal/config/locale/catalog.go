// Package locale loads translation files and renders their messages in a user's
// language, with Discord's fallbacks.
package locale

import (
	"fmt"
	"maps"
	"slices"

	"github.com/nicksnyder/go-i18n/v2/i18n"
	"github.com/nicksnyder/go-i18n/v2/i18n/template"
)

// Entry says where a message is written.
type Entry struct {
	Source, File string
	Line         int
	Locale, Key  string
}

// Catalog holds the messages of every locale. It never changes, and is safe for concurrent use.
type Catalog struct {
	messages   map[string]map[string]*message // by key, then locale
	localizers map[string]*i18n.Localizer
	entries    []Entry
}

// A missing argument must not reach a user as "<no value>".
var strictParser = &template.TextParser{Option: "missingkey=error"}

// Text renders a message in a locale, or failing that in Discord's fallback for
// it, or in en-US. args["Count"] picks the plural form. Arguments are inserted as
// they are and never read as templates. It reports false for an unknown key, or
// when the message needs an argument that args lacks.
func (c *Catalog) Text(locale, key string, args map[string]any) (string, bool) {
	byLocale := c.messages[key]
	for _, l := range [...]string{locale, fallbacks[locale], base} {
		m := byLocale[l]
		if m == nil {
			continue
		}
		if m.fixed {
			return m.forms["other"], true
		}
		config := i18n.LocalizeConfig{MessageID: key, TemplateData: args, TemplateParser: strictParser}
		if count, ok := args["Count"]; ok && len(m.forms) > 1 {
			config.PluralCount = fmt.Sprint(count) // go-i18n takes any number as text, but few Go types
		}
		text, err := c.localizers[l].Localize(&config)
		if err != nil && config.PluralCount != nil { // the form is missing, or Count is no number
			config.PluralCount = nil
			text, err = c.localizers[l].Localize(&config)
		}
		if err == nil {
			return text, true
		}
	}
	return "", false
}

// All returns a message as it is written in each locale that has it.
func (c *Catalog) All(key string) map[string]string {
	all := make(map[string]string, len(c.messages[key]))
	for l, m := range c.messages[key] {
		all[l] = m.forms["other"]
	}
	return all
}

// Find returns where the message that is in force for a key and locale is written, if its text is that.
func (c *Catalog) Find(key, locale, text string) (Entry, bool) {
	if m := c.messages[key][locale]; m != nil && m.forms["other"] == text {
		return m.Entry, true
	}
	return Entry{}, false
}

// Entries lists every message in the order of loading, overridden ones too.
func (c *Catalog) Entries() []Entry { return slices.Clone(c.entries) }

// Diff describes each message that differs between two catalogues, as in "de: changed ping.reply".
func Diff(before, after *Catalog) []string {
	lines := map[string]bool{}
	for _, e := range slices.Concat(before.entries, after.entries) {
		switch old, now := before.messages[e.Key][e.Locale], after.messages[e.Key][e.Locale]; {
		case old == nil:
			lines[e.Locale+": added "+e.Key] = true
		case now == nil:
			lines[e.Locale+": removed "+e.Key] = true
		case !maps.Equal(old.forms, now.forms):
			lines[e.Locale+": changed "+e.Key] = true
		}
	}
	return slices.Sorted(maps.Keys(lines))
}
