package guilds

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"sync"

	"github.com/disgoorg/snowflake/v2"
	"github.com/klauspost/compress/zstd"
	"github.com/maypok86/otter/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
	"github.com/buttonwood-go/buttonwood/internal/caches"
)

// decodedBytes bounds the lists that are kept decoded, by the length of their JSON.
const decodedBytes = 16 << 20

// hiddenFlag marks the stub that the gateway sends for a channel that the bot cannot view. REST leaves those out.
const hiddenFlag = 1 << 17

// uncounted blanks what only messages change, since Discord sends no event about the channel for them.
const uncounted = `"last_message_id":null,"last_pin_timestamp":null,"message_count":0,"total_message_sent":0,"member_count":0`

// ErrSkip makes Decode leave an object out.
var ErrSkip = errors.New("skip")

// An Object is one of Discord's, as JSON. It is never changed.
type Object = json.RawMessage

// A List is some objects of one guild. It is never changed.
type List struct {
	Guild snowflake.ID
	// Array is a JSON array, compressed if the list is Kept.
	Array      []byte
	Kept       bool
	OfChannels bool
	// loose stands in for Array while the list is being changed. Reordering a guild's
	// channels sends an event for each, and compressing all of them every time would stall the shard.
	loose []identified
}

type identified struct {
	id     snowflake.ID
	object Object
}

// header is what the mirror reads of an object or an event.
type header struct {
	ID       snowflake.ID `json:"id"`
	GuildID  snowflake.ID `json:"guild_id"`
	ParentID snowflake.ID `json:"parent_id"`
	Flags    int          `json:"flags"`
}

func headerOf(object Object) (h header) {
	_ = codec.Unmarshal(object, &h) // what has no ID matches nothing
	return h
}

func (h header) hidden() bool { return h.Flags&hiddenFlag != 0 }

// The options are constants, so neither constructor can fail.
var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(64<<10), zstd.WithEncoderCRC(false))
		return encoder
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil)
		return decoder
	})
	scratch = sync.Pool{New: func() any { return new([]byte) }}
)

func keep(guild snowflake.ID, array []byte) *List {
	if len(array) == 0 {
		array = []byte("[]")
	}
	buffer := scratch.Get().(*[]byte)
	defer scratch.Put(buffer)
	*buffer = compressor().EncodeAll(array, (*buffer)[:0])
	return &List{Guild: guild, Array: bytes.Clone(*buffer), Kept: true}
}

func (l *List) json() ([]byte, error) {
	if l.loose != nil {
		objects, _, _ := l.objects()
		return arrayOf(objects...), nil
	}
	if !l.Kept {
		return l.Array, nil
	}
	return decompressor().DecodeAll(l.Array, nil)
}

func (l *List) objects() (objects []Object, size int, err error) {
	if l.loose != nil {
		for _, o := range l.loose {
			objects, size = append(objects, o.object), size+len(o.object)
		}
		return objects, size, nil
	}
	array, err := l.json()
	if err == nil && len(array) > 0 {
		err = codec.Unmarshal(array, &objects)
	}
	return objects, len(array), err
}

// loosened returns a copy of the list that may be changed until it is shared.
func (l *List) loosened() (*List, error) {
	next := &List{Guild: l.Guild, Kept: true, OfChannels: l.OfChannels, loose: slices.Clone(l.loose)}
	if l.loose != nil {
		return next, nil
	}
	objects, _, err := l.objects()
	next.loose = make([]identified, len(objects))
	for i, object := range objects {
		next.loose[i] = identified{headerOf(object).ID, object}
	}
	return next, err
}

// packed returns the list in its compressed form.
func (l *List) packed() *List {
	if l.loose == nil {
		return l
	}
	array, _ := l.json() // nothing is decoded
	next := keep(l.Guild, array)
	next.OfChannels = l.OfChannels
	return next
}

// put returns the list with object in the place of the one with that ID, which it returns too. Nil removes it.
func (l *List) put(id snowflake.ID, object Object) (next *List, old Object, err error) {
	next, err = l.loosened()
	if at := slices.IndexFunc(next.loose, func(o identified) bool { return o.id == id }); at >= 0 {
		old = l.complete(next.loose[at].object)
		next.loose = slices.Delete(next.loose, at, at+1)
	}
	if object != nil {
		next.loose = append(next.loose, identified{id, bytes.Clone(object)})
	}
	return next, old, err
}

// complete returns the object as readers get it, or nil if they do not.
func (l *List) complete(object Object) Object {
	if !l.OfChannels {
		return inGuild(object, l.Guild)
	}
	if headerOf(object).hidden() {
		return nil
	}
	return with(inGuild(object, l.Guild), uncounted)
}

func arrayOf(objects ...Object) []byte {
	array := []byte{'['}
	for i, object := range objects {
		if i > 0 {
			array = append(array, ',')
		}
		array = append(array, object...)
	}
	return append(array, ']')
}

// with returns a copy of an object that has fields. Of two with one name, a decoder keeps the later.
func with(object Object, fields string) Object {
	end := bytes.LastIndexByte(object, '}')
	if end < 0 {
		return nil
	}
	return slices.Concat(object[:end], []byte(","+fields+"}"))
}

// inGuild adds the guild's ID, which disgo's types have and Discord's objects often lack.
func inGuild(object Object, guild snowflake.ID) Object {
	return with(object, `"guild_id":"`+guild.String()+`"`)
}

type decodedKey struct {
	guild  snowflake.ID
	as     reflect.Type
	sorted bool
}

type decodedList struct {
	from   *List
	values any
	size   int
}

func newDecodedCache() caches.Otter[decodedKey, decodedList] {
	return otter.Must(&otter.Options[decodedKey, decodedList]{
		MaximumWeight: decodedBytes, Weigher: func(_ decodedKey, l decodedList) uint32 { return uint32(l.size) },
	})
}

// Decode returns the list's objects as T. Callers share the result, so they must not change it,
// and must decode only one list of a guild as any one type.
func Decode[T any](m *Mirror, l *List, decode func(Object) (T, error)) ([]T, error) {
	return Sorted(m, l, decode, nil)
}

// Sorted is Decode with an order, which must be the same for all who decode as T.
func Sorted[T any](m *Mirror, l *List, decode func(Object) (T, error), order func(a, b T) int) ([]T, error) {
	key := decodedKey{l.Guild, reflect.TypeFor[T](), order != nil}
	if l.Kept {
		if cached, ok := m.decoded().GetIfPresent(key); ok && cached.from == l {
			return cached.values.([]T), nil
		}
	}
	objects, size, err := l.objects()
	if err != nil {
		return nil, err
	}
	values := make([]T, 0, len(objects))
	for _, object := range objects {
		if object = l.complete(object); object == nil {
			continue
		}
		if value, err := decode(object); err == nil {
			values = append(values, value)
		} else if !errors.Is(err, ErrSkip) {
			return nil, err
		}
	}
	if order != nil {
		slices.SortFunc(values, order)
	}
	if l.Kept {
		m.decoded().Set(key, decodedList{l, values, size})
	}
	return values, nil
}

// As decodes an object as T.
func As[T any](object Object) (value T, err error) {
	err = codec.Unmarshal(object, &value)
	return value, err
}
