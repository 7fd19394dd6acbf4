package commandset

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/config/locale"
)

const (
	maxName         = 32
	maxDescription  = 100
	maxCommandSize  = 8000
	maxSlash        = 100
	maxContextMenus = 15
)

var slashName = regexp.MustCompile(`^[-_\p{L}\p{N}\p{Devanagari}\p{Thai}]*$`)

// Check returns all that Discord would refuse or ignore in the command. Each error
// names the place and the limit.
func Check(command Command) []error {
	var c checker
	path := command.key().String()
	switch command.key().kind {
	case Slash:
		c.slashName(path, command.Name, command.NameLocalizations)
		c.text(path, "description", command.Description, command.DescriptionLocalizations, maxDescription)
		c.options(path, 0, command.Options)
	case UserMenu, MessageMenu:
		c.text(path, "name", command.Name, command.NameLocalizations, maxName)
		if command.Description != "" || len(command.DescriptionLocalizations) > 0 {
			c.fail(path, "a context menu command cannot have a description")
		}
		if len(command.Options) > 0 {
			c.fail(path, "a context menu command cannot have options")
		}
	default:
		c.fail(path, "command type %d cannot be declared", command.Type)
	}
	c.access(path, command)
	if c.size > maxCommandSize {
		c.fail(path, "its names, descriptions and choices come to %d characters; the limit is %d", c.size, maxCommandSize)
	}
	return c.errs
}

// CheckCounts reports scopes that hold too many commands of a type, or one command twice.
func CheckCounts(set Set) []error {
	var c checker
	c.scope(0, set.Global)
	for _, guild := range slices.Sorted(maps.Keys(set.Guilds)) {
		if guild == 0 {
			c.fail("guild commands", "0 is not a guild ID")
			continue
		}
		c.scope(guild, set.Guilds[guild])
	}
	return c.errs
}

type checker struct {
	errs []error
	size int // characters that count towards maxCommandSize
}

func (c *checker) fail(path, format string, args ...any) {
	c.errs = append(c.errs, fmt.Errorf("%s: %s", path, fmt.Sprintf(format, args...)))
}

// TranslationError is a mistake that lies in a translation.
type TranslationError struct {
	Locale, Text string
	error
}

func (c *checker) failIn(v variant, path, format string, args ...any) {
	c.fail(path, format, args...)
	if last := &c.errs[len(c.errs)-1]; v.localized {
		*last = &TranslationError{v.locale, v.text, *last}
	}
}

// translatedNames reports commands that users of one language would see under the same name.
func (c *checker) translatedNames(path string, commands []Command) {
	for i, command := range commands {
		for _, v := range variants("name", command.Name, command.NameLocalizations)[1:] {
			for j, other := range commands {
				name, translated := other.NameLocalizations[v.locale]
				rival := other.key().kind == command.key().kind && other.Name != command.Name && (!translated || j < i)
				if rival && cmp.Or(name, other.Name) == v.text {
					c.failIn(v, path, "the name of %s in %s, %q, is also that of %s", command.key(), v.locale, v.text, other.key())
				}
			}
		}
	}
}

func (c *checker) scope(guild snowflake.ID, commands []Command) {
	seen, counts := map[key]int{}, map[int]int{}
	for _, command := range commands {
		k := command.key()
		counts[k.kind]++
		if seen[k]++; seen[k] == 2 {
			c.fail(scopeName(guild), "%s is declared more than once", k)
		}
	}
	c.translatedNames(scopeName(guild), commands)
	c.count(scopeName(guild), "slash commands", counts[Slash], maxSlash)
	c.count(scopeName(guild), "user commands", counts[UserMenu], maxContextMenus)
	c.count(scopeName(guild), "message commands", counts[MessageMenu], maxContextMenus)
}

func (c *checker) count(path, what string, n, limit int) {
	if n > limit {
		c.fail(path, "there are %d %s; the limit is %d", n, what, limit)
	}
}

func (c *checker) access(path string, command Command) {
	if p := command.DefaultMemberPermissions; p != nil {
		if _, err := strconv.ParseUint(*p, 10, 64); err != nil {
			c.fail(path, "default member permissions %q are not a decimal bit set", *p)
		}
	}
	c.members(path, "context", command.Contexts, []int{contextGuild, contextBotDM, contextPrivateChannel})
	c.members(path, "integration type", command.IntegrationTypes, []int{installGuild, installUser})
	if slices.Contains(command.Contexts, contextPrivateChannel) && !slices.Contains(command.IntegrationTypes, installUser) {
		c.fail(path, "the private channel context needs the user install integration type")
	}
}

// members checks a list that stands for a subset of known.
func (c *checker) members(path, what string, values, known []int) {
	seen := map[int]bool{}
	for _, v := range values {
		switch {
		case !slices.Contains(known, v):
			c.fail(path, "%s %d is not one of %v", what, v, known)
		case seen[v]:
			c.fail(path, "%s %d is listed twice", what, v)
		}
		seen[v] = true
	}
}

// text checks the length of a field in every language, and counts the longest.
func (c *checker) text(path, field, base string, localized map[string]string, limit int) {
	longest := 0
	for _, v := range variants(field, base, localized) {
		n := utf8.RuneCountInString(v.text)
		longest = max(longest, n)
		switch {
		case v.localized && !locale.Known(v.locale):
			c.fail(path, "%s is translated into %q, which is not one of Discord's locales", field, v.locale)
		case !utf8.ValidString(v.text):
			c.failIn(v, path, "%s is not valid UTF-8", v.field)
		case strings.TrimSpace(v.text) == "":
			c.fail(path, "%s is empty; it needs 1 to %d characters", v.field, limit)
		case n > limit:
			c.failIn(v, path, "%s has %d characters; the limit is %d", v.field, n, limit)
		}
	}
	c.size += longest
}

func (c *checker) slashName(path, base string, localized map[string]string) {
	c.text(path, "name", base, localized, maxName)
	for _, v := range variants("name", base, localized) {
		switch {
		case strings.ContainsAny(v.text, "'’"):
			c.failIn(v, path, "%s %q has an apostrophe that Discord refuses; use ʼ (U+02BC) or leave it out", v.field, v.text)
		case !slashName.MatchString(v.text):
			c.failIn(v, path, "%s %q may hold only letters, digits, hyphens and underscores", v.field, v.text)
		case v.text != strings.ToLower(v.text):
			c.failIn(v, path, "%s %q must be in lower case", v.field, v.text)
		}
	}
}

// variant is a field's default text or one of its translations.
type variant struct {
	field, text, locale string
	localized           bool
}

func variants(field, base string, localized map[string]string) []variant {
	all := []variant{{field: field, text: base}}
	for _, l := range slices.Sorted(maps.Keys(localized)) {
		all = append(all, variant{field: field + " in " + l, text: localized[l], locale: l, localized: true})
	}
	return all
}
