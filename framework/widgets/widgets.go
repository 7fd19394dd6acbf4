// Package widgets has ready-made components: a [Confirm] dialog and a [Paginator].
//
// A widget is a field of a command. Its Route method goes in the command's Setup, and it keeps all its state
// in its custom IDs and its message, so it works after a restart and on any replica.
// Its words are the translation keys under framework.widgets.
package widgets

import (
	"errors"

	"github.com/buttonwood-go/buttonwood/framework"
)

var errNoRoute = errors.New("the widget has no route: return its Route from the command's Setup")

func kindOf[P framework.Payload]() string {
	var zero P
	return zero.Kind()
}
