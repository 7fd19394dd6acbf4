package framework

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/bind"
	"github.com/buttonwood-go/buttonwood/framework/internal/config/serversettings"
)

// ChannelRef is a channel in a server's settings. Its ID is zero, and IsSet false, if none was chosen or it has been deleted.
// It prints as a mention.
type ChannelRef = bind.ChannelRef

// RoleRef is like [ChannelRef], for a role.
type RoleRef = bind.RoleRef

// ServerSettingsDeclaration is the value of [Plugin.ServerSettings].
type ServerSettingsDeclaration struct {
	of          reflect.Type
	constructor func(settings *serverSettings, plugin string) any
}

// ServerSettingsOf declares what each server's managers can set, with the plugin commands/settings.
// Any constructor may then ask for a [ServerSettings] of T. Each field of the struct T is a setting:
//
//	type config struct {
//		Channel  framework.ChannelRef `desc:"Where to greet" channels:"text" bot:"post"`
//		Roles    []framework.RoleRef  `desc:"What newcomers get" bot:"grant"`
//		Greeting string               `desc:"What to say" max:"200" default:"Welcome!"`
//	}
//
// The tags are those of [Slash], with label and style as in a [Modal]. With bot:"post" the bot must be able to post in
// the channel, and with bot:"grant" the role must be safe to hand out, and reads as unset while it is too powerful.
// formerly:"old_name" keeps the values of a renamed field. If T has a method Validate() error, a change that fails it
// is refused with that error's text.
func ServerSettingsOf[T any]() ServerSettingsDeclaration {
	return ServerSettingsDeclaration{reflect.TypeFor[T](), func(settings *serverSettings, plugin string) any {
		return func() (ServerSettings[T], error) {
			return ServerSettings[T]{settings, settings.store.Tables[plugin]}, settings.follow()
		}
	}}
}

// ServerSettings gives a constructor what each server has set; see [ServerSettingsOf].
type ServerSettings[T any] struct {
	all   *serverSettings
	table *serversettings.Table
}

// Get returns a guild's settings, from memory, or the defaults for guild zero. Call it for each use, and do not
// modify what it returns. A setting with no value and no default is zero: a reference whose IsSet is false,
// a nil pointer, an empty slice.
func (s ServerSettings[T]) Get(guild snowflake.ID) T { return *s.table.Get(guild).Struct.(*T) }

// Needs returns a check for [Route.Check] that refuses while any of the named settings is unset,
// and tells the user who can set it, and where. Settings are named like options: a field LogChannel is "log_channel".
func (s ServerSettings[T]) Needs(names ...string) Check {
	var needed []*bind.Setting
	for _, name := range names {
		setting := s.table.Find(name)
		if setting == nil {
			err := fmt.Errorf("plugin %s: Needs: there is no server setting %q", s.table.Plugin, name)
			s.all.mistake(err)
			return func(context.Context, *Interaction) error { return err }
		}
		needed = append(needed, setting)
	}
	return func(ctx context.Context, i *Interaction) error {
		var unset []string
		values := s.table.Get(i.GuildID())
		for _, setting := range needed {
			if !s.table.IsSet(values, setting) {
				unset = append(unset, "**"+Escape(i.label(labelOf(setting)))+"**")
			}
		}
		switch {
		case len(unset) == 0:
			return nil
		case i.GuildID() == 0:
			return i.refuse("guild_only")
		case surveying(ctx):
			return nil
		}
		args := Args{"Settings": strings.Join(unset, ", "), "Plugin": s.table.Plugin, "Command": i.system.Mention(i.GuildID(), "settings")}
		for _, handout := range values.Handouts {
			if slices.Contains(needed, handout.Setting) && !s.table.IsSet(values, handout.Setting) { // chosen, so withheld
				args["Role"] = RoleRef{ID: handout.Role}.String()
				return i.refuse("settings.withheld", args)
			}
		}
		return i.refuse("settings.unset", args)
	}
}

// labelOf makes "Log channel" of log_channel, for a setting without a label.
func labelOf(setting *bind.Setting) string {
	words := []rune(strings.ReplaceAll(setting.Name, "_", " "))
	return cmp.Or(setting.Label, strings.ToUpper(string(words[:1]))+string(words[1:]))
}
