package locale

import (
	"slices"
	"strings"
)

// base is the locale that every other falls back to.
const base = "en-US"

var locales = strings.Fields(`ar bg cs da de el en-GB en-US es-419 es-ES fi fr he hi hr hu id it
	ja ko lt nl no pl pt-BR ro ru sv-SE th tr uk vi zh-CN zh-TW`)

// fallbacks are Discord's own.
var fallbacks = map[string]string{"en-US": "en-GB", "en-GB": "en-US", "es-419": "es-ES"}

// aliases are usual spellings that can mean only one of Discord's locales, or
// the one that the language's other locale falls back to.
var aliases = map[string]string{
	"en": "en-US", "es": "es-ES", "pt": "pt-BR", "sv": "sv-SE", "nb": "no", "nb-no": "no",
	"zh-hans": "zh-CN", "zh-hant": "zh-TW",
}

// Known reports whether name is one of Discord's locales, spelt as Discord does.
func Known(name string) bool { return slices.Contains(locales, name) }

// canonical returns Discord's name for a locale as people write it: "de_DE" is "de".
func canonical(name string) (string, bool) {
	name = strings.ToLower(strings.ReplaceAll(strings.TrimSpace(name), "_", "-"))
	if alias, ok := aliases[name]; ok {
		return alias, true
	}
	language, region, _ := strings.Cut(name, "-")
	for _, l := range locales {
		if strings.EqualFold(l, name) || l == language && len(region) == 2 {
			return l, true
		}
	}
	return "", false
}
