package publisher

import (
	"io"
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzPack checks that any texts come out whole and in order, in messages within Discord's limits.
func FuzzPack(f *testing.F) {
	f.Add("a,```b,>>> c,||d,`e\\`,\x00\xff", uint8(1))
	f.Add("😀😀😀😀😀,0123456789,x,**y", uint8(200))
	f.Fuzz(func(t *testing.T, list string, repeat uint8) {
		var entries []row
		var want, got []string
		for text := range strings.SplitSeq(list, ",") {
			if entry := Text(strings.Repeat(text, int(repeat))); entry.check() == nil {
				entries, want = append(entries, row{Kind: entry.kind, Body: entry.body}), append(want, entry.body)
			}
		}
		for len(entries) > 0 {
			message, n := pack(entries)
			if utf8.RuneCountInString(message.Content) > 2000 || len(message.Files) > 10 || !utf8.ValidString(message.Content) {
				t.Fatalf("Discord would refuse %+v", message)
			}
			if message.Content != "" {
				got = append(got, message.Content)
			}
			for _, file := range message.Files {
				data, _ := io.ReadAll(file.Reader)
				got = append(got, string(data))
			}
			entries = entries[n:]
		}
		if strings.Join(got, "\n") != strings.Join(want, "\n") {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
