package conformance_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gorilla/websocket"
)

func gatewayChecks() []check {
	const guilds, voiceStates, messages = 1, 1 << 7, 1 << 9
	closing := func(frame string) func(*probe) string {
		return func(p *probe) string { return p.connect("").send("%s", frame).next() }
	}
	return []check{
		{"a command before identifying", documented, "closed 4003", closing(`{"op":8,"d":{"guild_id":"1","query":"x","limit":1}}`)},
		{"a frame that is not JSON", documented, "closed 4002", closing(`{`)},
		{"a heartbeat", documented, "op 11", closing(`{"op":1,"d":null}`)},
		{"an unknown opcode", documented, "closed 4001", func(p *probe) string { return p.session(0).send(`{"op":99,"d":{}}`).next() }},
		{"an unknown status", guessed, "closed 4002", func(p *probe) string {
			return p.session(0).send(`{"op":3,"d":{"since":null,"activities":[],"status":"busy","afk":false}}`).next("PRESENCE_UPDATE")
		}},
		{"a guild comes with the bot as its only member", documented, "1", func(p *probe) string {
			return p.session(guilds).guild.at("d.members.#")
		}},
		{"a chunk names who was not found", documented, "1 1 n", func(p *probe) string {
			s := p.session(0).send(`{"op":8,"d":{"guild_id":%q,"user_ids":[%q,"1"],"nonce":"n"}}`, p.guild, p.self())
			s.next("GUILD_MEMBERS_CHUNK")
			return s.last.at("d.members.#", "d.not_found.0", "d.nonce")
		}},
		{"a new thread says so", documented, "true", func(p *probe) string {
			channel, s := p.channel(0), p.session(guilds)
			p.must(`POST %s/threads {"name":"x","type":11}`, channel)
			s.next("THREAD_CREATE")
			return s.last.at("d.newly_created")
		}},
		{"a channel takes its threads along unannounced", guessed, "CHANNEL_DELETE", func(p *probe) string {
			channel := p.channel(0)
			p.must(`POST %s/threads {"name":"x","type":11}`, channel)
			s := p.session(guilds)
			p.must("DELETE %s", channel)
			return s.next("THREAD_DELETE", "CHANNEL_DELETE")
		}},
		{"joining voice gives the state, then the server", guessed, "VOICE_STATE_UPDATE VOICE_SERVER_UPDATE", func(p *probe) string {
			room, s := strings.TrimPrefix(p.channel(2), "/channels/"), p.session(voiceStates)
			s.send(`{"op":4,"d":{"guild_id":%q,"channel_id":%q,"self_mute":false,"self_deaf":false}}`, p.guild, room)
			either := []string{"VOICE_STATE_UPDATE", "VOICE_SERVER_UPDATE"}
			return s.next(either...) + " " + s.next(either...)
		}},
		{"a resume replays what was missed", documented, "MESSAGE_CREATE RESUMED", func(p *probe) string {
			channel, s := p.channel(0), p.session(guilds|messages)
			s.close(4000)
			p.must(`POST %s/messages {"content":"x"}`, channel)
			s = s.resume(s.seq)
			return s.next("MESSAGE_CREATE", "RESUMED") + " " + s.next("MESSAGE_CREATE", "RESUMED")
		}},
		{"a replay leaves out an earlier RESUMED", guessed, "MESSAGE_CREATE", func(p *probe) string {
			channel, first := p.channel(0), p.session(guilds|messages)
			first.close(4000)
			second := first.resume(first.seq)
			second.next("RESUMED")
			p.must(`POST %s/messages {"content":"x"}`, channel)
			second.next("MESSAGE_CREATE")
			second.close(4000)
			return first.resume(first.seq).next("MESSAGE_CREATE", "RESUMED")
		}},
		{"a resume from an event that was never sent", documented, "closed 4007", func(p *probe) string {
			s := p.session(0)
			s.close(4000)
			return s.resume(1_000_000).next("RESUMED")
		}},
		{"a normal close ends the session", documented, "op 9", func(p *probe) string {
			s := p.session(0)
			s.close(websocket.CloseNormalClosure)
			return s.resume(s.seq).next("RESUMED")
		}},
	}
}

// socket is a gateway connection that ends too soon to need heartbeats.
type socket struct {
	p                  *probe
	conn               *websocket.Conn
	ready, guild, last document
	seq                int
}

// connect dials address, or with "" the one that the API gives.
func (p *probe) connect(address string) *socket {
	if address == "" {
		address = p.must("GET /gateway").at("url")
	}
	conn, response, err := websocket.DefaultDialer.DialContext(p.t.Context(), address+"/?v=10&encoding=json", nil)
	p.ok(err)
	p.ok(response.Body.Close())
	s := &socket{p: p, conn: conn}
	p.t.Cleanup(func() { s.close(websocket.CloseNormalClosure) })
	s.expect("op 10")
	return s
}

func (p *probe) session(intents int) *socket {
	<-time.After(time.Until(p.lastIdentify.Add(p.identifyInterval)))
	p.lastIdentify = time.Now()
	s := p.connect("").send(`{"op":2,"d":{"token":%q,"intents":%d,"properties":{"os":"any","browser":"conformance","device":"conformance"}}}`, p.token, intents)
	s.ready = s.expect("READY")
	for intents&1 != 0 && s.guild.at("d.id") != p.guild {
		s.guild = s.expect("GUILD_CREATE")
	}
	return s
}

func (s *socket) resume(seq int) *socket {
	return s.p.connect(s.ready.at("d.resume_gateway_url")).send(`{"op":6,"d":{"token":%q,"session_id":%q,"seq":%d}}`, s.p.token, s.ready.at("d.session_id"), seq)
}

func (s *socket) send(format string, args ...any) *socket {
	s.p.ok(s.conn.WriteMessage(websocket.TextMessage, fmt.Appendf(nil, format, args...)))
	return s
}

// next names the next thing to happen that is one of the events, a frame that is no event, or the connection's end.
func (s *socket) next(events ...string) string {
	_ = s.conn.SetReadDeadline(time.Now().Add(s.p.patience)) // the read tells of a closed connection
	for {
		_, frame, err := s.conn.NextReader()
		if closed, ok := errors.AsType[*websocket.CloseError](err); ok {
			return "closed " + strconv.Itoa(closed.Code)
		} else if err != nil {
			return "nothing"
		}
		s.last = s.p.decode(frame)
		s.seq = max(s.seq, int(s.last.number("s")))
		if op := s.last.at("op"); op != "0" && op != "1" {
			return "op " + op
		}
		if name := s.last.at("t"); slices.Contains(events, name) {
			return name
		}
	}
}

func (s *socket) expect(what string) document {
	s.p.t.Helper()
	if got := s.next(what); got != what {
		s.p.t.Fatalf("waiting for %s gave %s", what, got)
	}
	return s.last
}

// close returns once the other side has hung up too. The connection may have ended already.
func (s *socket) close(code int) {
	deadline := time.Now().Add(s.p.patience)
	if s.conn.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(code, ""), deadline) == nil {
		_ = s.conn.SetReadDeadline(deadline)
		_, _ = io.Copy(io.Discard, s.conn.NetConn())
	}
	_ = s.conn.Close()
}
