package framework_test

import (
	"sync"
	"testing"
	"time"

	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

func TestReplicasTogetherKeepToTheGlobalLimit(t *testing.T) {
	t.Parallel()
	var clients []rest.Rest
	b := bottest.Config{
		Database: dbtest.Postgres(t), Replicas: 3, Options: fx.Invoke(func(client rest.Rest) { clients = append(clients, client) }),
	}.New(t, pluginOf())
	began := time.Now()
	var requests sync.WaitGroup
	for _, client := range clients {
		for range 40 {
			requests.Go(func() {
				if _, err := client.GetChannel(snowflake.ID(b.ChannelID), rest.WithCtx(t.Context())); err != nil {
					t.Error(err)
				}
			})
		}
	}
	requests.Wait()
	if took := time.Since(began); took < 2*time.Second {
		t.Errorf("120 requests took %v, so over 50 went in one second", took)
	}
}
