package locale_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/buttonwood-go/buttonwood/framework/internal/config/locale"
)

type (
	files = map[string]string
	args  = map[string]any
)

func source(name string, texts files) locale.Source {
	folder := fstest.MapFS{}
	for file, text := range texts {
		folder[file] = &fstest.MapFile{Data: []byte(text)}
	}
	return locale.Source{Name: name, FS: folder}
}

var plugin = source("plugin", files{"en-US.toml": `hello = "Hello, {{.Name}}!"
colour = "color"
[ban]
name = "ban"
description = "Ban a member"
id = "ID"
other = "Other"
[votes]
one = "One vote"
other = "{{.Count}} votes"
`})

func load(t testing.TB, texts files) *locale.Catalog {
	t.Helper()
	missing := locale.Source{Name: "missing", FS: os.DirFS(filepath.Join(t.TempDir(), "locales"))}
	catalog, err := locale.Load(plugin, missing, locale.Source{Name: "none"}, source("locales", texts))
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}

func TestText(t *testing.T) {
	catalog := load(t, files{
		"en-US.toml": `ban.id = "Number"`,
		"en-GB.toml": "colour = 'colour'\nbritish = 'only'",
		"es-ES.toml": "colour = 'color (es)'",
		"de.toml":    "hello = 'Hallo, {{.Name}}!'\ncolour = ''\nvotes = {one = 'Eine Stimme', other = '{{.Count}} Stimmen'}",
		"ru.toml":    "[votes]\none = '{{.Count}} голос'\nfew = '{{.Count}} голоса'\nother = '{{.Count}} голосов'",
		"ja.toml":    "votes = '{{.Count}}票'",
	})
	for _, c := range []struct {
		locale, key string
		args        args
		want        string
	}{
		{"de", "hello", args{"Name": "Ada"}, "Hallo, Ada!"},
		{"de", "hello", args{"Name": `{{.Secret}} <b>&" %s`, "Secret": "x"}, `Hallo, {{.Secret}} <b>&" %s!`},
		{"de", "hello", args{"Name": "Ada", "Count": "many"}, "Hallo, Ada!"},
		{"de", "hello", nil, ""},
		{"de", "colour", nil, "color"},
		{"de", "unknown", nil, ""},
		{"es-419", "colour", nil, "color (es)"},
		{"en-GB", "colour", nil, "colour"},
		{"en-GB", "ban.name", nil, "ban"},
		{"en-US", "british", nil, "only"},
		{"", "ban.description", nil, "Ban a member"},
		{"tlh", "ban.id", nil, "Number"},
		{"fr", "ban.other", nil, "Other"},
		{"de", "votes", args{"Count": 1}, "Eine Stimme"},
		{"de", "votes", args{"Count": uint8(1)}, "Eine Stimme"},
		{"de", "votes", args{"Count": 1.5}, "1.5 Stimmen"},
		{"de", "votes", args{"Count": "1,000"}, "1,000 Stimmen"},
		{"de", "votes.one", nil, "Eine Stimme"},
		{"ru", "votes", args{"Count": 21}, "21 голос"},
		{"ru", "votes", args{"Count": int64(3)}, "3 голоса"},
		{"ru", "votes", args{"Count": 5}, "5 голосов"},
		{"ja", "votes", args{"Count": 1}, "1票"},
		{"fr", "votes", args{"Count": 0}, "0 votes"}, // English text, so English rules
	} {
		if got, ok := catalog.Text(c.locale, c.key, c.args); got != c.want || ok != (c.want != "") {
			t.Errorf("%s %s %v: got %q, %t; want %q", c.locale, c.key, c.args, got, ok, c.want)
		}
	}
}

func TestEveryLocaleHasPluralRules(t *testing.T) {
	for name := range strings.FieldsSeq(`ar bg cs da de el en-GB en-US es-419 es-ES fi fr he hi hr hu id it ja ko lt nl no pl pt-BR ro ru sv-SE th tr uk vi zh-CN zh-TW`) {
		catalog := load(t, files{name + ".toml": "votes = {one = 'x', other = 'y{{.Count}}'}"})
		if got, _ := catalog.Text(name, "votes", args{"Count": 100}); got != "y100" || !locale.Known(name) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const text = "# Grüße\r\n  colour  =  \"\"\"\r\nGrün\r\nBlau\"\"\"  \r\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for file, want := range (files{
		"de.toml": "de", "DE.TOML": "de", "de_DE.toml": "de", "pt_br.toml": "pt-BR", "es.toml": "es-ES",
		"sv.toml": "sv-SE", "nb_NO.toml": "no", "zh-Hant.toml": "zh-TW", "en.toml": "en-US",
	}) {
		for _, saved := range []string{text, "\ufeff" + text, utf16} {
			catalog := load(t, files{file: saved, "README.md": "notes", "._de.toml": "\x00", "de.toml.bak": "?", "old/fr.toml": "?"})
			if got := catalog.All("colour")[want]; got != "Grün\nBlau" {
				t.Errorf("%s: got %q in %s", file, got, want)
			}
		}
	}
}

