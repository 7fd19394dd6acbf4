package framework

import (
	"embed"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"strings"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework/internal/config/locale"
	"github.com/buttonwood-go/buttonwood/framework/internal/wiring"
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

func loadTranslations(services wiring.Services, plugins []Plugin) (translator, error) {
	sources := []locale.Source{{Name: "framework", FS: folder(ownTranslations, botLocales)}}
	for _, plugin := range plugins {
		if plugin.Translations != nil {
			sources = append(sources, locale.Source{Name: "plugin " + plugin.Name, FS: folder(plugin.Translations, botLocales)})
		}
	}
	own, err := fs.Sub(services.Files, botLocales)
	if err != nil {
		return translator{}, err
	}
	catalog, err := locale.Load(append(sources, locale.Source{Name: botLocales, FS: own})...)
	return translator{catalog, services.Log}, err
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
	// Under a table that no plugin uses, the bot's English file is what declares the keys.
	for _, entry := range entries {
		if !closed[table(entry.Key)] && strings.HasPrefix(entry.Locale, "en-") {
			known[entry.Key] = true
		}
	}
	for _, entry := range entries {
		if !known[entry.Key] {
			mistakes = append(mistakes, fmt.Errorf("%s/%s line %d: unknown key %s", entry.Source, entry.File, entry.Line, entry.Key))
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
			mistakes = append(mistakes, fmt.Errorf("%s/%s line %d: %s already has the key %s", entry.Source, entry.File, entry.Line, owner, entry.Key))
		}
	}
	return mistakes
}
