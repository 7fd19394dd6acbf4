package shards_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/disgoorg/disgo/gateway"
	"github.com/gorilla/websocket"
)

const identifyInterval = 5 * time.Second

func TestShardsIdentifyInAscendingBatches(t *testing.T) {
	play(t, func(s *stage) {
		s.advice.Shards, s.advice.SessionStartLimit.MaxConcurrency = 8, 2
		b := s.run(0)
		var opened [8]time.Time
		for range opened {
			if b.Ready() {
				s.Error("ready with shards still to connect")
			}
			k := s.start()
			if k.Shard[1] != 8 || k.Intents != gateway.IntentGuilds {
				s.Errorf("identified as %v with intents %d", k.Shard, k.Intents)
			}
			opened[k.Shard[0]] = k.opened
		}
		for id, at := range opened {
			if got, want := at.Sub(opened[0]), time.Duration(id/2)*identifyInterval; got != want {
				s.Errorf("shard %d connected %v after shard 0, want %v", id, got, want)
			}
		}
		if !b.Ready() {
			s.Error("not ready")
		}
	})
}

func TestReplicasShareTheIdentifyLimit(t *testing.T) {
	play(t, func(s *stage) {
		s.interval = time.Hour
		s.run(4, 0, 2, 2)
		s.run(4, 3, 1)
		var ids []int
		var previous time.Time
		for range 4 {
			k := s.start()
			if k.opened.Sub(previous) < identifyInterval {
				s.Errorf("shard %d identified %v after another", k.Shard[0], k.opened.Sub(previous))
			}
			ids, previous = append(ids, k.Shard[0]), k.opened
		}
		if slices.Sort(ids); !slices.Equal(ids, []int{0, 1, 2, 3}) {
			s.Errorf("shards %v connected", ids)
		}
		s.wantNoConnection(30 * time.Second)
	})
}

func TestAStandbyTakesOver(t *testing.T) {
	for name, count := range map[string]int{"advised": 0, "explicit": 1} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *stage) {
				holder := s.run(count)
				s.start()
				s.set(func() { s.advice.Shards = 2 })
				s.wantNoConnection(10 * time.Second)
				standby := s.run(count)
				if standby.Ready() {
					s.Error("ready before it knows whether it holds a shard")
				}
				s.wantNoConnection(10 * time.Second)
				if !standby.Ready() {
					s.Error("a standby is not ready")
				}
				holder.stop()
				s.accept(gateway.OpcodeIdentify)
				if standby.Ready() {
					s.Error("ready while it is taking over")
				}
			})
		})
	}
}

func TestANewNumberOfShardsTakesOverOnlyTheGuildsThatAreLetGo(t *testing.T) {
	play(t, func(s *stage) {
		s.advice.SessionStartLimit.MaxConcurrency = 16
		even, odd := s.run(2, 0), s.run(2, 1)
		s.start()
		s.start()
		next := s.run(4)
		if s.wantNoConnection(10 * time.Second); !next.Ready() {
			s.Error("not ready while it stands by")
		}
		for want, old := range []*bot{even, odd} {
			old.stop()
			for range 2 {
				if k := s.start(); k.Shard[0]%2 != want || k.Shard[1] != 4 {
					s.Errorf("shard %v started when shard %d of 2 stopped", k.Shard, want)
				}
			}
			s.wantNoConnection(5 * time.Second)
		}
	})
}

func TestAShardThatIsLostIsClosedAndCompetedForAgain(t *testing.T) {
	for name, count := range map[string]int{"advised": 0, "explicit": 1} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *stage) {
				b := s.run(count)
				k := s.start()
				s.cluster.outage <- struct{}{}
				if code := k.closedWith(); code != websocket.CloseNormalClosure {
					s.Errorf("closed with %d, which leaves the session open", code)
				}
				if s.start(); !b.Ready() {
					s.Error("not ready")
				}
			})
		})
	}
}

func TestTheDailyAllowanceIsNeverUsedUp(t *testing.T) {
	play(t, func(s *stage) {
		s.run(0)
		k := s.start()
		s.set(func() {
			s.advice.SessionStartLimit.Remaining = 1
			s.advice.SessionStartLimit.ResetAfter = int(time.Hour.Milliseconds())
		})
		k.close(4009)
		s.wantNoConnection(time.Hour)
		s.set(func() { s.advice.SessionStartLimit.Remaining = 1000 })
		s.start()
	})
}

func TestAdvisedShardsGrowWhenDiscordRequiresIt(t *testing.T) {
	play(t, func(s *stage) {
		b := s.run(0)
		k := s.start()
		s.set(func() { s.advice.Shards = 2 })
		k.close(4011)
		for id := range 2 {
			if k = s.start(); k.Shard != [2]int{id, 2} {
				s.Errorf("identified as %v", k.Shard)
			}
		}
		if !b.Ready() {
			s.Error("not ready")
		}
		k.close(4011)
		if err := receive(s.T, b.result); err == nil || !strings.Contains(err.Error(), "SHARD_COUNT") {
			s.Errorf("with the advice unchanged, Run = %v", err)
		}
	})
}

func TestAnOutageAtStartIsOutwaited(t *testing.T) {
	play(t, func(s *stage) {
		s.restErrors = []error{errors.New("connection refused"), status(500), status(502), status(429)}
		b := s.run(0)
		if b.Ready() {
			s.Error("ready while Discord is down")
		}
		s.start()
		if !b.Ready() {
			s.Error("not ready")
		}
	})
}

func TestMistakesInTheSettingsEndRun(t *testing.T) {
	for want, c := range map[string]struct {
		restErrors []error
		count      int
		ids        []int
	}{
		"DISCORD_TOKEN":   {restErrors: []error{status(401)}},
		"DISCORD_API_URL": {restErrors: []error{status(404)}},
		"set SHARD_COUNT": {ids: []int{0}},
		"SHARD_IDS has 2": {count: 2, ids: []int{1, 2}},
	} {
		play(t, func(s *stage) {
			s.restErrors = c.restErrors
			if err := receive(s.T, s.run(c.count, c.ids...).result); err == nil || !strings.Contains(err.Error(), want) {
				s.Errorf("Run = %v, want a mention of %s", err, want)
			}
		})
	}
}