func TestMistakesNameTheFileAndLine(t *testing.T) {
	for text, want := range (files{
		"hello = Hallo":                        "",
		"hello = 'Hallo {{.Name}'":             "a placeholder looks like {{.Name}}",
		"hello = 'Hallo {{Name}}'":             `"Name" not defined`,
		"hello = 'Hallo {{.name}}'":            "uses {{.name}}, which its original (plugin/en-US.toml line 1) does not have",
		"hello = '{{if .Name}}{{$.X}}{{end}}'": "uses {{.X}}",
		`hello = '{{template "x"}}'`:           "cannot include",
		"hello = 5":                            "hello must be text in quotes",
		"hello = ['a']":                        "hello must be text in quotes",
		"hello = 'Gr\xfc\xdfe'":                "save the file as UTF-8",
		"ban.name = 'x'":                       "already",
		`"ban.name" = 'x'`:                     "also on line 2",
		"votes.other = '{{.Total}}'":           "votes uses {{.Total}}",
		"votes.one = '{{.Count}}'":             `votes needs the form "other"`,
		"votes = {one = 'a', othr = 'b'}":      `votes needs the form "other"`,
	}) {
		_, err := locale.Load(plugin, source("locales", files{"de.toml": "# German\r\nban.name = 'bann'\r\n" + text}))
		if got := fmt.Sprint(err); !strings.HasPrefix(got, "locales/de.toml line 3: ") || !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestBadFileNamesAreAllReported(t *testing.T) {
	_, err := locale.Load(source("locales", files{"german.toml": "", "zh.toml": "", "pt-PT.toml": "", "fr.toml.txt": "", "de.toml": "", "de_AT.toml": ""}))
	for _, want := range []string{"german.toml: name the file", "zh.toml: name", "pt-PT.toml: name", "fr.toml.txt: take .txt off", "locales/de.toml and locales/de_AT.toml are both"} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q is not in %v", want, err)
		}
	}
}

func TestAllEntriesAndDiff(t *testing.T) {
	before := load(t, files{"de.toml": "\nhello = 'Hi {{.Name}}'\ncolour = 'Farbe'\n[votes]\none = 'a'\nother = 'b'"})
	if got := before.All("hello"); !maps.Equal(got, files{"en-US": "Hello, {{.Name}}!", "de": "Hi {{.Name}}"}) {
		t.Errorf("All gave %v", got)
	}
	entry := func(line int, key string) locale.Entry {
		return locale.Entry{Source: "locales", File: "de.toml", Line: line, Locale: "de", Key: key}
	}
	if got := before.Entries()[7:]; !slices.Equal(got, []locale.Entry{entry(2, "hello"), entry(3, "colour"), entry(5, "votes")}) {
		t.Errorf("Entries gave %v", got)
	}
	after := load(t, files{"de.toml": "ban.name = 'bann'\nhello = 'Hi {{.Name}}'\n[votes]\none = 'A'\nother = 'b'", "en-US.toml": "colour = 'hue'"})
	want := []string{"de: added ban.name", "de: changed votes", "de: removed colour", "en-US: changed colour"}
	if got := locale.Diff(before, after); !slices.Equal(got, want) {
		t.Errorf("Diff gave %q", got)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add("hello = '{{range .Name}}{{.X}}{{else}}{{with $.Name}}a{{end}}{{end}}'\n[votes]\nother = '{{.Count}}'\n''.one = 'x'")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := locale.Load(plugin, source("locales", files{"de.toml": text})); err != nil && !strings.HasPrefix(err.Error(), "locales/de.toml line ") {
			t.Errorf("no line in %q", err)
		}
	})
}

func BenchmarkText(b *testing.B) {
	catalog, arguments := load(b, nil), args{"Name": "Ada", "Count": 3}
	for _, key := range []string{"colour", "hello", "votes"} {
		b.Run(key, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				catalog.Text("de", key, arguments)
			}
		})
	}
}
