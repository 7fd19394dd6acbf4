package guilds

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/disgoorg/disgo/rest"

	"github.com/buttonwood-go/buttonwood/framework/internal/restclient"
)

// fetchTimeout ends a fetch that has outlived all who asked for it.
const fetchTimeout = time.Minute

// The errors of a read; package state documents them.
var (
	ErrNotFound = errors.New("not found")
	ErrUnknown  = errors.New("only the gateway tells this, and this process does not hear it just now")
)

type fetched struct {
	began uint64
	body  Object
}

// fetch shares a request among its callers, but only among those who asked before it left:
// an earlier one's answer could predate what the caller is reacting to.
func (m *Mirror) fetch(ctx context.Context, endpoint *rest.CompiledEndpoint) (Object, error) {
	asked := m.sequence.Add(1)
	for {
		flight := m.fetches.DoChan(endpoint.URL, func() (any, error) {
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), fetchTimeout)
			defer cancel()
			f := fetched{began: m.sequence.Add(1)}
			err := m.rest.Do(endpoint, nil, &f.body, rest.WithCtx(ctx))
			return f, err
		})
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("fetch %s: %w", endpoint.URL, ctx.Err())
		case result := <-flight:
			switch f := result.Val.(fetched); {
			case f.began < asked:
			case restclient.StatusOf(result.Err) == http.StatusNotFound:
				return nil, fmt.Errorf("fetch %s: %w: %w", endpoint.URL, ErrNotFound, result.Err)
			case result.Err != nil:
				return nil, fmt.Errorf("fetch %s: %w", endpoint.URL, result.Err)
			default:
				return f.body, nil
			}
		}
	}
}

func fetchAs[T any](ctx context.Context, m *Mirror, endpoint *rest.CompiledEndpoint) (value T, err error) {
	body, err := m.fetch(ctx, endpoint)
	if err != nil {
		return value, err
	}
	return As[T](body)
}
