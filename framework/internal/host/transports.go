package host

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"

	"github.com/disgoorg/disgo/gateway"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/internal/endpoint"
	"github.com/buttonwood-go/buttonwood/framework/internal/shards"
	"github.com/buttonwood-go/buttonwood/framework/internal/shards/handover"
)

func (b *Bot) overHTTP() bool { return b.config.Env.InteractionsAddr != "" || b.config.OwnServer }

func (b *Bot) serveInteractions(ctx context.Context) error {
	if b.config.Env.InteractionsAddr == "" {
		return nil
	}
	mux, handler := http.NewServeMux(), b.Handler()
	mux.HandleFunc("/interactions", func(w http.ResponseWriter, r *http.Request) {
		// A balancer of connections keeps using an open one. Closing it unannounced could lose a request on its way.
		if b.draining.Load() {
			w.Header().Set("Connection", "close")
		}
		handler.ServeHTTP(w, r)
	})
	return b.serve(ctx, "INTERACTIONS_ADDR", b.config.Env.InteractionsAddr, mux)
}

func (b *Bot) connect(context.Context) error {
	switch intents, needed := b.parts.Intake.Intents(); {
	case b.overHTTP() && !needed && !b.parts.Speaker.Wanted():
	case b.config.Attach.Listen != nil:
		detach := b.config.Attach.Open(intents, b.parts.Intake, b.parts.Speaker)
		b.onStop(func(context.Context) error { detach(); return nil })
	default:
		b.openGateway(intents)
	}
	return nil
}

func (b *Bot) serve(ctx context.Context, setting, addr string, handler http.Handler) error {
	listener, err := listen(ctx, setting, addr)
	if err != nil {
		return err
	}
	server := endpoint.Server(handler)
	server.ErrorLog = slog.NewLogLogger(b.config.Log.Handler(), slog.LevelWarn)
	go func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			b.fail(fmt.Errorf("stopped serving %s: %w", setting, err))
		}
	}()
	b.onClose(func(ctx context.Context) error {
		if server.Shutdown(ctx) != nil {
			return server.Close() // a client that dawdles is no reason to fail the shutdown
		}
		return nil
	})
	b.config.Log.Info("listening", "setting", setting, "addr", listener.Addr().String())
	return nil
}

func (b *Bot) openGateway(intents gateway.Intents) {
	env := b.config.Env
	b.shards = shards.New(shards.Config{
		Token: env.Token, Rest: b.services.Client, Intents: intents, Count: env.ShardCount, IDs: env.ShardIDs,
		Compression: env.GatewayCompression, Cluster: b.services.Cluster, Receiver: b.parts.Intake, Speaker: b.parts.Speaker, Log: b.config.Log,
		Sessions: &handover.Store{
			DB: b.services.DB, Application: b.services.Client.ApplicationID(), Intents: intents, Holder: b.parts.Holder, Log: b.config.Log,
		},
	})
	end := b.run(func(ctx context.Context) {
		err := b.shards.Run(ctx)
		if fatal, ok := errors.AsType[*shards.FatalError](err); ok && fatal.Code == gateway.CloseEventCodeDisallowedIntent.Code {
			err = fmt.Errorf("%w (%s)", err, strings.Join(b.PrivilegedIntents(0), "; "))
		}
		if err != nil {
			b.fail(err)
		}
	})
	b.onStop(func(ctx context.Context) error {
		resume := b.parts.Work.Finish(ctx, b.shards.Pause)
		end()
		resume()
		return nil
	})
}

// PrivilegedIntents is the function of that name for a bot that has been built, and so knows what its routes need too.
func (b *Bot) PrivilegedIntents(granted gateway.Intents) []string {
	needs := PrivilegedIntents(b.config.Plugins, granted)
	byRoutes, _ := b.parts.Intake.Intents()
	for _, plugin := range b.config.Plugins {
		byRoutes &^= plugin.Intents
	}
	if (byRoutes &^ granted).Has(gateway.IntentMessageContent) {
		needs = append(needs, "its Answer routes need the Message Content Intent")
	}
	return needs
}

// PrivilegedIntents says which plugin needs which privileged intent, leaving out those that are granted.
func PrivilegedIntents(plugins []framework.Plugin, granted gateway.Intents) (needs []string) {
	privileged := []struct {
		intent gateway.Intents
		name   string
	}{
		{gateway.IntentGuildMembers, "Server Members"},
		{gateway.IntentGuildPresences, "Presence"},
		{gateway.IntentMessageContent, "Message Content"},
	}
	for _, plugin := range plugins {
		for _, p := range privileged {
			if (plugin.Intents &^ granted).Has(p.intent) {
				needs = append(needs, fmt.Sprintf("plugin %s needs the %s Intent", plugin.Name, p.name))
			}
		}
	}
	return needs
}

// run keeps work going until the bot stops, or end is called.
func (b *Bot) run(work func(context.Context)) (end func()) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		work(ctx)
	}()
	b.onStop(func(context.Context) error {
		cancel()
		<-done
		return nil
	})
	return cancel
}
