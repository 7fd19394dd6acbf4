package plain_test

import (
	"testing"

	"github.com/buttonwood-go/buttonwood/framework/internal/wire/plain"
)

func TestEscape(t *testing.T) {
	for text, want := range map[string]string{
		"Writer's Room - 10:30:00 (#1)": "Writer's Room - 10:30:00 (#1)",
		"||Crew||":                      `\|\|Crew\|\|`,
		"*a* _b_ ~~c~~ `d` \\":          "\\*a\\* \\_b\\_ \\~\\~c\\~\\~ \\`d\\` \\\\",
		"[a](https://b.c)":              `\[a](https\://b.c)`,
		"# a\n > b\n-# c\n12. d":        "\\# a\n \\> b\n\\-# c\n12\\. d",
		"<#1> :red_car:":                `\<#1> \:red\_car:`,
		"@everyone <@&1>":               "@\u200beveryone \\<@\u200b&1>",
	} {
		if got := plain.Escape(text); got != want {
			t.Errorf("Escape(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestFold(t *testing.T) {
	for text, want := range map[string]string{
		" Writer’s\u00a0 Room ": "writer's room", "„Ａｒｔ“": `"art"`, "Cafe\u0301": "café", "ΟΔΟΣ οδος": "οδοσ οδοσ",
	} {
		if got := plain.Fold(text); got != want {
			t.Errorf("Fold(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestShorten(t *testing.T) {
	for text, want := range map[string]string{"äöüß": "äöüß", "äöüße": "äöü…", `ab\*c`: "ab…"} {
		if got := plain.Shorten(text, 4); got != want {
			t.Errorf("Shorten(%q, 4) = %q, want %q", text, got, want)
		}
	}
}
