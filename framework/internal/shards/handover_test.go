package shards_test

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/disgoorg/disgo/gateway"
	"github.com/gorilla/websocket"

	"github.com/buttonwood-go/buttonwood/framework/internal/shards"
)

type shelf struct{ sync.Map }

func (s *shelf) Leave(id shards.ID, session shards.Session) { s.Store(id, session) }

func (s *shelf) Take(_ context.Context, id shards.ID) shards.Session {
	stored, _ := s.LoadAndDelete(id)
	session, _ := stored.(shards.Session)
	return session
}

func TestAStandbyResumesFromTheLastEventDelivered(t *testing.T) {
	play(t, func(s *stage) {
		s.sessions = &shelf{}
		holder := s.run(0)
		k := s.start()
		k.dispatch(2, "TYPING_START", "{}")
		s.run(0)

		resume := holder.Pause()
		_ = k.conn.WriteMessage(websocket.TextMessage, []byte(`{"t":"TYPING_START","s":3,"op":0,"d":{}}`))
		holder.stop()
		resume()
		if code := k.closedWith(); code <= websocket.CloseGoingAway {
			s.Errorf("hung up with %d, which ends the session", code)
		}
		if k = s.accept(gateway.OpcodeResume); k.host != resumeHost || k.SessionID != "one" || k.Seq != 2 || len(holder.events) != 2 {
			s.Errorf("resumed %q from %d at %s, after %d events", k.SessionID, k.Seq, k.host, len(holder.events))
		}
		k.send(`{"op":9,"d":false}`)
		s.start()
	})
}

func TestARefusedResumeDoesNotStopTheBot(t *testing.T) {
	play(t, func(s *stage) {
		s.sessions = &shelf{}
		last := s.run(0)
		s.start()
		last.stop()
		b := s.run(0)
		s.accept(gateway.OpcodeResume).close(4004)
		if s.start(); !b.Ready() {
			s.Error("not ready")
		}
	})
}

func TestALostShardLeavesNoSession(t *testing.T) {
	play(t, func(s *stage) {
		s.sessions = &shelf{}
		s.run(0)
		k := s.start()
		s.cluster.outage <- struct{}{}
		synctest.Wait()
		if code := k.closedWith(); code != websocket.CloseNormalClosure {
			s.Errorf("closed with %d, which leaves the session open", code)
		}
		s.accept(gateway.OpcodeIdentify)
	})
}
