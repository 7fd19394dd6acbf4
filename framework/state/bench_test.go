package state_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/guilds"
	"github.com/buttonwood-go/buttonwood/framework/internal/shards"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
	"github.com/buttonwood-go/buttonwood/framework/state"
)

const (
	benchGuild   snowflake.ID = 1210000000000000000
	firstRole    snowflake.ID = 1220000000000000000
	firstChannel snowflake.ID = 1230000000000000000
)

var onlyShard = shards.ID{Count: 1}

func objects(count int, object func(n snowflake.ID) string) string {
	all := make([]string, count)
	for n := range all {
		all[n] = object(snowflake.ID(n))
	}
	return strings.Join(all, ",")
}

func channelJSON(n snowflake.ID) string {
	overwrites := objects(3, func(i snowflake.ID) string {
		return fmt.Sprintf(`{"id":"%d","type":0,"allow":"1024","deny":"0"}`, firstRole+i)
	})
	return fmt.Sprintf(`{"id":"%d","guild_id":"%d","type":0,"name":"room-%d","position":%d,"topic":"Talk about anything",`+
		`"parent_id":null,"nsfw":false,"flags":0,"permission_overwrites":[%s]}`, firstChannel+n, benchGuild, n, n*37%500, overwrites)
}

// guildJSON is a guild in which the bot has every role.
func guildJSON(id snowflake.ID, roles, channels int) []byte {
	return fmt.Appendf(nil, `{"id":"%d","name":"Guild","roles":[%s],"channels":[%s],"members":[{"user":{"id":"1"},"roles":[%s]}]}`, id,
		objects(roles, func(n snowflake.ID) string {
			return fmt.Sprintf(`{"id":"%d","name":"Role %d","position":%d,"permissions":"2248473465835073","color":0}`, firstRole+n, n, n*37%250)
		}), objects(channels, channelJSON), objects(roles, func(n snowflake.ID) string { return fmt.Sprintf(`"%d"`, firstRole+n) }))
}

func liveMirror(tb testing.TB) (m *guilds.Mirror, apply func(gateway.EventType, []byte)) {
	tb.Helper()
	m = guilds.New(nil).Use()
	apply = func(event gateway.EventType, data []byte) {
		_, err := m.Apply(onlyShard, event, data)
		must(tb, err)
	}
	m.ShardChanged(onlyShard, shards.Live)
	apply(gateway.EventTypeReady, []byte(`{"user":{"id":"1"}}`))
	return m, apply
}

func TestAChangeSurvivesOneInAnotherGuildAndAHandOver(t *testing.T) {
	m, apply := liveMirror(t)
	for _, guild := range []snowflake.ID{benchGuild, benchGuild + 1} {
		apply(gateway.EventTypeGuildCreate, guildJSON(guild, 3, 0))
		borrowed := fmt.Appendf(nil, `{"id":"%d","guild_id":"%[1]d","type":0,"name":"new"}`, guild)
		apply(gateway.EventTypeChannelCreate, borrowed)
		clear(borrowed)
		apply(gateway.EventTypeGuildRoleDelete, fmt.Appendf(nil, `{"guild_id":"%d","role_id":"%d"}`, guild, firstRole))
	}
	apply(gateway.EventTypeGuildDelete, []byte(`{"id":"5","unavailable":true}`))
	next, _ := liveMirror(t)
	must(t, next.Restore(onlyShard, get(m.Save(onlyShard))))
	next.ShardChanged(onlyShard, shards.Live)
	equal(t, "guilds, with one in an outage", len(next.GuildsOf(onlyShard)), 3)
	for _, s := range []*state.State{(*state.State)(m), (*state.State)(next)} {
		for _, guild := range []snowflake.ID{benchGuild, benchGuild + 1} {
			equal(t, "the channel", get(s.Channels(t.Context(), guild))[0].Name(), "new")
			equal(t, "roles", len(get(s.Roles(t.Context(), guild))), 2)
		}
	}
}

// BenchmarkState reads and changes an ordinary guild, and one at Discord's limits.
func BenchmarkState(b *testing.B) {
	codec.Install()
	for _, size := range []struct{ roles, channels int }{{40, 50}, {250, 500}} {
		m, apply := liveMirror(b)
		s, ctx, guild, channel := (*state.State)(m), b.Context(), guildJSON(benchGuild, size.roles, size.channels), []byte(channelJSON(7))
		apply(gateway.EventTypeGuildCreate, guild)
		for _, work := range []struct {
			name string
			do   func()
		}{
			{"Role", func() { get(s.Role(ctx, benchGuild, firstRole)) }},
			{"Roles", func() { get(s.Roles(ctx, benchGuild)) }},
			{"Channel", func() { get(s.Channel(ctx, firstChannel+7)) }},
			{"Channels", func() { get(s.Channels(ctx, benchGuild)) }},
			{"Bot", func() { get(s.Bot(ctx, benchGuild)) }},
			{"Arrival", func() { apply(gateway.EventTypeGuildCreate, guild) }},
			{"ChannelUpdate", func() { apply(gateway.EventTypeChannelUpdate, channel) }},
			{"ChannelUpdateAndChannels", func() { apply(gateway.EventTypeChannelUpdate, channel); get(s.Channels(ctx, benchGuild)) }},
		} {
			b.Run(fmt.Sprintf("%d channels/%s", size.channels, work.name), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					work.do()
				}
			})
		}
	}
}
