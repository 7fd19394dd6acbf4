package framework_test

import (
	"strings"
	"testing"

	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
)

func TestTwoPluginsThatProvideOneTypeAreBothNamed(t *testing.T) {
	t.Parallel()
	service, settings := func() *strings.Builder { return nil }, framework.SettingsFrom(func() none { return none{} })
	wantStartError(t, []framework.Plugin{
		{Name: "first", Services: []any{service}, Settings: settings}, {Name: "second", Services: []any{service}, Settings: settings},
	}, "plugin second: plugin first already provides the type *strings.Builder", "plugin first already provides the type framework.Settings[")

	type member struct {
		fx.Out
		Name string `group:"members"`
	}
	private, grouped := []any{service, fx.Private}, []any{func() member { return member{} }}
	must(t, bottest.Config{}.StartError(t,
		framework.Plugin{Name: "a", Services: private}, framework.Plugin{Name: "b", Services: private},
		framework.Plugin{Name: "c", Services: grouped}, framework.Plugin{Name: "d", Services: grouped}))
}
