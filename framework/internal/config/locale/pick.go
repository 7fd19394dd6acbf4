package locale

import "cmp"

// Pick returns the one of a command's translations that Discord shows in a locale, or "" if it shows the declared text.
func Pick(translations map[string]string, locale string) string {
	return cmp.Or(translations[locale], translations[fallbacks[locale]])
}
