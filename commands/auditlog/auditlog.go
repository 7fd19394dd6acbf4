// Package auditlog gives each guild a log of what members do, in channels that its managers choose.
// Each member is a stream of the publisher, so one member's lines are always in order.
package auditlog

import (
	"context"
	"embed"
	"errors"

	"github.com/disgoorg/snowflake/v2"
	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/sharding/publisher"
)

const name = "auditlog"

//go:embed locales
var translations embed.FS

// Plugin adds /auditlog, and provides the [*Log].
var Plugin = framework.Plugin{
	Name:         name,
	Description:  "Logs what members do, such as the roles they take, to channels of your choice.",
	Requires:     []string{publisher.Plugin.Name},
	Services:     []any{newLog},
	Commands:     []any{newCommand},
	Translations: translations,
}

// Log writes to the guilds' audit logs. Any plugin's constructor can ask for it.
type Log struct {
	publisher *publisher.Publisher
	system    *framework.CommandSystem
}

func newLog(p *publisher.Publisher, system *framework.CommandSystem) *Log {
	return &Log{publisher: p, system: system}
}

// Record logs a line of markdown about a member, after all earlier lines about them. It pings nobody.
// The line is committed when Record returns nil, and reaches Discord when it can.
// In a guild that has no log, or has switched the plugin off, Record does nothing.
//
// The error wraps [publisher.ErrFull] if too many lines already wait for the member's channel.
func (l *Log) Record(ctx context.Context, guild, member snowflake.ID, line string) error {
	return l.ifKept(guild, func(log string) error { return l.publisher.Publish(ctx, log, member.String(), publisher.Text(line)) })
}

// RecordTx is [Log.Record] within a transaction on the bot's database: the line is logged if and when tx commits.
func (l *Log) RecordTx(ctx context.Context, tx bun.Tx, guild, member snowflake.ID, line string) error {
	return l.ifKept(guild, func(log string) error {
		return l.publisher.PublishTx(ctx, tx, log, member.String(), publisher.Text(line))
	})
}

func (l *Log) ifKept(guild snowflake.ID, publish func(log string) error) error {
	if !l.system.Enabled(guild, name) {
		return nil
	}
	if err := publish(logOf(guild)); !errors.Is(err, publisher.ErrNoChannels) {
		return err
	}
	return nil
}

func logOf(guild snowflake.ID) string { return name + "/" + guild.String() }
