package bind_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/bind"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
)

type writeOnly int

func (writeOnly) MarshalText() ([]byte, error) { return []byte("low"), nil }

type readOnly int

func (*readOnly) UnmarshalText([]byte) error { return nil }

type base struct{ ID int }

type hiding struct {
	base
	ID int
}

type stamped struct {
	time.Time
	Note string
}

func TestWhatCannotComeBackWholeIsRefused(t *testing.T) {
	for _, c := range []struct {
		payload any
		want    string
	}{
		{struct{ V any }{}, "field V: interface {} is an interface"},
		{struct{ V []map[string]any }{}, "is an interface"},
		{struct{ V *map[float64]int }{}, "its keys must be"},
		{struct{ V []complex128 }{}, "cannot be stored"},
		{struct{ V writeOnly }{}, "cannot read what it writes"},
		{struct{ V []readOnly }{}, "cannot read what it writes"},
		{hiding{}, `fields base.ID and ID are both stored as "ID"`},
		{stamped{}, "in place of all other fields"},
	} {
		if got := fmt.Sprint(errors.Join(bind.CheckStorable(reflect.TypeOf(c.payload))...)); !strings.Contains(got, c.want) {
			t.Errorf("%T: got %s, want %s", c.payload, got, c.want)
		}
	}
}

func TestWhatIsAcceptedComesBackWhole(t *testing.T) {
	type payload struct {
		base
		Large  int64
		Huge   big.Int
		When   time.Time
		Votes  map[snowflake.ID]string
		Raw    json.RawMessage
		User   discord.User
		Role   discord.Role
		Next   *payload
		Unkept any `json:"-"`
	}
	want := payload{
		base: base{1}, Large: 1<<62 + 1, Huge: *big.NewInt(7), When: time.Unix(1e9, 5).UTC(), Votes: map[snowflake.ID]string{1 << 60: "<a>"},
		Raw: json.RawMessage(`[1]`), User: discord.User{ID: 2}, Role: discord.Role{ID: 3},
	}
	var got payload
	stored, err := codec.MarshalStored(want)
	if err := errors.Join(append(bind.CheckStorable(reflect.TypeFor[payload]()), err, codec.UnmarshalStored(stored, &got))...); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
