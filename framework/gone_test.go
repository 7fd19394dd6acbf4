package framework_test

import (
	"testing"

	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/ranks"
	"github.com/buttonwood-go/buttonwood/framework/state"
)

func TestIgnoreGoneKeepsOtherErrors(t *testing.T) {
	t.Parallel()
	var api rest.Rest
	var guilds *state.State
	b := bottest.Config{Options: fx.Populate(&api, &guilds)}.New(t, pluginOf())
	ann, channel := b.User("ann"), snowflake.ID(b.ChannelID)
	post := ann.Post("hello")
	equal(t, "a refusal is ignored", framework.IgnoreGone(api.DeleteMessage(channel, snowflake.ID(post.ID()))) == nil, false)

	id := snowflake.ID(post.ID())
	ann.Delete(post)
	ann.Leave()
	_, message := api.GetMessage(channel, id)
	_, member := api.GetMember(snowflake.ID(b.GuildID), snowflake.ID(ann.ID))
	role := ranks.From(guilds).HandOut(t.Context(), snowflake.ID(b.GuildID), snowflake.ID(b.Owner().ID), 1)
	for _, err := range []error{message, member, role, api.DeleteChannel(1)} {
		if err == nil || framework.IgnoreGone(err) != nil {
			t.Errorf("%v was not ignored", err)
		}
	}
}
