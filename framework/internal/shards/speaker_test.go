package shards_test

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/shards"
)

func playing(name string) *gateway.MessageDataPresenceUpdate {
	return &gateway.MessageDataPresenceUpdate{Status: discord.OnlineStatusOnline, Activities: []discord.Activity{{Name: name}}}
}

// next answers heartbeats until another command comes, which must be op.
func (k *socket) next(op gateway.Opcode, into any) {
	k.Helper()
	c := receive(k.T, k.commands)
	for ; c.Op == gateway.OpcodeHeartbeat && op != c.Op; c = receive(k.T, k.commands) {
		k.send(`{"op":11}`)
	}
	if err := json.Unmarshal(c.D, into); err != nil || c.Op != op {
		k.Fatalf("got op %d with %s, want op %d", c.Op, c.D, op)
	}
}

func (k *socket) nextActivity() string {
	k.Helper()
	var presence gateway.MessageDataPresenceUpdate
	k.next(gateway.OpcodePresenceUpdate, &presence)
	return presence.Activities[0].Name
}

func TestThePresenceIsSetAtIdentifyAndKeptAcrossReconnects(t *testing.T) {
	play(t, func(s *stage) {
		b := s.run(0)
		b.SetPresence(playing("first"))
		k := s.start()
		if k.Presence.Activities[0].Name != "first" {
			s.Errorf("identified with %+v", k.Presence)
		}
		b.SetPresence(playing("second"))
		if got := k.nextActivity(); got != "second" {
			s.Errorf("changed to %s", got)
		}
		k.close(4000)
		b.SetPresence(playing("third"))
		k = s.accept(gateway.OpcodeResume)
		k.dispatch(2, "RESUMED", "{}")
		if got := k.nextActivity(); got != "third" {
			s.Errorf("resumed as %s", got)
		}
		k.close(4009)
		if k = s.start(); k.Presence.Activities[0].Name != "third" {
			s.Errorf("identified again with %+v", k.Presence)
		}
	})
}

func TestABurstOfPresencesEndsWithTheLastWithinTheLimit(t *testing.T) {
	play(t, func(s *stage) {
		b := s.run(0)
		k, began := s.start(), time.Now()
		for i := range 100 {
			b.SetPresence(playing(strconv.Itoa(i)))
			synctest.Wait()
		}
		for range 5 {
			k.nextActivity()
		}
		if got := k.nextActivity(); got != "99" || time.Since(began) < 20*time.Second {
			s.Errorf("the sixth is %s, after %v", got, time.Since(began))
		}
	})
}

func TestLatencyIsKnownBeforeTheFirstBeatIsDue(t *testing.T) {
	play(t, func(s *stage) {
		b := s.run(0)
		k := s.start()
		latencies := make(chan time.Duration)
		for _, want := range []time.Duration{70 * time.Microsecond, 30 * time.Microsecond} {
			ask := func() {
				latency, _ := b.Latency(s.Context(), 0)
				latencies <- latency
			}
			if want == 70*time.Microsecond {
				go ask()
			}
			k.next(gateway.OpcodeHeartbeat, new(int))
			s.wantNoConnection(want)
			k.send(`{"op":11}`)
			if want != 70*time.Microsecond {
				go ask()
			}
			if got := receive(s.T, latencies); got != want {
				s.Errorf("latency %v, want %v", got, want)
			}
		}
	})
}

func TestCommandsKeepToTheSendLimit(t *testing.T) {
	play(t, func(s *stage) {
		b := s.run(0)
		k := s.start()
		for range 250 {
			go func() {
				_, _ = b.Members(s.Context(), gateway.MessageDataRequestGuildMembers{UserIDs: []snowflake.ID{1}})
			}()
		}
		var sent []time.Time
		for i := range 250 {
			k.next(gateway.OpcodeRequestGuildMembers, new(any))
			if sent = append(sent, time.Now()); i >= 115 && sent[i].Sub(sent[i-115]) < time.Minute {
				s.Fatalf("command %d came %v after the 115th before it", i, sent[i].Sub(sent[i-115]))
			}
		}
	})
}

func TestMembersOutwaitARateLimitAndAResume(t *testing.T) {
	play(t, func(s *stage) {
		b := s.run(0)
		result := make(chan []discord.Member, 1)
		go func() {
			members, err := b.Members(s.Context(), gateway.MessageDataRequestGuildMembers{GuildID: 9, UserIDs: []snowflake.ID{1, 2}})
			if err != nil {
				s.Error(err)
			}
			result <- members
		}()
		k, began := s.start(), time.Now()
		var request gateway.MessageDataRequestGuildMembers
		k.next(gateway.OpcodeRequestGuildMembers, &request)
		k.dispatch(2, "RATE_LIMITED", `{"opcode":8,"retry_after":20.5,"meta":{"guild_id":"9","nonce":"`+request.Nonce+`"}}`)
		if k.next(gateway.OpcodeRequestGuildMembers, &request); time.Since(began) != 20500*time.Millisecond {
			s.Errorf("asked again after %v", time.Since(began))
		}
		chunk := func(index int, nonce string) string {
			return `{"chunk_count":2,"chunk_index":` + strconv.Itoa(index) + `,"nonce":"` + nonce + `","members":[{"user":{"id":"` + strconv.Itoa(index+1) + `"}}]}`
		}
		k.dispatch(3, "GUILD_MEMBERS_CHUNK", chunk(0, request.Nonce))
		k.dispatch(4, "GUILD_MEMBERS_CHUNK", chunk(0, request.Nonce))
		k.dispatch(5, "GUILD_MEMBERS_CHUNK", chunk(7, "another"))
		k.close(4000)
		s.accept(gateway.OpcodeResume).dispatch(6, "GUILD_MEMBERS_CHUNK", chunk(1, request.Nonce))
		if got := receive(s.T, result); len(got) != 2 || got[1].User.ID != 2 || got[1].GuildID != 9 {
			s.Errorf("got %+v", got)
		}
	})
}

func TestWhatCannotBeSentSaysWhy(t *testing.T) {
	play(t, func(s *stage) {
		b := s.run(2, 1)
		const here, elsewhere = snowflake.ID(1 << 22), snowflake.ID(2 << 22)
		ctx, cancel := context.WithTimeout(s.Context(), time.Second)
		defer cancel()
		_, down := b.Latency(ctx, here)
		s.start()
		if _, err := b.Latency(s.Context(), elsewhere); !errors.Is(err, shards.ErrNotHeld) {
			s.Errorf("on another shard: %v", err)
		}
		_, all := b.Members(s.Context(), gateway.MessageDataRequestGuildMembers{GuildID: here})
		_, ignored := b.Members(s.Context(), gateway.MessageDataRequestGuildMembers{GuildID: here, UserIDs: []snowflake.ID{1}})
		for want, err := range map[string]error{
			"not connected": down, "IntentGuildMembers": all, "may not be in that guild": ignored,
			"IntentGuildVoiceStates": b.UpdateVoice(s.Context(), gateway.MessageDataVoiceStateUpdate{GuildID: here}),
		} {
			if err == nil || !strings.Contains(err.Error(), want) {
				s.Errorf("got %v, want a mention of %s", err, want)
			}
		}
	})
}
