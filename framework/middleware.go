package framework

import (
	"context"

	"github.com/buttonwood-go/buttonwood/internal/wait"
)

// Middleware wraps an interaction's checks, decoding and handler, which calling next runs. It may act before
// and after, pass on another context, change the error, or stop with [Refuse]. A panic below it comes back
// as an error. Autocomplete passes through it too, so whoever it stops gets no suggestions; see [Interaction.Autocompleting].
//
// The bot's middleware ([Intercept]) is outermost, then the plugin's ([Plugin.Middleware]), then the route's ([Route.Use]).
type Middleware func(ctx context.Context, e *Event, next func(context.Context) error) error

// Use adds middleware to the route.
func (r Route) Use(middleware ...Middleware) Route {
	r.d.middleware = with(r.d.middleware, middleware...)
	return r.forInteractions("Use")
}

// Intercept adds middleware to the routes of every plugin in the bot.
func Intercept(middleware Middleware) Route {
	return newRoute(declaration{kind: hookRoute, name: "Intercept", intercept: middleware}, middleware == nil)
}

// Failure is an error or a panic that ended an interaction.
type Failure struct {
	Err error
	// Reference is what the user is shown, and what the log has with the error.
	Reference string
}

// ErrorHook learns of a failure before the user does. If it returns an error from [Refuse],
// the user sees that instead of the usual apology. The hooks have five seconds between them.
type ErrorHook func(ctx context.Context, i *Interaction, failure Failure) error

// OnError calls hook for every failed interaction of every plugin's routes.
func OnError(hook ErrorHook) Route {
	return newRoute(declaration{kind: hookRoute, name: "OnError", onError: hook}, hook == nil)
}

func (x *exchange) through(ctx context.Context, middleware []Middleware) error {
	return wait.Contain(func() error {
		if len(middleware) == 0 {
			return x.guarded(ctx)
		}
		return middleware[0](ctx, &x.Event, func(ctx context.Context) error { return x.through(ctx, middleware[1:]) })
	})
}
