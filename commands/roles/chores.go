package roles

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework"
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
	if rejected(err) { // for the guild's managers to mend, and no fault of the bot
		c.log.Warn("Discord refused to "+c.name+"; it will be tried again", "guild", guild, "error", err)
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

// resumeChores takes up what failed, or was left by a process that died.
func (c *command) resumeChores(ctx context.Context) error {
	for chore, query := range map[*chore]string{
		c.repairs:   "SELECT DISTINCT guild_id FROM role_panels WHERE redraw <> 0 OR behind <> 0",
		c.reactions: "SELECT DISTINCT guild_id FROM role_reactions WHERE " + isPending,
	} {
		var guilds []snowflake.ID
		if err := c.db.NewRaw(query).Scan(ctx, &guilds); err != nil {
			return err
		}
		chore.resume(guilds)
	}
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
