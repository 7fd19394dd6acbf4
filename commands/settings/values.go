package settings

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework"
)

type translate func(key string, args ...framework.Args) string

// state shows a setting's values, and whether they are the default or some have been deleted, in room characters.
func state(t translate, setting framework.Setting, room int) string {
	var warning string
	if count := (framework.Args{"Count": setting.Deleted}); setting.Deleted > 0 && setting.Input == discord.ComponentTypeRoleSelectMenu {
		warning = "\n" + t("settings.deleted_roles", count)
	} else if setting.Deleted > 0 {
		warning = "\n" + t("settings.deleted_channels", count)
	}
	for _, role := range setting.Withheld {
		warning += "\n" + t("settings.withheld", framework.Args{"Role": spell(setting, role)})
	}
	if setting.Chosen || len(setting.Values) == 0 {
		return framework.Shorten(values(t, setting, room-length(warning))+warning, room)
	}
	note := t("settings.default", framework.Args{"Value": ""})
	return framework.Shorten(t("settings.default", framework.Args{"Value": values(t, setting, room-length(note))}), room)
}

// values lists as many as fit in room characters, and counts the rest.
func values(t translate, setting framework.Setting, room int) string {
	if len(setting.Values) == 0 {
		return t("settings.unset")
	}
	shown := make([]string, len(setting.Values))
	for i, value := range setting.Values {
		shown[i] = spell(setting, value)
	}
	text := strings.Join(shown, ", ")
	for kept := len(shown) - 1; length(text) > room && kept > 0; kept-- {
		text = strings.Join(shown[:kept], ", ") + " " + t("settings.more", framework.Args{"Count": len(shown) - kept})
	}
	return framework.Shorten(text, room)
}

func spell(setting framework.Setting, value string) string {
	switch setting.Input {
	case discord.ComponentTypeChannelSelectMenu:
		return "<#" + value + ">"
	case discord.ComponentTypeRoleSelectMenu:
		return "<@&" + value + ">"
	}
	if at := slices.IndexFunc(setting.Choices, func(c framework.Choice[string]) bool { return c.Value == value }); at >= 0 {
		value = setting.Choices[at].Name
	}
	return framework.Escape(value)
}

func length(text string) int { return utf8.RuneCountInString(text) }
