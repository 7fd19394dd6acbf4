package shards

import (
	"math/rand/v2"
	"time"
)

// backoff returns the pause after so many failures in a row. It doubles from a
// quarter of a second to about a minute, and varies so that shards spread out.
func backoff(failures int) time.Duration {
	if failures == 0 {
		return 0
	}
	longest := time.Second / 4 << min(failures-1, 8)
	return longest/2 + rand.N(longest/2)
}
