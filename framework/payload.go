package framework

import (
	"errors"
	"reflect"

	"github.com/buttonwood-go/buttonwood/framework/internal/bind"
)

// CheckPayload reports the fields of P that would not survive being stored as JSON. Routes check their payloads
// themselves; this is for a plugin that stores other plugins' payloads.
func CheckPayload[P Payload]() error { return errors.Join(bind.CheckStorable(reflect.TypeFor[P]())...) }
