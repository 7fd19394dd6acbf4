package bottest_test

import (
	"reflect"
	"testing"

	disgojson "github.com/disgoorg/json/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
)

func TestDisgoRunsTheShippedCodec(t *testing.T) {
	t.Parallel()
	same := func(a, b any) bool { return reflect.ValueOf(a).Pointer() == reflect.ValueOf(b).Pointer() }
	if !same(disgojson.Marshal, codec.Marshal) || !same(disgojson.Unmarshal, codec.Unmarshal) {
		t.Error("importing bottest has left disgo on another codec than app.Main gives it")
	}
}
