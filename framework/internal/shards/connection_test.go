package shards_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/disgoorg/disgo/gateway"
	"github.com/gorilla/websocket"

	"github.com/buttonwood-go/buttonwood/framework/internal/shards"
)

func TestEventsThatDisgoCannotDecodeAreDeliveredAndCostNothing(t *testing.T) {
	play(t, func(s *stage) {
		b := s.run(0)
		k := s.start()
		receive(s.T, b.events)
		for i, event := range []string{
			`INTERACTION_CREATE {"type":99,"token":"secret"}`,
			`INTERACTION_CREATE {"type":3,"data":{"component_type":99}}`,
			`CHANNEL_CREATE {"type":99}`,
			`SOMETHING_NEW [1]`,
			`GUILD_CREATE "` + strings.Repeat("x", 1<<20) + `"`,
			`TYPING_START null`,
		} {
			k.send(`{"op":0,"d":{"token":"secret"`)
			k.send(`{"op":99,"d":"secret"}`)
			name, data, _ := strings.Cut(event, " ")
			k.dispatch(2+i, name, data)
			if got := receive(s.T, b.events); got != event {
				s.Errorf("delivered %.80s, want %.80s", got, event)
			}
		}
		k.send(`{"op":1}`)
		if beat := receive(s.T, k.commands); beat.Op != gateway.OpcodeHeartbeat || string(beat.D) != "7" || !b.Ready() {
			s.Errorf("got op %d with %s, ready %v; want a heartbeat at 7", beat.Op, beat.D, b.Ready())
		}
	})
}

func TestReconnecting(t *testing.T) {
	closing := func(code int) func(*socket) { return func(k *socket) { k.close(code) } }
	sending := func(frame string) func(*socket) {
		return func(k *socket) {
			k.send("%s", frame)
			if code := k.closedWith(); code <= websocket.CloseGoingAway {
				k.Errorf("hung up with %d, which ends the session", code)
			}
		}
	}
	for name, c := range map[string]struct {
		drop func(*socket)
		then gateway.Opcode
	}{
		"no close frame":    {closing(0), gateway.OpcodeResume},
		"going away":        {closing(1001), gateway.OpcodeResume},
		"unknown error":     {closing(4000), gateway.OpcodeResume},
		"rate limited":      {closing(4008), gateway.OpcodeResume},
		"new close code":    {closing(4999), gateway.OpcodeResume},
		"asked to":          {sending(`{"op":7,"d":null}`), gateway.OpcodeResume},
		"resumable session": {sending(`{"op":9,"d":true}`), gateway.OpcodeResume},
		"no heartbeat ACK":  {func(k *socket) { k.closedWith() }, gateway.OpcodeResume},
		"invalid session":   {sending(`{"op":9,"d":false}`), gateway.OpcodeIdentify},
		"invalidated":       {closing(4003), gateway.OpcodeIdentify},
		"bad sequence":      {closing(4007), gateway.OpcodeIdentify},
		"session timed out": {closing(4009), gateway.OpcodeIdentify},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *stage) {
				b := s.run(0)
				k := s.start()
				k.dispatch(2, "TYPING_START", "{}")
				c.drop(k)
				k = s.accept(c.then)
				if b.Ready() {
					s.Error("ready without a session")
				}
				if c.then == gateway.OpcodeIdentify {
					if k.host != firstHost {
						s.Errorf("identified at %s", k.host)
					}
					return
				}
				if k.host != resumeHost || k.SessionID != "one" || k.Seq != 2 {
					s.Errorf("resumed session %q from %d at %s", k.SessionID, k.Seq, k.host)
				}
				k.dispatch(3, "TYPING_START", "{}")
				k.dispatch(4, "RESUMED", "{}")
				if !b.Ready() || len(b.events) != 4 {
					s.Errorf("ready %v after %d events", b.Ready(), len(b.events))
				}
				s.wantNoConnection(heartbeat - time.Second)
			})
		})
	}
}

func TestTheReceiverHearsWhatEventsAreWorth(t *testing.T) {
	play(t, func(s *stage) {
		b := s.run(0)
		s.start().close(4000)
		k := s.accept(gateway.OpcodeResume)
		k.dispatch(2, "RESUMED", "{}")
		k.close(4009)
		s.start()
		b.stop()
		for i, want := range []shards.Status{
			shards.NewSession, shards.Live, shards.Down, shards.Resuming, shards.Live, shards.Down, shards.NewSession, shards.Live, shards.Down, shards.Released,
		} {
			if got := receive(s.T, b.statuses); got != want {
				s.Fatalf("status %d is %d, want %d", i, got, want)
			}
		}
	})
}

func TestTheFirstShardConnectsAtOnce(t *testing.T) {
	play(t, func(s *stage) {
		began := time.Now()
		s.run(2)
		if s.start(); time.Since(began) > 0 {
			s.Errorf("connected after %v", time.Since(began))
		}
	})
}

