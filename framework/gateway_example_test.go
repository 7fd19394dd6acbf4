package framework_test

import (
	"context"

	"github.com/disgoorg/disgo/gateway"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework"
)

func showHelp(presence *framework.Presence, background *framework.Background) {
	background.OnStart(func(ctx context.Context) error {
		return presence.Set(ctx, gateway.WithListeningActivity("/help"))
	})
}

func ExamplePresence() {
	_ = framework.Plugin{Name: "status", Options: fx.Invoke(showHelp)}
}
