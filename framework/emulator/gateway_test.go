package emulator_test

import (
	"compress/zlib"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/klauspost/compress/zstd"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// wire is a raw gateway client. As a reader it joins the messages into one stream.
type wire struct {
	f       *fixture
	conn    *websocket.Conn
	message io.Reader
	frames  *json.Decoder
}

func (w *wire) Read(p []byte) (n int, err error) {
	for n == 0 && err == nil {
		if n, err = w.message.Read(p); err == io.EOF { //nolint:errorlint // readers return it bare
			if err = nil; n == 0 {
				_, w.message, err = w.conn.NextReader()
			}
		}
	}
	return n, err
}

func (f *fixture) dial(compression string) *wire {
	conn, response, err := websocket.DefaultDialer.DialContext(f.ctx, f.call("GET /gateway").at("url")+"?v=10&encoding=json&compress="+compression, nil)
	f.ok(err)
	f.ok(response.Body.Close())
	f.t.Cleanup(func() { conn.Close() })
	f.ok(conn.SetReadDeadline(time.Now().Add(patience)))
	w := &wire{f: f, conn: conn, message: strings.NewReader("")}
	var stream io.Reader = w
	switch compression {
	case "zlib-stream":
		stream = must(zlib.NewReader(w))
	case "zstd-stream":
		stream = must(zstd.NewReader(w, zstd.WithDecoderConcurrency(1)))
	}
	w.frames = json.NewDecoder(stream)
	w.next("op", 10)
	return w
}

func (w *wire) send(format string, args ...any) *wire {
	w.f.ok(w.conn.WriteMessage(websocket.TextMessage, fmt.Appendf(nil, format, args...)))
	return w
}

func (w *wire) identify(fields string) *wire {
	return w.send(`{"op":2,"d":{"token":%q,%s}}`, w.f.Token(), fields)
}

func (w *wire) resume(session string, seq int) *wire {
	return w.send(`{"op":6,"d":{"token":%q,"session_id":%q,"seq":%d}}`, w.f.Token(), session, seq)
}

func (w *wire) next(pairs ...any) doc {
	w.f.t.Helper()
	var frame json.RawMessage
	w.f.ok(w.frames.Decode(&frame))
	w.f.has(doc(frame), pairs...)
	if doc(frame).at("op") == "0" {
		exercised.Store(doc(frame).at("t"), true)
	}
	return doc(frame)
}

func (w *wire) closedWith(code int) {
	w.f.t.Helper()
	err := w.frames.Decode(new(any))
	if closed, ok := errors.AsType[*websocket.CloseError](err); !ok || closed.Code != code {
		w.f.t.Errorf("got %v, want the close code %d", err, code)
	}
}

func TestASessionInEachCompression(t *testing.T) {
	f := start(t)
	for _, compression := range []string{"", "zlib-stream", "zstd-stream"} {
		w := f.dial(compression).identify(`"intents":3`)
		w.next("t", "READY", "s", 1, "d.guilds.0.unavailable", true)
		w.next("t", "GUILD_CREATE", "s", 2)
		must(f.client.Post("no intent for this"))
		w.send(`{"op":1,"d":2}`).next("op", 11)
		w.send(`{"op":8,"d":{"guild_id":"%s","user_ids":"%s"}}`, f.guild, f.ann.ID).next("t", "GUILD_MEMBERS_CHUNK", "d.members.#", 1)
		i := f.ping()
		w.next("t", "INTERACTION_CREATE", "s", 4, "d.id", i.ID)
	}
}

func TestResumeReplaysWhatWasMissed(t *testing.T) {
	f := start(t)
	session := f.dial("").identify(`"intents":0`).next("t", "READY").at("d.session_id")
	f.DropGateway()
	missed := f.ping()
	w := f.dial("").resume(session, 1)
	w.next("s", 2, "d.id", missed.ID)
	w.next("t", "RESUMED")
	f.equal(f.Sessions()[0].Resumes, 1)

	f.RequestReconnect()
	w.next("op", 7)
	f.CloseGateway(4000)
	w.closedWith(4000)
	w = f.dial("").resume(session, 3)
	w.next("t", "RESUMED")

	f.ok(w.conn.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(1000, "")))
	f.ok(f.Wait(f.ctx, func() bool { return len(f.Sessions()) == 0 }))
	w = f.dial("").resume(session, 4)
	w.next("op", 9, "d", false)
	w.identify(`"intents":0`).next("t", "READY")
	f.InvalidateSessions()
	w.next("op", 9)
}

func TestCloseCodes(t *testing.T) {
	t.Parallel()
	f := startWith(t, emulator.Config{DisallowedIntents: emulator.IntentMembers})
	f.dial("").send(`{"op":99}`).closedWith(4001)
	f.dial("").send(`{"op":1,"d":"%s"}`, strings.Repeat("x", 4096)).closedWith(4002)
	f.dial("").send(`{"op":3,"d":{}}`).closedWith(4003)
	f.dial("").send(`{"op":2,"d":{"token":"wrong","intents":0}}`).closedWith(4004)
	f.dial("").identify(`"intents":0,"shard":[2,2]`).closedWith(4010)
	f.dial("").identify(`"intents":262144`).closedWith(4013)
	f.dial("").identify(`"intents":2`).closedWith(4014)
	w := f.dial("").identify(`"intents":0`)
	session := w.next().at("d.session_id")
	w.identify(`"intents":0`).closedWith(4005)
	f.dial("").resume(session, 9).closedWith(4007)
	f.violated(emulator.GatewayMisuse, "4007")
}

func TestASilentClientTimesOut(t *testing.T) {
	t.Parallel()
	startWith(t, emulator.Config{HeartbeatInterval: time.Millisecond}).dial("").closedWith(4009)
}

func TestShards(t *testing.T) {
	t.Parallel()
	f := startWith(t, emulator.Config{MaxConcurrency: 2, IdentifyInterval: time.Hour})
	second := must(f.AddGuild(emulator.Guild{}))
	for range 2499 {
		must(f.AddGuild(emulator.Guild{}))
	}
	f.dial("").identify(`"intents":0`).closedWith(4011)
	zero, one := f.dial("").identify(`"intents":0,"shard":[0,3]`), f.dial("").identify(`"intents":0,"shard":[1,3]`)
	f.equal(uint64(f.guild)>>22%3, uint64(1))
	zero.next("d.guilds.#", 833)
	one.next("d.guilds.#", 834)
	f.dial("").identify(`"intents":0,"shard":[2,3]`).next("op", 9)
	f.violated(emulator.GatewayMisuse, "too soon")
	f.call("GET /gateway/bot").ok("shards", 3, "session_start_limit.remaining", 998)

	inGuild := f.ping()
	must(f.As(second.OwnerID, second.Channels[0].ID).Slash("ping", nil))
	direct := must(f.As(f.ann.ID, must(f.OpenDM(f.ann.ID)).ID).Slash("ping", nil))
	one.next("d.id", inGuild.ID)
	zero.next("d.id", direct.ID)
}
