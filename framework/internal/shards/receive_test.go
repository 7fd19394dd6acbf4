package shards_test

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/gorilla/websocket"

	"github.com/buttonwood-go/buttonwood/framework/internal/shards"
)

type counter chan struct{}

func (c counter) Dispatch(shards.ID, gateway.EventType, []byte) { c <- struct{}{} }
func (c counter) ShardChanged(shards.ID, shards.Status)         {}

// BenchmarkReceive times a click from a loopback socket to the Receiver, sending included.
func BenchmarkReceive(b *testing.B) {
	click, err := os.ReadFile("../wire/codec/testdata/click.json")
	if err != nil {
		b.Fatal(err)
	}
	frame := fmt.Appendf(nil, `{"t":"INTERACTION_CREATE","s":2,"op":0,"d":%s}`, bytes.TrimSpace(click))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
		if err != nil {
			return
		}
		defer func() { _ = conn.Close() }()
		err = conn.WriteMessage(websocket.TextMessage, []byte(`{"t":"READY","s":1,"op":0,"d":{}}`))
		for err == nil {
			err = conn.WriteMessage(websocket.TextMessage, frame)
		}
	}))
	defer server.Close()

	events := make(counter, 1024)
	ctx, stop := context.WithCancel(b.Context())
	manager := shards.New(shards.Config{
		Rest: &stage{advice: discord.GatewayBot{URL: strings.Replace(server.URL, "http", "ws", 1),
			SessionStartLimit: discord.SessionStartLimit{Remaining: 1}}},
		Cluster:  &locks{},
		Log:      slog.New(slog.DiscardHandler),
		Receiver: events,
	})
	go func() {
		defer close(events)
		if err := manager.Run(ctx); err != nil {
			b.Error(err)
		}
	}()
	<-events
	for b.Loop() {
		<-events
	}
	stop()
	for range events {
	}
}
