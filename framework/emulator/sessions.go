package emulator

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
)

// ResumeWindow is how long a session outlives its connection, by [Discord.Now]. Discord says only "a few minutes".
const ResumeWindow = 3 * time.Minute

const (
	keptEvents        = 10_000
	minLargeThreshold = 50
	maxLargeThreshold = 250
	dailyIdentifies   = 1000
	guildsPerShard    = 2500
)

// Session is a gateway session whose client is connected.
type Session struct {
	ID            string
	Shard, Shards int
	Intents       Intents
	// Compression is "zlib-stream", "zstd-stream" or empty.
	Compression string
	// Resumes counts how often the session was picked up after a lost connection.
	Resumes int
	// AtResumeURL says that the connection was made to the resume_gateway_url of READY, as one that resumes should be.
	AtResumeURL bool
}

type session struct {
	receiver
	seq     int
	replay  recent[frame]
	socket  *socket // nil while it waits to be resumed
	resumes int
}

type gatewayState struct {
	receivers       map[*receiver]bool
	sessions        map[string]*session
	sockets         map[*socket]bool
	identifies      window
	identifySlots   map[int]*window
	presenceUpdates int
	memberLists     map[ID]*window // by guild
}

func newGatewayState() gatewayState {
	return gatewayState{
		receivers: map[*receiver]bool{}, sessions: map[string]*session{}, sockets: map[*socket]bool{},
		identifySlots: map[int]*window{}, memberLists: map[ID]*window{},
	}
}

// Sessions lists the connected gateway sessions by shard. Attachments are not among them.
func (d *Discord) Sessions() []Session {
	d.mu.Lock()
	defer d.mu.Unlock()
	var out []Session
	for _, s := range d.sessions {
		if s.socket != nil {
			out = append(out, Session{s.sessionID, s.shard, s.shards, s.intents, s.socket.compression, s.resumes, s.socket.atResumeURL})
		}
	}
	slices.SortFunc(out, func(a, b Session) int { return cmp.Or(a.Shard-b.Shard, cmp.Compare(a.ID, b.ID)) })
	return out
}

// DropGateway cuts every gateway connection without a word. Events are kept for a resume.
func (d *Discord) DropGateway() {
	d.eachSocket(func(s *socket) {
		s.closing = true
		s.drop()
		d.disconnect(s, false)
	})
}

// CloseGateway closes every gateway connection with a code. Sessions survive it if they would on Discord.
func (d *Discord) CloseGateway(code int) { d.eachSocket(func(s *socket) { d.hangUp(s, code) }) }

// RequestReconnect asks every gateway client to reconnect and resume (opcode 7).
func (d *Discord) RequestReconnect() {
	d.eachSocket(func(s *socket) { s.send(control(opReconnect, nil)) })
}

// InvalidateSessions ends every session, so that its client must identify again (opcode 9).
func (d *Discord) InvalidateSessions() {
	d.mu.Lock()
	defer d.unlock()
	for _, session := range d.sessions {
		if s := session.socket; s != nil {
			s.send(control(opInvalidSession, false))
			d.disconnect(s, true)
		}
		d.endSession(session)
	}
}

func (d *Discord) eachSocket(do func(*socket)) {
	d.mu.Lock()
	defer d.unlock()
	for s := range d.sockets {
		do(s)
	}
}

// disconnect parts a socket from its session, which either ends or waits to be resumed.
func (d *Discord) disconnect(s *socket, end bool) {
	session := s.session
	if session == nil {
		return
	}
	s.session, session.socket, session.leftAt = nil, nil, d.Now()
	if end {
		d.endSession(session)
	}
	d.changed(Change{Kind: SessionsChanged})
}

func (d *Discord) endSession(s *session) {
	delete(d.sessions, s.sessionID)
	d.dismiss(&s.receiver)
}

func (d *Discord) endAbandonedSessions() {
	for _, s := range d.sessions {
		if s.abandoned(d.Now()) {
			d.endSession(s)
		}
	}
}

