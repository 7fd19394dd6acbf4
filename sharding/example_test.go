package sharding_test

import (
	"fmt"
	"log"

	"github.com/buttonwood-go/buttonwood/sharding"
)

func ExampleChannelShard() {
	shard, err := sharding.NewChannelShard(101, 102, 103)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("orders go to", shard.For("orders"))

	grown, err := sharding.NewChannelShard(101, 102, 103, 104)
	if err != nil {
		log.Fatal(err)
	}
	for _, move := range shard.Moves(grown, []string{"orders", "joins", "bans", "edits", "roles", "voice"}) {
		fmt.Println(move.Key, "would move from", move.From, "to", move.To)
	}
	// Output:
	// orders go to 103
	// edits would move from 101 to 104
	// roles would move from 101 to 104
	// voice would move from 103 to 104
}
