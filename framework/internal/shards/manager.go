// Package shards keeps a bot connected to Discord's gateway and hands over each
// event as raw JSON. A Manager decides which shards to hold, a shard when to
// connect and whether to resume, and a connection speaks the protocol.
package shards

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/disgo/rest"
	"golang.org/x/sync/semaphore"
)

// standbyAfter is how long a replica competes for a shard before it concludes
// that another replica holds it. That outlasts the claim of one that was killed.
const standbyAfter = 5 * time.Second

// Cluster coordinates replicas. *cluster.Cluster satisfies it.
type Cluster interface {
	// Keep runs fn whenever this process is the holder of name, until ctx ends
	// or fn returns by itself. A lone process goes on without its database.
	Keep(ctx context.Context, name string, fn func(ctx context.Context))
	// Lock waits until this caller is the only holder of name.
	Lock(ctx context.Context, name string) (unlock func(), err error)
	// Leaders returns the names with the prefix that are being kept.
	Leaders(ctx context.Context, prefix string) ([]string, error)
}

// Config says which shards to run and where their events go.
type Config struct {
	Token   string
	Rest    rest.Client
	Intents gateway.Intents
	Count   int   // shards in all; zero follows Discord's advice
	IDs     []int // those that this process may hold; none means all
	// Compression is none, zlib-stream or zstd-stream.
	Compression gateway.CompressionType
	Cluster     Cluster
	Receiver    Receiver
	Sessions    Sessions     // may be nil
	Speaker     *Speaker     // may be nil
	Log         *slog.Logger // nil means slog.Default
}

// A Manager runs the shards of one process.
type Manager struct {
	cfg        Config
	dialTCP    dialFunc
	tls        *tls.Config // nil trusts the system's authorities
	advisor    *advisor
	gate       *identifyGate
	readiness  readiness
	delivering sync.RWMutex

	// These are set by Run, before any shard starts.
	firstURL string
	stopping func() bool
}

// New returns a Manager that does nothing until it is run.
func New(cfg Config) *Manager {
	cfg.Log, cfg.Speaker = cmp.Or(cfg.Log, slog.Default()), cmp.Or(cfg.Speaker, new(Speaker))
	advisor := &advisor{api: rest.NewGateway(cfg.Rest), log: cfg.Log, asking: semaphore.NewWeighted(1)}
	return &Manager{
		cfg:     cfg,
		dialTCP: new(net.Dialer).DialContext,
		advisor: advisor,
		gate:    newIdentifyGate(cfg.Cluster, advisor, cfg.Log),
	}
}

// Ready reports whether the Manager is running and every shard that it holds is
// connected. A replica that stands by, holding none, is ready.
func (m *Manager) Ready() bool { return m.readiness.ready() }

// Run keeps the shards connected until ctx ends, and then returns nil. It gives
// up only if retrying cannot help; when Discord has refused the bot, the error
// is a [*FatalError]. The Receiver is not called after Run has returned.
func (m *Manager) Run(ctx context.Context) error {
	if err := m.run(ctx); ctx.Err() == nil {
		return err
	}
	return nil
}

func (m *Manager) run(ctx context.Context) error {
	if err := checkShards(m.cfg.Count, m.cfg.IDs); err != nil {
		return err
	}
	// Even a replica that will stand by should find out now that its token is wrong.
	advice, err := m.advisor.await(ctx)
	if err != nil {
		return err
	}
	m.firstURL, m.stopping = advice.URL, func() bool { return ctx.Err() != nil }
	starting := m.readiness.hold()
	m.readiness.running.Store(true)
	defer m.readiness.running.Store(false)
	if m.cfg.Count > 0 {
		return m.runShards(ctx, m.cfg.Count, starting)
	}
	// Replicas that each took Discord's advice at a different time could disagree
	// on the count, so one replica chooses it and holds all the shards.
	return m.lead(ctx, "gateway", starting, m.runAdvisedShards)
}

func checkShards(count int, ids []int) error {
	if count < 0 || count == 0 && len(ids) > 0 {
		return errors.New("set SHARD_COUNT to the number of shards in all, or unset both it and SHARD_IDS")
	}
	for _, id := range ids {
		if id < 0 || id >= count {
			return fmt.Errorf("SHARD_IDS has %d, but with SHARD_COUNT=%d the shards are 0 to %d", id, count, count-1)
		}
	}
	return nil
}

// runAdvisedShards runs as many shards as Discord advises, and starts over with
// more when the bot has outgrown them.
func (m *Manager) runAdvisedShards(ctx context.Context, starting *hold) error {
	advice, err := m.advisor.await(ctx)
	if err != nil {
		return err
	}
	for {
		count := advice.Shards
		refusal := m.runShards(ctx, count, starting)
		if fatal, ok := errors.AsType[*FatalError](refusal); !ok || fatal.Code != gateway.CloseEventCodeShardingRequired.Code {
			return refusal
		}
		starting.set(true)
		m.advisor.forget()
		if advice, err = m.advisor.await(ctx); err != nil {
			return err
		}
		if advice.Shards <= count {
			return refusal
		}
		m.cfg.Log.InfoContext(ctx, "Discord requires more shards; reconnecting", "shards", advice.Shards)
	}
}

// runShards runs this process's share of count shards until ctx ends or one of
// them fails for good. It releases starting once the shards answer for readiness.
func (m *Manager) runShards(ctx context.Context, count int, starting *hold) error {
	ids := slices.Compact(slices.Sorted(slices.Values(m.cfg.IDs)))
	if len(ids) == 0 {
		for id := range count {
			ids = append(ids, id)
		}
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var running sync.WaitGroup
	for _, id := range ids {
		competing := m.readiness.hold()
		running.Go(func() { fail(m.holdShard(ctx, ID{id, count}, competing)) })
	}
	starting.set(false)
	running.Wait()
	return context.Cause(ctx)
}

// lead runs fn whenever this process holds name, until ctx ends or fn fails by
// itself. fn starts with a hold on readiness, and competing is released once
// that hold exists or this replica is standing by.
func (m *Manager) lead(ctx context.Context, name string, competing *hold, fn func(context.Context, *hold) error) error {
	standby := time.AfterFunc(standbyAfter, func() { competing.set(false) })
	defer standby.Stop()
	defer competing.set(false)
	var failure error
	m.cfg.Cluster.Keep(ctx, name, func(ctx context.Context) {
		offline := m.readiness.hold()
		defer offline.set(false)
		standby.Stop()
		competing.set(false)
		if err := fn(ctx, offline); ctx.Err() == nil {
			failure = err
		}
	})
	return cmp.Or(failure, ctx.Err(), errors.New("the gateway stopped because coordination between replicas ended"))
}
