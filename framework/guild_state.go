package framework

import (
	"context"
	"errors"

	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/snowflake/v2"
)

// followState has the guild state keep what the declared listeners need.
func (a *assembly) followState(builder *tableBuilder) {
	state := a.listeners.state
	for _, r := range builder.all {
		// A resumed session sends no guilds, so those of a GUILD_CREATE listener come from the state.
		if r.wantsOld || r.event == gateway.EventTypeGuildCreate {
			state.Use()
		}
		switch {
		case !r.wantsOld:
		case r.need.InGuild == gateway.IntentGuildMessages && r.plugin.Intents.Has(gateway.IntentGuildMessages):
			state.KeepMessages(0)
		case r.event == gateway.EventTypeGuildMemberRemove,
			r.event == gateway.EventTypeGuildMemberUpdate && r.plugin.Intents.Has(gateway.IntentGuildMembers):
			state.KeepMembers(0)
		}
	}
	if err := state.Follow(declaredIntents(a.system.plugins)); err != nil {
		builder.mistakes = append(builder.mistakes, err)
	}
	if state.KeepsMembers() {
		// One guild at a time leaves room under the gateway's limit for what plugins send.
		requests := NewWorker(a.background, Work[snowflake.ID]{Name: "guild members", Run: a.requestMembers, AtOnce: 1})
		a.listeners.memberRequests = requests
		builder.add(corePlugin, OnMissedEvents(func(_ context.Context, guild snowflake.ID) error {
			requests.Wake(guild)
			return nil
		}))
	}
}

// askForMembers carries on after the last process, which may have kept no members or not have come to these guilds.
func (l *listeners) askForMembers(guilds []snowflake.ID) {
	if l.memberRequests != nil && len(guilds) > 0 {
		l.memberRequests.Wake(guilds...)
	}
}

// requestMembers has Discord send the guild's members, which the state takes on their way.
func (a *assembly) requestMembers(ctx context.Context, guild snowflake.ID) error {
	if !a.listeners.state.ReserveMembers(guild) {
		return nil
	}
	switch _, err := (&Gateway{&a.speaker}).Members(ctx, guild); {
	case err == nil:
		a.listeners.state.GotMembers(guild)
	case !errors.Is(err, ErrNoGateway):
		return err
	}
	return nil
}
