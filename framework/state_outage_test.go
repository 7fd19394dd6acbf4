package framework_test

import (
	"context"
	"testing"

	"github.com/disgoorg/disgo/gateway"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/state"
)

func TestWhatTheGatewayCannotTellJustNowIsAnOutage(t *testing.T) {
	t.Parallel()
	b := bottest.New(t, framework.Plugin{Name: "voice", Intents: gateway.IntentGuildVoiceStates, Commands: []any{func(guilds *state.State) commandFunc {
		return func(generator) routes {
			return routes{command("who", func(ctx context.Context, e slash) error {
				_, err := guilds.VoiceStates(ctx, e.GuildID()+1) // a guild that this process does not hear
				return err
			})}
		}
	}}})
	b.User("ann").Slash("who").WantContains("ry again")
	b.WantError(state.ErrUnknown.Error())
}
