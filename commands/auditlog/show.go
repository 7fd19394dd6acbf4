package auditlog

import (
	"context"
	"strings"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/sharding/publisher"
)

func (c *command) show(ctx context.Context, e *framework.SlashEvent, _ struct{}) error {
	log := logOf(e.GuildID())
	status, err := c.publisher.Status(ctx, log)
	if err != nil {
		return err
	}
	lines := []string{describeChannels(e, status.Channels)}
	if status.Backlog > 0 {
		lines = append(lines, e.T("auditlog.show.backlog", framework.Args{"Count": status.Backlog, "When": timestamp(status.Oldest.Unix())}))
	} else if len(status.Channels) > 0 {
		lines = append(lines, e.T("auditlog.show.up_to_date"))
	}
	var failing []string
	for _, channel := range status.Failing {
		args := framework.Args{"Channel": discord.ChannelMention(channel.ID), "When": timestamp(channel.NextTry.Unix())}
		failing = append(failing, e.T("auditlog.problem."+string(channel.Problem), args))
	}
	if lines = append(lines, abridge(e, failing)...); len(failing) > 0 {
		lines = append(lines, e.T("auditlog.show.remedy", framework.Args{"Permissions": framework.PermissionNames(publisher.Permissions)}))
	}
	if err := e.Say(ctx, strings.Join(lines, "\n")); err != nil || status.SetAside == 0 {
		return err
	}
	return c.showSetAside(ctx, e, status.SetAside)
}

func (c *command) showSetAside(ctx context.Context, e *framework.SlashEvent, count int) error {
	entries, err := c.publisher.SetAside(ctx, logOf(e.GuildID()), maxListed)
	if err != nil {
		return err
	}
	lines := []string{e.T("auditlog.show.set_aside", framework.Args{"Count": count})}
	for _, entry := range entries {
		lines = append(lines, e.T("auditlog.show.refused", framework.Args{
			"When": timestamp(entry.Published.Unix()), "Entry": quote(entry.Body, 150), "Reason": quote(entry.Reason, 120),
		}))
	}
	return e.Say(ctx, strings.Join(lines, "\n"))
}
