package bottest

import (
	"context"
	"fmt"
	"reflect"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// Set gives the guild's settings of a plugin new values, as in b.Set("welcome", Options{"channel": b.ChannelID}).
// Nil resets one. They must fit their tags and Validate, but channels and roles are not vetted as /settings would.
func (b *Bot) Set(plugin string, settings Options) {
	b.t.Helper()
	values := map[string][]string{}
	for name, value := range settings {
		values[name] = texts(value)
	}
	b.journal.note("the settings of %s become %v", plugin, values)
	if len(b.running()) == 0 {
		b.t.Fatalf("the bot is stopped; Start it before Set")
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	b.must(b.system.ChangeSettings(ctx, discord.LocaleEnglishUS, snowflake.ID(b.GuildID), plugin, values), "set the settings")
	b.Settle()
}

func texts(value any) []string {
	switch v := value.(type) {
	case nil:
		return nil
	case emulator.Role:
		value = v.ID
	case emulator.Channel:
		value = v.ID
	}
	list := reflect.ValueOf(value)
	if list.Kind() != reflect.Slice {
		return []string{fmt.Sprint(value)}
	}
	all := []string{}
	for _, element := range list.Seq2() {
		all = append(all, texts(element.Interface())...)
	}
	return all
}
