// Package widgets has ready-made components: a [Confirm] dialog and a [Paginator].
//
// A widget is a field of a command. Its Route method goes in the command's Setup, and it keeps all its state
// in its custom IDs and its message, so it works after a restart and on any replica.
// Its words are the translation keys under framework.widgets.
package widgets

import (
	"context"
	"errors"
	"reflect"

	"github.com/buttonwood-go/buttonwood/framework"
)

var errNoRoute = errors.New("the widget has no route: return its Route from the command's Setup")

// indirect reports a type whose zero value cannot be asked for its kind.
func indirect[P framework.Payload]() bool {
	kind := reflect.TypeFor[P]().Kind()
	return kind == reflect.Pointer || kind == reflect.Interface
}

// refused is a route that stops the start, with the framework's own words about an indirect P.
func refused[P framework.Payload]() framework.Route {
	return framework.Button(func(context.Context, *framework.ComponentEvent, P) error { return nil })
}

func kindOf[P framework.Payload]() string {
	var zero P
	return zero.Kind()
}
