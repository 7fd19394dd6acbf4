package roles

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/sharding/publisher"
)

const (
	resumeInterval = 10 * time.Second
	longestRest    = time.Hour
)

// chore runs one kind of background work, at most once at a time for each guild.
// What there is to do is in the database, so any replica can take it up.
type chore struct {
	name       string
	background *framework.Background
	clock      framework.Clock
	log        *slog.Logger
	work       func(ctx context.Context, guild snowflake.ID) error

	mu sync.Mutex
	// running tells for each guild in progress whether to go round again.
	running map[snowflake.ID]bool
	resting map[snowflake.ID]pause
}

// pause keeps work that fails from being retried at once. It doubles with each failure.
type pause struct {
	length time.Duration
	until  time.Time
}

func (c *command) newChore(name string, work func(context.Context, snowflake.ID) error) *chore {
	return &chore{
		name: name, background: c.background, clock: c.clock, log: c.log, work: work,
		running: map[snowflake.ID]bool{}, resting: map[snowflake.ID]pause{},
	}
}

// start makes sure that a run begins after this call.
func (c *chore) start(guild snowflake.ID) {
	c.mu.Lock()
	_, running := c.running[guild]
	c.running[guild] = running
	c.mu.Unlock()
	if !running {
		c.background.Go(c.name, func(ctx context.Context) error { return c.run(ctx, guild) })
	}
}

func (c *chore) run(ctx context.Context, guild snowflake.ID) error {
	failed := true // should work panic
	defer func() {
		if c.finish(guild, failed) {
			c.start(guild)
		}
	}()
	err := c.work(ctx, guild)
	failed = err != nil
	if rejected(err) || errors.Is(err, publisher.ErrFull) { // for the guild's managers to mend, and no fault of the bot
		c.log.Warn("could not "+c.name+"; it will be tried again", "guild", guild, "error", err)
		return nil
	}
	return err
}

func (c *chore) finish(guild snowflake.ID, failed bool) (again bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if failed {
		length := min(max(2*c.resting[guild].length, resumeInterval/2), longestRest)
		c.resting[guild] = pause{length, c.clock.Now().Add(length)}
	} else {
		delete(c.resting, guild)
	}
	again = c.running[guild]
	delete(c.running, guild)
	return again
}

// resume is given all guilds that have work left, and starts those that are neither in progress nor resting.
func (c *chore) resume(guilds []snowflake.ID) {
	c.mu.Lock()
	var due []snowflake.ID
	resting, now := map[snowflake.ID]pause{}, c.clock.Now()
	for _, guild := range guilds {
		pause, failed := c.resting[guild]
		if failed {
			resting[guild] = pause
		}
		if _, running := c.running[guild]; !running && !now.Before(pause.until) {
			due = append(due, guild)
		}
	}
	c.resting = resting
	c.mu.Unlock()
	for _, guild := range due {
		c.start(guild)
	}
}

// resumeChores takes up what failed, what was left by a process that died, and what waited for the plugin to be on.
func (c *command) resumeChores(ctx context.Context) error {
	guilds := func(source string, found *[]snowflake.ID) error {
		return c.db.NewRaw("SELECT DISTINCT guild_id FROM "+source).Scan(ctx, found)
	}
	if err := c.makeUpForMissed(ctx); err != nil {
		return err
	}
	var undrawn, behind, reacted, unsettled []snowflake.ID
	err := errors.Join(
		guilds("role_panels WHERE redraw <> 0", &undrawn), guilds("role_panels WHERE behind <> 0", &behind),
		guilds("role_reactions WHERE "+isPending, &reacted), guilds("role_members WHERE attempt <> 0", &unsettled),
	)
	if err != nil {
		return err
	}
	behind = slices.DeleteFunc(behind, func(guild snowflake.ID) bool { return !c.system.Enabled(guild, pluginName) })
	c.repairs.resume(slices.Compact(slices.Sorted(slices.Values(append(undrawn, behind...)))))
	c.reactions.resume(reacted)
	c.attempts.resume(unsettled)
	return nil
}

func (c *command) keepResuming(ctx context.Context) error {
	resumes, prunes := time.NewTicker(resumeInterval), time.NewTicker(recentPeriod)
	defer resumes.Stop()
	defer prunes.Stop()
	for failing := false; ; {
		var err error
		select {
		case <-ctx.Done():
			return nil
		case <-resumes.C:
			err = c.resumeChores(ctx)
		case <-prunes.C:
			err = c.pruneHistories(ctx)
		}
		if err != nil && !failing && ctx.Err() == nil {
			c.log.Warn("could not look for unfinished work on role panels", "error", err)
		}
		failing = err != nil
	}
}
