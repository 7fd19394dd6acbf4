package sharding_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/disgoorg/snowflake/v2"
	"pgregory.net/rapid"

	"github.com/buttonwood-go/buttonwood/sharding"
)

func mustShard(t interface{ Fatal(...any) }, ids ...snowflake.ID) *sharding.ChannelShard {
	shard, err := sharding.NewChannelShard(ids...)
	if err != nil {
		t.Fatal(err)
	}
	return shard
}

func TestNewChannelShard(t *testing.T) {
	given := []snowflake.ID{3, 0, 1, 3, 2, 1}
	shard := mustShard(t, given...)
	given[0], shard.ChannelIDs()[0] = 9, 9
	if got := shard.ChannelIDs(); !slices.Equal(got, []snowflake.ID{3, 1, 2}) || shard.Size() != 3 || shard.TotallyOrdered() {
		t.Errorf("channels %v, size %d, totally ordered %t", got, shard.Size(), shard.TotallyOrdered())
	}
	if one := mustShard(t, 5, 5, 0); !one.TotallyOrdered() || one.For("any") != 5 {
		t.Error("one channel must take every key, in one order")
	}
	for _, ids := range [][]snowflake.ID{nil, {0, 0}} {
		if _, err := sharding.NewChannelShard(ids...); err == nil {
			t.Errorf("%v was accepted", ids)
		}
	}
}

// The wanted channels were worked out from the formula with Python's hashlib.
func TestForFollowsTheFormula(t *testing.T) {
	shard := mustShard(t, 1100000000000000001, 1100000000000000002, 1100000000000000003, 7, math.MaxUint64)
	wantPlan(t, shard, map[string]snowflake.ID{
		"":                       1100000000000000003,
		"orders":                 7,
		"Orders":                 18446744073709551615,
		"user:42":                7,
		"日本語":                    7,
		"a\x00b":                 18446744073709551615,
		"joins":                  1100000000000000001,
		"bans":                   18446744073709551615,
		strings.Repeat("x", 300): 1100000000000000003,
	})
}

func TestForAgreesWithTheRubyGem(t *testing.T) {
	path := os.Getenv("CHANNEL_SHARD_VECTORS")
	if path == "" {
		t.Skip("set CHANNEL_SHARD_VECTORS to a JSON file of discord_store's answers: [{channels, plan}]")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var vectors []struct {
		Channels []snowflake.ID
		Plan     map[string]snowflake.ID
	}
	if err := json.Unmarshal(data, &vectors); err != nil || len(vectors) == 0 {
		t.Fatalf("%d vectors, error %v", len(vectors), err)
	}
	for _, v := range vectors {
		wantPlan(t, mustShard(t, v.Channels...), v.Plan)
	}
}

func wantPlan(t *testing.T, shard *sharding.ChannelShard, want map[string]snowflake.ID) {
	t.Helper()
	if got := shard.Plan(slices.Collect(maps.Keys(want))); len(want) == 0 || !maps.Equal(got, want) {
		t.Errorf("over %v:\n got %v\nwant %v", shard.ChannelIDs(), got, want)
	}
}

const keyCount = 1000

// eachCase runs check on generated channels and keys, from fixed seeds.
func eachCase(t *testing.T, check func(t *testing.T, ids []snowflake.ID, keys []string)) {
	channels := rapid.SliceOfNDistinct(rapid.Custom(func(t *rapid.T) snowflake.ID {
		return snowflake.ID(rapid.Uint64Min(1).Draw(t, "id"))
	}), 2, 12, rapid.ID)
	for seed := range 20 {
		keys, prefix := make([]string, keyCount), rapid.String().Example(seed)
		for i := range keys {
			keys[i] = prefix + strconv.Itoa(i)
		}
		t.Run(strconv.Itoa(seed), func(t *testing.T) { check(t, channels.Example(seed), keys) })
	}
}

// wantShare allows five standard deviations around one nth of the keys.
func wantShare(t *testing.T, got, n int) {
	t.Helper()
	p := 1 / float64(n)
	if math.Abs(float64(got)-keyCount*p) > 5*math.Sqrt(keyCount*p*(1-p)) {
		t.Errorf("%d of %d keys is not about 1/%d", got, keyCount, n)
	}
}

func TestKeysSpreadEvenly(t *testing.T) {
	eachCase(t, func(t *testing.T, ids []snowflake.ID, keys []string) {
		load := map[snowflake.ID]int{}
		for _, id := range mustShard(t, ids...).Plan(keys) {
			load[id]++
		}
		for _, id := range ids {
			wantShare(t, load[id], len(ids))
		}
	})
}

func TestOrderOfChannelsIsIrrelevant(t *testing.T) {
	eachCase(t, func(t *testing.T, ids []snowflake.ID, keys []string) {
		shuffled := rapid.Permutation(ids).Example(len(ids))
		slices.Reverse(ids)
		wantPlan(t, mustShard(t, shuffled...), mustShard(t, ids...).Plan(keys))
	})
}

func TestAddingAChannelMovesItsShareAndOnlyOntoIt(t *testing.T) {
	eachCase(t, func(t *testing.T, ids []snowflake.ID, keys []string) {
		before, after := mustShard(t, ids[1:]...), mustShard(t, ids...)
		moves := before.Moves(after, slices.Concat(keys, keys))
		wantShare(t, len(moves), len(ids))
		plan := before.Plan(keys)
		for _, move := range moves {
			if move.To != ids[0] || move.From != plan[move.Key] {
				t.Fatalf("%+v after adding %d", move, ids[0])
			}
			plan[move.Key] = move.To
		}
		wantPlan(t, after, plan)
	})
}

func BenchmarkFor(b *testing.B) {
	for _, size := range []int{1, 3, 10} {
		b.Run(fmt.Sprint(size, "-channels"), func(b *testing.B) {
			ids := make([]snowflake.ID, size)
			for i := range ids {
				ids[i] = 1100000000000000000 + snowflake.ID(i)
			}
			shard := mustShard(b, ids...)
			b.ReportAllocs()
			for b.Loop() {
				shard.For("user:452833675799100299")
			}
		})
	}
}
