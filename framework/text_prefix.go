package framework

import (
	"fmt"
	"reflect"
	"unicode/utf8"

	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/bind/words"
)

const (
	prefixPlugin  = "prefix"
	longestPrefix = 10
)

// TextPrefix returns the plugin "prefix", with which text commands also answer to a prefix such as "!"; see [Route.Text].
// Each server can choose another in its settings, or switch the plugin off. It needs the privileged Message Content intent.
func TextPrefix(prefix string) Plugin {
	// A default is a tag, so the struct is made here. Settings shows it like any other.
	tag := fmt.Sprintf(`label:"framework.text.prefix" desc:"framework.text.prefix_description" max:"%d" default:%q`, longestPrefix, prefix)
	settings := reflect.StructOf([]reflect.StructField{{Name: "Prefix", Type: reflect.TypeFor[string](), Tag: reflect.StructTag(tag)}})
	return Plugin{
		Name: prefixPlugin, Description: "Lets commands be typed after a prefix.", Intents: gateway.IntentMessageContent,
		ServerSettings: ServerSettingsDeclaration{of: settings},
		Commands:       []any{func(s *CommandSystem) prefixes { return prefixes{s, prefix} }},
	}
}

// prefixes tells the table what each guild has chosen.
type prefixes struct {
	system   *CommandSystem
	fallback string
}

func (p prefixes) Setup(ComponentIdGenerator) []Route {
	table := p.system.settings.store.Tables[prefixPlugin]
	of := func(guild snowflake.ID) string {
		if !p.system.Enabled(guild, prefixPlugin) {
			return ""
		}
		return words.Trim(reflect.ValueOf(table.Get(guild).Struct).Elem().Field(0).String())
	}
	return []Route{Route{declaration{kind: hookRoute, name: "TextPrefix", prefix: of}}.
		mistakeIf(words.Trim(p.fallback) == "" || utf8.RuneCountInString(p.fallback) > longestPrefix, "a prefix is 1 to %d characters", longestPrefix)}
}
