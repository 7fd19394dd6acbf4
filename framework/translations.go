package framework

import (
	"embed"
	"io/fs"
	"log/slog"
	"maps"
	"slices"
	"strings"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework/internal/config/locale"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire/plain"
)

//go:embed locales
var ownTranslations embed.FS

// botLocales is the folder beside bot.toml whose files override all others.
const botLocales = "locales"

// Args fills the {{.Name}} placeholders of a translation. The argument Count picks the plural form.
type Args map[string]any

// translator is the translations of the framework, the plugins and the bot, as they were read at one time.
type translator struct {
	catalog *locale.Catalog
	log     *slog.Logger
}

func (t translator) translate(language discord.Locale, key string, args []Args) string {
	merged := Args{}
	for _, more := range args {
		maps.Copy(merged, more)
	}
	text, ok := t.catalog.Text(string(language), key, merged)
	if !ok {
		t.log.Warn("no translation file has this key, or an argument that it needs is missing", "key", key, "locale", string(language))
		return key
	}
	return text
}

func loadTranslations(files fs.FS, plugins []Plugin, log *slog.Logger) (translator, error) {
	sources := []locale.Source{{Name: "framework", FS: folder(ownTranslations, botLocales)}}
	for _, plugin := range plugins {
		if plugin.Translations != nil {
			sources = append(sources, locale.Source{Name: "plugin " + plugin.Name, FS: folder(plugin.Translations, botLocales)})
		}
	}
	own, err := fs.Sub(files, botLocales)
	if err != nil {
		return translator{}, err
	}
	catalog, err := locale.Load(append(sources, locale.Source{Name: botLocales, FS: own})...)
	return translator{catalog, log}, err
}

// folder steps into name if files has it, since go:embed keeps the folder in every path.
func folder(files fs.FS, name string) fs.FS {
	if info, err := fs.Stat(files, name); err == nil && info.IsDir() {
		if sub, err := fs.Sub(files, name); err == nil {
			return sub
		}
	}
	return files
}

// unknownKeys finds the translations that nothing would ever show, which are most likely misspelt.
func unknownKeys(catalog *locale.Catalog, commandKeys map[string]bool) (mistakes []error) {
	known := maps.Clone(commandKeys)
	closed := map[string]bool{"commands": true}
	table := func(key string) string { first, _, _ := strings.Cut(key, "."); return first }
	entries := catalog.Entries()
	for _, entry := range entries {
		own := entry.Source == "framework" || table(entry.Key) != "framework" && table(entry.Key) != "commands"
		if entry.Source != botLocales && own {
			known[entry.Key], closed[table(entry.Key)] = true, true
		}
	}
	// Under a table that no plugin uses, the bot's English file is what declares the keys,
	// unless the table is a slip for one that is in use.
	tables := slices.Sorted(maps.Keys(closed))
	for _, entry := range entries {
		name, rest, _ := strings.Cut(entry.Key, ".")
		if closed[name] {
			continue
		}
		meant := slices.IndexFunc(tables, func(other string) bool {
			return (known[other+"."+rest] || other == "framework") && plain.Near(name, other)
		})
		if meant >= 0 {
			mistakes = append(mistakes, entry.Place().Errorf("unknown table %s in the key %s; did you mean %s?", name, entry.Key, tables[meant]))
		}
		known[entry.Key] = known[entry.Key] || meant >= 0 || strings.HasPrefix(entry.Locale, "en-")
	}
	for _, entry := range entries {
		if !known[entry.Key] {
			mistakes = append(mistakes, entry.Place().Errorf("unknown key %s", entry.Key))
		}
	}
	return mistakes
}

// clashingKeys finds the keys that two plugins declare, of which one would show the other's text.
func clashingKeys(catalog *locale.Catalog) (mistakes []error) {
	owners := map[string]string{}
	for _, entry := range catalog.Entries() {
		if entry.Locale != string(discord.LocaleEnglishUS) || entry.Source == botLocales {
			continue
		}
		if owner, taken := owners[entry.Key]; !taken {
			owners[entry.Key] = entry.Source
		} else if owner != "framework" {
			mistakes = append(mistakes, entry.Place().Errorf("%s already has the key %s", owner, entry.Key))
		}
	}
	return mistakes
}
