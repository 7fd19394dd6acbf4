package framework

import (
	"context"
	"sync"
	"time"

	"github.com/disgoorg/snowflake/v2"
	"github.com/maypok86/otter/v2"

	"github.com/buttonwood-go/buttonwood/internal/caches"
)

const (
	// answersLast bounds how long a process that hears of no change keeps to what Discord told it.
	answersLast       = time.Minute
	rememberedAnswers = 10_000
)

// recent keeps Discord's answers for a while, by the [Clock]. It takes no memory until it is used.
type recent[T any] struct {
	now   func() time.Time
	cache func() caches.Otter[snowflake.ID, dated[T]]
}

type dated[T any] struct {
	value T
	asked time.Time
}

func newRecent[T any](now func() time.Time) recent[T] {
	return recent[T]{now, sync.OnceValue(func() caches.Otter[snowflake.ID, dated[T]] {
		return otter.Must(&otter.Options[snowflake.ID, dated[T]]{MaximumSize: rememberedAnswers})
	})}
}

// get has callers share one call of ask, which the end of the first one's context therefore does not end.
func (r recent[T]) get(ctx context.Context, id snowflake.ID, ask func(context.Context) (T, error)) (T, error) {
	cache, now := r.cache(), r.now()
	if known, ok := cache.GetIfPresent(id); ok && now.Sub(known.asked) >= answersLast {
		cache.Invalidate(id)
	}
	answer, err := cache.Get(ctx, id, otter.LoaderFunc[snowflake.ID, dated[T]](func(ctx context.Context, _ snowflake.ID) (dated[T], error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lookupTimeout)
		defer cancel()
		value, err := ask(ctx)
		return dated[T]{value, now}, err
	}))
	return answer.value, err
}
