package framework_test

import (
	"testing"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func TestDeleteMessagesTakesAnyNumberOfAnyAge(t *testing.T) {
	t.Parallel()
	var api rest.Rest
	b := bottest.Config{Options: fx.Populate(&api), Permissions: discord.PermissionManageMessages}.New(t, pluginOf())
	ann := b.User("ann").NoWait()
	post := func(count int) (ids []snowflake.ID) {
		for range count {
			ids = append(ids, snowflake.ID(ann.Post("spam").ID()))
		}
		return ids
	}
	remove := func(ids []snowflake.ID, wantSingles int) {
		t.Helper()
		before := b.Discord.RequestCount(emulator.RouteDeleteMessage)
		must(t, framework.DeleteMessages(t.Context(), api, snowflake.ID(b.ChannelID), ids))
		equal(t, "messages left", len(b.Messages(b.ChannelID)), 0)
		equal(t, "single deletions", b.Discord.RequestCount(emulator.RouteDeleteMessage)-before, wantSingles)
	}
	remove(nil, 0)
	many := post(201)
	remove(append(many, many[0]), 1)
	remove(many[:1], 1)
	old := post(1)
	b.Skip(15 * 24 * time.Hour)
	remove(append(post(2), old...), 3)

	must(t, b.Discord.DeleteChannel(b.ChannelID))
	must(t, framework.DeleteMessages(t.Context(), api, snowflake.ID(b.ChannelID), many))
}
