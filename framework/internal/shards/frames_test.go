package shards

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func FuzzTheShortCutReadsWhatADecoderWould(f *testing.F) {
	f.Add("MESSAGE_CREATE", "12", []byte(`{"content":"\"op\":0,\"d\":}"}`))
	f.Add(`A\u0042`, "1", []byte(`null`))
	f.Add(`A\",\"s\":1`, "null", []byte(`[]`))
	f.Add("", "99999999999999999999", []byte(`1`))
	f.Fuzz(func(t *testing.T, name, sequence string, data []byte) {
		text := fmt.Appendf(nil, `{"t":"%s","s":%s,"op":0,"d":%s}`, name, sequence, data)
		got, ok := frameParser{}.parseDispatch(text)
		var want frame
		if !ok || !json.Valid(got.Data) || json.Unmarshal(text, &want) != nil || strings.ToValidUTF8(name, "") != name {
			return
		}
		if got.Op != want.Op || got.Event != want.Event || got.Sequence != want.Sequence || !bytes.Equal(bytes.TrimSpace(got.Data), want.Data) {
			t.Errorf("%s was read as %+v, want %+v", text, got, want)
		}
	})
}

func TestFramesAreReadInAnyLayout(t *testing.T) {
	for _, text := range []string{
		`{"t":"READY","s":7,"op":0,"d":{"a":1}}`,
		`{"op":0,"d":{"a":1},"s":7,"t":"READY"}`,
		`{"t":"RE\u0041DY","s":7,"op":0,"d":{"a":1}}`,
		`{"t":"READY","s": 7,"op":0,"d":{"a":1}}`,
		`{"t":"READY","s":7,"op":0,"d":{"a":1}}` + "\n",
	} {
		f, err := frameParser{}.parse([]byte(text))
		if err != nil || f.Op != 0 || f.Event != "READY" || f.Sequence != 7 || string(f.Data) != `{"a":1}` {
			t.Errorf("%s was read as %+v, %v", text, f, err)
		}
	}
}

func TestAnEventIsParsedWithoutAllocating(t *testing.T) {
	parser, text := frameParser{}, []byte(`{"t":"MESSAGE_CREATE","s":1234567,"op":0,"d":{"content":"hello"}}`)
	if allocations := testing.AllocsPerRun(100, func() { _, _ = parser.parse(text) }); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}
