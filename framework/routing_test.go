package framework

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"testing"
	"testing/fstest"
	"time"

	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework/internal/restclient"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire"
	"github.com/buttonwood-go/buttonwood/framework/internal/wiring"
	"github.com/buttonwood-go/buttonwood/framework/internal/workers"
)

type manyCommands struct {
	count   int
	reached int
}

func (m *manyCommands) Setup(ComponentIdGenerator) (routes []Route) {
	type options struct {
		Text  string `desc:"Some text" max:"100"`
		Count *int   `desc:"A number" min:"1"`
	}
	for i := range m.count {
		routes = append(routes, Slash(fmt.Sprint("command", i), "A command", func(context.Context, *SlashEvent, options) error {
			m.reached++
			return nil
		}))
	}
	return routes
}

// BenchmarkRouting times the way from a decoded interaction to its handler: the duplicate check,
// finding the route, the time-out, the checks and binding the options. The answer is left out.
func BenchmarkRouting(b *testing.B) {
	for _, count := range []int{5, 100} {
		b.Run(fmt.Sprint(count, " commands"), func(b *testing.B) {
			commands := &manyCommands{count: count}
			client, clientErr := restclient.New(restclient.Config{Token: "MTIz.a.b", URL: "http://127.0.0.1:1/api/v10"})
			services := wiring.Services{Client: client, Log: slog.Default(), Now: time.Now, Files: fstest.MapFS{}}
			built, err := assemble(services, []Plugin{{Name: "many", Commands: []any{func() *manyCommands { return commands }}}})
			in, decodeErr := wire.Decode(fmt.Appendf(nil, `{"id":"1","token":"t","type":2,"guild_id":"2","member":{"user":{"id":"3"}},"data":{"type":1,
				"name":"command%d","options":[{"name":"text","type":3,"value":"hello"},{"name":"count","type":4,"value":3}]}}`, count-1))
			if err := errors.Join(clientErr, err, decodeErr, fx.New(fx.NopLogger, built.Plugins).Err()); err != nil {
				b.Fatal(err)
			}
			b.ReportAllocs()
			for b.Loop() {
				in.ID++
				x := built.Intake.(intake).system.admit(in)
				if err := x.handle(workers.Seat{}); err != nil {
					b.Fatal(err)
				}
			}
			if commands.reached != b.N {
				b.Fatalf("%d of %d interactions reached the handler", commands.reached, b.N)
			}
		})
	}
}
