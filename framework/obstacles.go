package framework

import (
	"context"
	"errors"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"

	"github.com/buttonwood-go/buttonwood/framework/internal/guilds/access"
	"github.com/buttonwood-go/buttonwood/framework/ranks"
)

// accessTimeout bounds a question to Discord about the bot's own access.
const accessTimeout = time.Second

// explainObstacle says what is missing and who can mend it, if err is a role that must not be handed out,
// or a refusal by Discord that is no fault of the bot's code.
func (i *Interaction) explainObstacle(err error) (message string, ok bool) {
	if unfit, ok := errors.AsType[*ranks.UnfitError](err); ok {
		return i.T("framework.unfit."+string(unfit.Reason), Args{
			"Role": unfit.Role.Mention(), "Permissions": PermissionNames(unfit.Powers), "Channel": discord.ChannelMention(unfit.Channel),
		}), true
	}
	refusal, ok := errors.AsType[*rest.Error](err)
	if !ok || refusal.Request == nil {
		return "", false
	}
	if refusal.Code == rest.JSONErrorCodeTwoFactorRequired {
		return i.T("framework.obstacle.two_factor"), true
	}
	hidden, unknownGuild := refusal.Code == rest.JSONErrorCodeMissingAccess, refusal.Code == rest.JSONErrorCodeUnknownGuild
	if !hidden && !unknownGuild && refusal.Code != rest.JSONErrorCodeLackPermissionsToPerformAction {
		return "", false
	}
	need := access.NeedOf(refusal.Request, refusal.RqBody)
	inThisGuild := i.GuildID() != 0 && (need.Guild == i.GuildID() || need.Channel != 0)
	switch {
	case (hidden || unknownGuild) && inThisGuild && i.shutOutOf(context.Background(), rest.GetGuild.Compile(nil, i.GuildID())):
		return i.T("framework.obstacle.no_bot_user"), true
	case unknownGuild,
		hidden && need.Channel == 0 && need.Permissions == 0, // such as a privileged intent that is switched off
		need.Channel == i.ChannelID() && i.GuildID() == 0:    // a direct message has no admin
		return "", false
	case hidden && need.Channel != 0:
		need.Permissions |= discord.PermissionViewChannel
	}
	return i.explainNeed(need, hidden), true
}

func (i *Interaction) explainNeed(need access.Need, hidden bool) string {
	missing, here := need.Permissions, need.Channel == i.ChannelID()
	if here || need.Guild != 0 && need.Guild == i.GuildID() { // elsewhere, what the bot holds is unknown
		missing = i.botLacks(missing)
	}
	args := Args{"Permissions": PermissionNames(missing), "Channel": discord.ChannelMention(need.Channel)}
	switch {
	case here && hidden && i.in.Channel.Type == discord.ChannelTypeGuildPrivateThread:
		return i.T("framework.obstacle.private_thread")
	case missing != 0 && need.Channel != 0:
		return i.T("framework.obstacle.channel_permissions", args)
	case missing != 0:
		return i.T("framework.obstacle.permissions", args)
	case need.Rank:
		return i.T("framework.obstacle.rank")
	}
	return i.T("framework.obstacle.unknown")
}

// botLacks returns what the bot must be given here in order to use the permissions, by the names that an admin sees.
func (i *Interaction) botLacks(needed discord.Permissions) discord.Permissions {
	held, channel := i.reportedPermissions(), i.in.Channel.Type
	if held.Has(discord.PermissionAdministrator) {
		return discord.PermissionsNone
	}
	missing := needed &^ held
	if access.Usable(channel, needed) != needed {
		missing |= access.Entry(channel) &^ held
	}
	if access.IsThread(channel) && missing.Has(discord.PermissionSendMessages) {
		missing = missing.Remove(discord.PermissionSendMessages).Add(discord.PermissionSendMessagesInThreads)
	}
	return missing
}

// outsideThread reports whether this is a private thread to which the bot has not been added, which its permissions need not show.
func (i *Interaction) outsideThread(ctx context.Context) bool {
	return access.NeedsMembership(i.in.Channel.Type, i.in.AppPermissions) && i.shutOutOf(ctx, rest.GetChannel.Compile(nil, i.ChannelID()))
}

// shutOutOf reports whether Discord refuses to show the bot a guild or a channel. Any other failure proves nothing.
func (i *Interaction) shutOutOf(ctx context.Context, place *rest.CompiledEndpoint) bool {
	ctx, cancel := context.WithTimeout(ctx, accessTimeout)
	defer cancel()
	err := i.system.services.Client.Do(place, nil, nil, rest.WithCtx(ctx))
	return rest.IsJSONErrorCode(err, rest.JSONErrorCodeMissingAccess, rest.JSONErrorCodeUnknownGuild, rest.JSONErrorCodeUnknownChannel)
}
