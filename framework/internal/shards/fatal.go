package shards

import (
	"fmt"

	"github.com/disgoorg/disgo/gateway"
)

// A FatalError is a refusal by Discord that reconnecting cannot overcome.
type FatalError struct {
	Code   int    // the gateway's close code; 4004 also when REST rejects the token
	Reason string // one sentence that says what to do
}

func (e *FatalError) Error() string {
	return fmt.Sprintf("%s (gateway close code %d)", e.Reason, e.Code)
}

// remedies has an entry for every close code that Discord says not to reconnect after.
var remedies = map[int]string{
	gateway.CloseEventCodeAuthenticationFailed.Code: "Discord rejected the bot token: copy a new one from the Bot page of the Developer Portal into DISCORD_TOKEN",
	gateway.CloseEventCodeInvalidShard.Code:         "Discord rejected the shard numbers: correct SHARD_COUNT and SHARD_IDS, or unset them to let Discord choose",
	gateway.CloseEventCodeShardingRequired.Code:     "the bot is in too many guilds for its number of shards: set SHARD_COUNT to allow a shard for every 1,000 guilds",
	gateway.CloseEventCodeInvalidAPIVersion.Code:    "Discord no longer serves this version of the gateway: upgrade Buttonwood",
	gateway.CloseEventCodeInvalidIntent.Code:        "Discord does not know one of the intents asked for: correct the Intents that the plugins declare",
	gateway.CloseEventCodeDisallowedIntent.Code:     "Discord refused a privileged intent: switch it on under Privileged Gateway Intents on the Bot page of the Developer Portal, or remove the plugin that needs it",
}

// fatalClose returns the error for a close code that rules out reconnecting, or nil.
func fatalClose(code int) error {
	if reason, fatal := remedies[code]; fatal {
		return &FatalError{Code: code, Reason: reason}
	}
	return nil
}
