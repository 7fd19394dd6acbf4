package host

import (
	"errors"
	"fmt"
	"strings"

	"go.uber.org/fx/fxevent"
)

// blame notes in which plugin fx first failed, which fx's own errors leave out.
type blame struct{ module string }

func (b *blame) LogEvent(event fxevent.Event) {
	if b.module != "" {
		return
	}
	if provided, ok := event.(*fxevent.Provided); ok && provided.Err != nil {
		b.module = provided.ModuleName
	}
	if invoked, ok := event.(*fxevent.Invoked); ok && invoked.Err != nil {
		b.module = invoked.ModuleName
	}
}

// explain names the plugin, and drops the outer steps of the error that name only functions made by fx.
func (b *blame) explain(err error) error {
	for cause := errors.Unwrap(err); cause != nil && strings.Contains(err.Error(), "makeFuncStub"); cause = errors.Unwrap(err) {
		err = cause
	}
	if err == nil {
		return nil
	}
	if strings.Contains(err.Error(), "missing type") {
		err = fmt.Errorf("%w; list its constructor in a plugin's Services, or add the plugin that provides it", err)
	}
	if b.module != "" {
		err = fmt.Errorf("%s: %w", b.module, err)
	}
	return err
}
