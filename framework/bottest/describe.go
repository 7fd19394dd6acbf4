package bottest

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// describe writes options for the transcript as a user would type them, each after a space.
func (b *Bot) describe(options Options) (text string) {
	for _, name := range slices.Sorted(maps.Keys(options)) {
		text += fmt.Sprintf(" %s:%.100s", name, b.show(options[name]))
	}
	return text
}

// show names a user, role or channel, also one given by its ID.
func (b *Bot) show(value any) string {
	switch v := value.(type) {
	case emulator.User:
		return "@" + v.Username
	case emulator.Member:
		return "@" + v.User.Username
	case emulator.Role:
		return "@" + v.Name
	case emulator.Channel:
		return "#" + v.Name
	case emulator.File:
		return fmt.Sprintf("%s (%d bytes)", v.Name, len(v.Data))
	}
	if list := reflect.ValueOf(value); list.Kind() == reflect.Slice {
		parts := make([]string, list.Len())
		for i := range parts {
			parts[i] = b.show(list.Index(i).Interface())
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	text := fmt.Sprint(value)
	if id, err := emulator.ParseID(text); err == nil {
		if named := b.lookUp(id); named != nil {
			return b.show(named)
		}
	}
	return strings.ReplaceAll(text, "\n", `\n`)
}

func (b *Bot) lookUp(id emulator.ID) any {
	if user, ok := b.Discord.User(id); ok {
		return user
	}
	if channel, ok := b.Discord.Channel(id); ok {
		return channel
	}
	guild, _ := b.Discord.Guild(b.GuildID)
	if at := slices.IndexFunc(guild.Roles, func(role emulator.Role) bool { return role.ID == id }); at >= 0 {
		return guild.Roles[at]
	}
	return nil
}

func attached(files []emulator.File) (text string) {
	for _, file := range files {
		text += " + " + file.Name
	}
	return text
}

func (m *Message) quote() string {
	m.bot.t.Helper()
	return fmt.Sprintf("%.40q", m.Text())
}
