package shards_test

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/gorilla/websocket"

	"github.com/buttonwood-go/buttonwood/framework/internal/shards"
)

// The socket has two writers, one for heartbeats and one for pongs, and Discord's is encrypted.
func TestOverTLSWithPingsAndLargeFrames(t *testing.T) {
	t.Parallel()
	conns := make(chan *websocket.Conn, 2)
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if conn, err := new(websocket.Upgrader).Upgrade(w, r, nil); err == nil {
			conns <- conn
		}
	}))
	t.Cleanup(server.Close)
	url := strings.Replace(server.URL, "https", "wss", 1)
	api := &stage{advice: discord.GatewayBot{URL: url, SessionStartLimit: discord.SessionStartLimit{Remaining: 1000}}}
	b := newBot(shards.Config{Token: token, Rest: api, Cluster: &locks{}, Log: slog.New(slog.NewTextHandler(t.Output(), nil))})
	b.SetTLS(server.Client().Transport.(*http.Transport).TLSClientConfig)
	b.start(t)

	var conn *websocket.Conn
	send := func(format string, args ...any) {
		t.Helper()
		must(t, conn.WriteMessage(websocket.TextMessage, fmt.Appendf(nil, format, args...)))
	}
	expect := func(op gateway.Opcode) json.RawMessage {
		t.Helper()
		var c command
		if must(t, conn.ReadJSON(&c)); c.Op != op {
			t.Fatalf("got op %d, want %d", c.Op, op)
		}
		return c.D
	}
	accept := func(op gateway.Opcode) json.RawMessage {
		t.Helper()
		select {
		case conn = <-conns:
		case <-time.After(time.Minute):
			t.Fatal("the bot did not connect")
		}
		accepted := conn
		t.Cleanup(func() { _ = accepted.Close() })
		must(t, conn.SetReadDeadline(time.Now().Add(time.Minute)))
		send(`{"t":null,"s":null,"op":10,"d":{"heartbeat_interval":2000000000,"_trace":["gateway"]}}`)
		return expect(op)
	}

	accept(gateway.OpcodeIdentify)
	guilds := strings.Repeat(`{"unavailable":true,"id":"123456789012345678"},`, 2500)
	send(`{"t":"READY","s":1,"op":0,"d":{"guilds":[%s{}],"session_id":"one","resume_gateway_url":%q}}`, guilds, url)
	guild := `{"members":[` + strings.Repeat(`{"nick":"é\u00e9\"\ud83d\ude00"},`, 100_000) + `{}]}`
	send(`{"t":"GUILD_CREATE","s":2,"op":0,"d":%s}`, guild) // in fragments, being larger than the write buffer
	b.await(t, "GUILD_CREATE "+guild)

	const rounds = 50
	pongs := 0
	conn.SetPongHandler(func(string) error { pongs++; return nil })
	for range rounds {
		must(t, conn.WriteMessage(websocket.PingMessage, []byte("ping")))
		send(`{"t":null,"s":null,"op":1,"d":null}`)
	}
	for range rounds {
		if sequence := string(expect(gateway.OpcodeHeartbeat)); sequence != "2" {
			t.Fatalf("a heartbeat had sequence %s", sequence)
		}
	}
	if pongs != rounds {
		t.Errorf("%d of %d pings were answered", pongs, rounds)
	}

	must(t, conn.Close())
	if resume := string(accept(gateway.OpcodeResume)); !strings.Contains(resume, `"seq":2`) {
		t.Errorf("resumed with %s", resume)
	}
	send(`{"t":"RESUMED","s":3,"op":0,"d":{"_trace":[]}}`)
	b.await(t, "RESUMED")
}
