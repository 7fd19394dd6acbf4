package auditlog

import (
	"context"
	"strings"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/ranks"
	"github.com/buttonwood-go/buttonwood/framework/state"
	"github.com/buttonwood-go/buttonwood/sharding/publisher"
)

// maxListed keeps a reply that has a line for each channel within one message.
const maxListed = 5

type command struct {
	publisher *publisher.Publisher
	ranks     *ranks.Client
}

func newCommand(p *publisher.Publisher, guilds *state.State) *command {
	return &command{publisher: p, ranks: ranks.From(guilds)}
}

func (c *command) Setup(framework.ComponentIdGenerator) []framework.Route {
	return []framework.Route{
		framework.Group("auditlog", "Log what members do",
			framework.Slash("set", "Choose the log's channels", c.set),
			framework.Slash("show", "Show the log's channels, and whether it is keeping up", c.show),
			framework.Slash("off", "Stop logging", c.off),
		).Require(discord.PermissionManageGuild).Ephemeral(),
	}
}

type offOptions struct {
	Discard bool `desc:"Also delete the entries that are still waiting" default:"false"`
}

func (c *command) off(ctx context.Context, e *framework.SlashEvent, o offOptions) error {
	log := logOf(e.GuildID())
	if err := c.publisher.Close(ctx, log); err != nil {
		return err
	}
	if o.Discard {
		if err := c.publisher.Discard(ctx, log); err != nil {
			return err
		}
	}
	status, err := c.publisher.Status(ctx, log)
	if err != nil {
		return err
	}
	text := e.T("auditlog.off")
	if status.Backlog > 0 {
		text += "\n" + e.T("auditlog.still_waiting", framework.Args{"Count": status.Backlog})
	}
	return e.Say(ctx, text)
}

// describeChannels says where a log with these channels goes.
func describeChannels(e *framework.SlashEvent, channels []snowflake.ID) string {
	if len(channels) == 0 {
		return e.T("auditlog.off")
	}
	mentions := make([]string, len(channels))
	for i, channel := range channels {
		mentions[i] = discord.ChannelMention(channel)
	}
	text := e.T("auditlog.channels", framework.Args{"Channels": strings.Join(mentions, ", ")})
	if len(channels) > 1 {
		text += " " + e.T("auditlog.spread")
	}
	return text
}

// abridge cuts a list of lines about channels short, and says so.
func abridge(e *framework.SlashEvent, lines []string) []string {
	if len(lines) <= maxListed {
		return lines
	}
	return append(lines[:maxListed], e.T("auditlog.more", framework.Args{"Count": len(lines) - maxListed}))
}

func timestamp(unix int64) string {
	return discord.FormattedTimestampMention(unix, discord.TimestampStyleRelative)
}

// quote shows the start of someone's text as it is, on one line.
func quote(text string, limit int) string {
	runes := []rune(strings.Join(strings.Fields(strings.ReplaceAll(text, "`", "'")), " "))
	if len(runes) > limit {
		runes = append(runes[:limit], '…')
	}
	return "`" + string(runes) + "`"
}
