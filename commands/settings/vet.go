package settings

import (
	"context"
	"errors"
	"slices"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/ranks"
)

// vet refuses a channel in which the bot is to post and cannot, and a role that it must not hand out.
// It looks only at those that are new, so that one can always be taken off a list.
func (c *command) vet(ctx context.Context, i *framework.Interaction, setting framework.Setting, values []string) error {
	var added []snowflake.ID
	for _, value := range values {
		if id, err := snowflake.Parse(value); err == nil && !slices.Contains(setting.Values, value) {
			added = append(added, id)
		}
	}
	if len(added) == 0 || !setting.Posts && !setting.Grants {
		return nil
	}
	guild, err := c.ranks.Guild(ctx, i.GuildID())
	if err != nil {
		return err
	}
	if setting.Grants {
		return explainRole(i, c.ranks.VetHandout(ctx, guild, &i.Member().Member, added...))
	}
	for _, channel := range added {
		found, err := c.ranks.Posting(ctx, guild, channel)
		if err != nil {
			return err
		}
		if found.Obstacle != "" {
			return framework.Refuse(i.T("settings.channel."+string(found.Obstacle), framework.Args{
				"Channel": discord.ChannelMention(channel), "Permissions": framework.PermissionNames(found.Missing),
			}))
		}
	}
	return nil
}

func explainRole(i *framework.Interaction, err error) error {
	unfit, ok := errors.AsType[*ranks.UnfitError](err)
	if !ok {
		return err
	}
	return framework.Refuse(i.T("framework.unfit."+string(unfit.Reason), framework.Args{
		"Role": unfit.Role.Mention(), "Permissions": framework.PermissionNames(unfit.Powers), "Channel": discord.ChannelMention(unfit.Channel),
	}))
}
