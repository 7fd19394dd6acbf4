package browser_test

import (
	"context"
	"errors"
	"testing"

	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework"
)

func TestTheInspectorShowsAFailureOutsideAnInteraction(t *testing.T) {
	t.Parallel()
	chores := framework.Plugin{Name: "chores", Options: fx.Invoke(func(lifecycle fx.Lifecycle, background *framework.Background) {
		lifecycle.Append(fx.StartHook(func() {
			background.Go("dusting", func(context.Context) error { return errors.New("no duster") })
		}))
	})}
	page := open(t, startWith(t, chores))
	page.click("#interactions summary", "dusting")
	page.see("#interactions .failure", "no duster")
	page.screenshot("failure")
}