type credentials struct {
	Token          string       `json:"token"`
	Intents        *Intents     `json:"intents"`
	Shard          []int        `json:"shard"`
	SessionID      string       `json:"session_id"`
	Seq            int          `json:"seq"`
	Presence       sentPresence `json:"presence"`
	LargeThreshold int          `json:"large_threshold"`
}

func (d *Discord) authenticate(s *socket, op int, data []byte) {
	var c credentials
	switch {
	case json.Unmarshal(data, &c) != nil || c.Presence.check() != nil:
		d.misuse(s, closeDecodeError, "a malformed identify or resume")
	case strings.TrimPrefix(c.Token, "Bot ") != d.token:
		d.hangUp(s, closeBadToken)
	case op == opResume:
		d.resume(s, c)
	default:
		d.identify(s, c)
	}
}

func (d *Discord) identify(s *socket, c credentials) {
	if c.Shard == nil {
		c.Shard = []int{0, 1}
	}
	if len(c.Shard) != 2 || c.Shard[0] < 0 || c.Shard[0] >= c.Shard[1] {
		d.misuse(s, closeBadShard, fmt.Sprint("shard ", c.Shard))
		return
	}
	r := receiver{
		version: 10, intents: valueOr(c.Intents, 0), shard: c.Shard[0], shards: c.Shard[1], sessionID: strings.ToLower(rand.Text()),
		largeThreshold: min(max(c.LargeThreshold, minLargeThreshold), maxLargeThreshold),
	}
	if s.version == "9" { // which has no content intent: the application's switch alone decides
		r.version, r.intents = 9, r.intents|IntentMessageContent&^d.config.DisallowedIntents
	}
	switch {
	case c.Intents == nil || !validIntents.has(r.intents):
		d.misuse(s, closeInvalidIntents, "intents are missing or have unknown bits")
	case r.intents&d.config.DisallowedIntents&PrivilegedIntents != 0:
		d.hangUp(s, closeDisallowedIntents)
	case len(d.guildsOf(&r)) > guildsPerShard:
		d.hangUp(s, closeShardingRequired)
	case !windowOf(d.identifySlots, r.shard%d.config.MaxConcurrency).take(time.Now(), 1, 1, d.config.IdentifyInterval):
		d.violate(GatewayMisuse, fmt.Sprintf("shard %d identified too soon after another", r.shard))
		s.send(control(opInvalidSession, false))
	case !d.identifies.take(d.Now(), 1, dailyIdentifies, 24*time.Hour):
		d.misuse(s, closeBadToken, "over 1,000 identifies in a day, for which Discord resets the token")
	default:
		d.setBotPresence(&r, c.Presence.Presence)
		d.startSession(s, r)
	}
}

func (d *Discord) startSession(s *socket, r receiver) {
	session := &session{receiver: r, socket: s}
	session.send = func(name string, data []byte) {
		session.seq++
		f := frame{op: opDispatch, event: name, seq: session.seq, data: data}
		session.replay.push(f, keptEvents)
		if session.socket != nil {
			session.socket.send(f)
		} else if session.abandoned(d.Now()) {
			d.endSession(session)
		}
	}
	d.sessions[r.sessionID], s.session = session, session
	d.greet(&session.receiver)
	d.changed(Change{Kind: SessionsChanged})
}

func (d *Discord) resume(s *socket, c credentials) {
	session := d.sessions[c.SessionID]
	if session == nil || session.abandoned(d.Now()) || c.Seq < session.seq-len(session.replay) {
		s.send(control(opInvalidSession, false))
		return
	}
	if old := session.socket; old != nil {
		old.closing = true
		old.drop()
		d.disconnect(old, false)
	}
	s.session, session.socket, session.leftAt = session, s, time.Time{}
	if c.Seq > session.seq {
		d.misuse(s, closeBadSequence, "resuming from an event that was never sent")
		return
	}
	for _, f := range session.replay[len(session.replay)-(session.seq-c.Seq):] {
		if f.event != "RESUMED" { // an earlier one would end the replay too soon
			s.send(f)
		}
	}
	session.resumes++
	session.send("RESUMED", []byte("{}"))
	d.changed(Change{Kind: SessionsChanged})
}
