package roles

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/sharding/publisher"
)

// guildsAtOnce bounds each kind of work, so that a start does not repair all guilds together.
const guildsAtOnce = 16

// declareChores declares the background work. What there is to do is in the database, so any replica can take up
// what failed, what was left by a process that died, and what waited for the plugin to be on.
func (c *command) declareChores() {
	c.repairs = c.newChore("roles.repair", c.toRepair, c.repair)
	c.reactions = c.newChore("roles.reactions", c.guildsIn("role_reactions WHERE "+isPending), c.applyReactions)
	c.newChore("roles.attempts", c.guildsIn("role_members WHERE attempt <> 0"), c.settleAttempts)
	framework.NewWorker(c.background, framework.Work[struct{}]{
		Name: "roles.histories", Every: recentPeriod, Run: func(ctx context.Context, _ struct{}) error { return c.pruneHistories(ctx) },
	})
}

type guildFinder func(context.Context) ([]snowflake.ID, error)

func (c *command) newChore(name string, find guildFinder, work func(context.Context, snowflake.ID) error) *framework.Worker[snowflake.ID] {
	return framework.NewWorker(c.background, framework.Work[snowflake.ID]{
		Name: name, AtOnce: guildsAtOnce, Every: 30 * time.Second,
		Due: func(ctx context.Context, _ time.Time) ([]snowflake.ID, time.Time, error) {
			guilds, err := find(ctx)
			return guilds, time.Time{}, err
		},
		Run: func(ctx context.Context, guild snowflake.ID) error {
			err := work(ctx, guild)
			if rejected(err) || errors.Is(err, publisher.ErrFull) { // for the guild's managers to mend, and no fault of the bot
				return framework.Refuse(err.Error())
			}
			return err
		},
	})
}

func (c *command) guildsIn(source string) guildFinder {
	return func(ctx context.Context) (guilds []snowflake.ID, err error) {
		err = c.db.NewRaw("SELECT DISTINCT guild_id FROM "+source).Scan(ctx, &guilds)
		return guilds, err
	}
}

func (c *command) toRepair(ctx context.Context) ([]snowflake.ID, error) {
	if err := c.makeUpForMissed(ctx); err != nil {
		return nil, err
	}
	undrawn, err := c.guildsIn("role_panels WHERE redraw <> 0")(ctx)
	if err != nil {
		return nil, err
	}
	behind, err := c.guildsIn("role_panels WHERE behind <> 0")(ctx)
	return append(undrawn, slices.DeleteFunc(behind, func(guild snowflake.ID) bool { return !c.system.Enabled(guild, pluginName) })...), err
}