func TestAGatewayThatDropsEverySessionIsNotHammered(t *testing.T) {
	play(t, func(s *stage) {
		s.run(0)
		s.start().close(4000)
		began := time.Now()
		for i := range 10 {
			k := s.accept(gateway.OpcodeResume)
			k.dispatch(2+i, "RESUMED", "{}")
			k.close(4000)
		}
		if took := time.Since(began); took < 10*time.Second {
			s.Errorf("ten connections in %v", took)
		}
	})
}

func TestAnsweredHeartbeatsKeepTheConnection(t *testing.T) {
	play(t, func(s *stage) {
		b := s.run(0)
		k := s.start()
		for range 5 {
			if beat := receive(s.T, k.commands); beat.Op != gateway.OpcodeHeartbeat {
				s.Fatalf("got op %d", beat.Op)
			}
			s.wantNoConnection(time.Second)
			k.send(`{"op":11}`)
		}
		if !b.Ready() {
			s.Error("not ready")
		}
	})
}

func TestTheSessionOutlivesAnOutageAndAnUnreachableResumeAddress(t *testing.T) {
	play(t, func(s *stage) {
		s.run(0)
		k := s.start()
		s.set(func() { s.unreachable[firstHost], s.unreachable[resumeHost] = true, true })
		k.close(0)
		s.wantNoConnection(time.Minute)
		s.set(func() { s.unreachable[firstHost] = false })
		if k = s.accept(gateway.OpcodeResume); k.host != firstHost {
			s.Errorf("resumed at %s", k.host)
		}
	})
}

func TestASessionThatNeverResumesIsGivenUp(t *testing.T) {
	play(t, func(s *stage) {
		s.run(0)
		s.start().close(4000)
		for range 3 {
			s.accept(gateway.OpcodeResume).close(4000)
		}
		s.start()
	})
}

func TestASilentGatewayIsDialledAgain(t *testing.T) {
	play(t, func(s *stage) {
		s.run(0)
		receive(s.T, s.sockets).closedWith()
		s.start()
	})
}

func TestAFatalCloseEndsRunWithWhatToDo(t *testing.T) {
	for code, advice := range map[int]string{
		4004: "DISCORD_TOKEN", 4010: "SHARD_IDS", 4011: "SHARD_COUNT",
		4012: "upgrade", 4013: "Intents", 4014: "Privileged Gateway Intents",
	} {
		for _, when := range []string{"before READY", "after READY"} {
			t.Run(fmt.Sprint(code, " ", when), func(t *testing.T) {
				play(t, func(s *stage) {
					b := s.run(2)
					other := s.start()
					if when == "after READY" {
						s.start().close(code)
					} else {
						s.accept(gateway.OpcodeIdentify).close(code)
					}
					err := receive(s.T, b.result)
					if fatal, ok := errors.AsType[*shards.FatalError](err); !ok || fatal.Code != code || !strings.Contains(err.Error(), advice) {
						s.Errorf("Run = %v", err)
					}
					if other.closedWith() != websocket.CloseNormalClosure || b.Ready() {
						s.Errorf("the other shard closed with %d; ready %v", other.closeCode, b.Ready())
					}
					s.wantNoConnection(time.Hour)
				})
			})
		}
	}
}

func TestShutdownIsImmediateAtEveryStage(t *testing.T) {
	for name, c := range map[string]struct{ before, after func(*stage) }{
		"REST is down":         {before: func(s *stage) { s.restErrors = []error{status(503), status(503)} }},
		"no allowance":         {func(s *stage) { s.advice.SessionStartLimit.Remaining = 0 }, func(s *stage) { s.wantNoConnection(time.Minute) }},
		"gateway is down":      {func(s *stage) { s.unreachable[firstHost] = true }, func(s *stage) { s.wantNoConnection(time.Minute) }},
		"in the handshake":     {func(s *stage) { s.mute = true }, func(s *stage) { s.wantNoConnection(2 * time.Second) }},
		"waiting for hello":    {after: func(s *stage) { receive(s.T, s.sockets) }},
		"waiting for READY":    {after: func(s *stage) { s.accept(gateway.OpcodeIdentify) }},
		"waiting for its turn": {after: func(s *stage) { s.start() }},
		"connected":            {after: func(s *stage) { s.start(); s.start() }},
		"after a missed ACK": {after: func(s *stage) {
			k := s.start()
			s.start()
			k.closedWith()
			for len(s.sockets) > 0 { // first heartbeats are random, so the other shard may have missed its ACK and redialled by now
				<-s.sockets
			}
		}},
		"after a request to end": {after: func(s *stage) { s.start().send(`{"op":7}`) }},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *stage) {
				if c.before != nil {
					c.before(s)
				}
				b := s.run(2)
				if c.after != nil {
					c.after(s)
				}
				asked := time.Now()
				b.stop()
				if err := receive(s.T, b.result); err != nil || time.Since(asked) > 0 || b.Ready() {
					s.Errorf("Run = %v after %v; ready %v", err, time.Since(asked), b.Ready())
				}
				s.wantNoConnection(time.Hour)
			})
		})
	}
}
