package faults_test

import (
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/internal/botproc"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

func TestEveryShownButtonSurvivesSIGKILL(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, url string) {
		t.Parallel()
		w := newWorld(t, botproc.Sample, url)
		w.bot = w.bot.With("SHARD_COUNT=1") // or each start would first wait its turn at choosing the count
		const kills, users = 6, 8
		var spoilers []spoiler
		for kill := range kills {
			// Only the gateway leaves the users waiting when the bot dies; over HTTP they would see it fail.
			p := w.overGateway()
			l := w.startLoad(users, time.Millisecond)
			l.await(&l.revealed, int64(10+5*kill))
			p.Kill()
			l.abandon()
			spoilers = append(spoilers, l.finish()...)
		}
		w.overHTTP()
		t.Logf("%d buttons work after %d kills", w.wantButtonsWorking(spoilers), kills)
	})
}
