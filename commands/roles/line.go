package roles

import (
	"context"
	"sync"
	"time"

	"github.com/disgoorg/snowflake/v2"
	"golang.org/x/sync/semaphore"
)

const (
	// linePlaces is how many of a guild's members are served at once. The rest wait here and not in the
	// rate limiter, so that a role is checked shortly before it is granted, however long the wait.
	linePlaces = 8
	// surveyLife is how old a survey may be for a use that arrived before it began.
	surveyLife = 2 * time.Second
)

// line is where the uses of one guild's panels wait for each other in this process.
type line struct {
	users     int
	places    *semaphore.Weighted
	surveying *semaphore.Weighted
	latest    *survey
}

// lines has a line only for the guilds whose panels are in use.
type lines struct {
	mu      sync.Mutex
	byGuild map[snowflake.ID]*line
}

func (ls *lines) join(guild snowflake.ID) (l *line, leave func()) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	if l = ls.byGuild[guild]; l == nil {
		l = &line{places: semaphore.NewWeighted(linePlaces), surveying: semaphore.NewWeighted(1)}
		ls.byGuild[guild] = l
	}
	l.users++
	return l, func() {
		ls.mu.Lock()
		defer ls.mu.Unlock()
		if l.users--; l.users == 0 {
			delete(ls.byGuild, guild)
		}
	}
}

// inTurn runs work once the member's earlier uses are done, on all replicas, and the guild has a place for them.
func (c *command) inTurn(ctx context.Context, guild, user snowflake.ID, work func(*line) error) error {
	l, leave := c.lines.join(guild)
	defer leave()
	return c.locked(ctx, "member:"+guild.String()+":"+user.String(), func() error {
		if err := l.places.Acquire(ctx, 1); err != nil {
			return err
		}
		defer l.places.Release(1)
		return work(l)
	})
}

// surveySince returns a survey that began after the use arrived, and so has missed nothing that came before it.
// All uses that are waiting share it.
func (c *command) surveySince(ctx context.Context, l *line, guild snowflake.ID, arrived stamp) (*survey, error) {
	oldest := max(arrived, c.ago(surveyLife))
	if err := l.surveying.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer l.surveying.Release(1)
	if l.latest == nil || l.latest.begun < oldest {
		s, err := c.survey(ctx, guild)
		if err != nil {
			return nil, err
		}
		l.latest = s
	}
	return l.latest, nil
}
