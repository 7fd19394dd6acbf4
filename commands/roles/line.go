package roles

import (
	"context"
	"sync"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"
	"golang.org/x/sync/semaphore"

	"github.com/buttonwood-go/buttonwood/framework/ranks"
)

// linePlaces is how many of a guild's members are served at once. The rest wait here and not in the
// rate limiter, so that a role is checked shortly before it is granted, however long the wait.
const linePlaces = 8

// line is where the uses of one guild's panels wait for each other in this process.
type line struct {
	users    int
	places   *semaphore.Weighted
	roles    *shared[*ranks.Guild]
	bot      *shared[*discord.Member]
	channels *shared[[]ranks.Channel]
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
		l = &line{
			places: semaphore.NewWeighted(linePlaces),
			roles:  newShared[*ranks.Guild](), bot: newShared[*discord.Member](), channels: newShared[[]ranks.Channel](),
		}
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
	return c.locked(ctx, memberLock(guild, user), func() error {
		if err := l.places.Acquire(ctx, 1); err != nil {
			return err
		}
		defer l.places.Release(1)
		return work(l)
	})
}

func memberLock(guild, user snowflake.ID) string {
	return "member:" + guild.String() + ":" + user.String()
}

// shared is the latest answer to a request that all uses in a line need.
type shared[T any] struct {
	turn   *semaphore.Weighted
	asked  stamp
	answer T
}

func newShared[T any]() *shared[T] { return &shared[T]{turn: semaphore.NewWeighted(1)} }

// since returns an answer that was asked for after oldest, and so has missed nothing that came before then.
func (s *shared[T]) since(ctx context.Context, oldest stamp, now func() stamp, ask func() (T, error)) (answer T, err error) {
	if err := s.turn.Acquire(ctx, 1); err != nil {
		return answer, err
	}
	defer s.turn.Release(1)
	if s.asked < oldest {
		asked := now()
		if answer, err = ask(); err != nil {
			return answer, err
		}
		s.asked, s.answer = asked, answer
	}
	return s.answer, nil
}
