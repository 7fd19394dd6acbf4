package framework_test

import (
	"context"
	"testing"
	"testing/fstest"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
)

func files(namesAndTexts ...string) fstest.MapFS {
	all := fstest.MapFS{}
	for i := 0; i < len(namesAndTexts); i += 2 {
		all[namesAndTexts[i]] = &fstest.MapFile{Data: []byte(namesAndTexts[i+1])}
	}
	return all
}

func greeter() framework.Plugin {
	type options struct {
		Tone string `desc:"How" choices:"warm,cool" default:"warm"`
	}
	p := pluginOf(framework.Group("say", "Say something", framework.Slash("hi", "Greet", func(ctx context.Context, e slash, _ options) error {
		return e.Say(ctx, e.T("test.hello", framework.Args{"Name": e.User().Username}))
	})))
	p.Translations = files(
		"locales/en-US.toml", `test.hello = "Hello {{.Name}}"`,
		"locales/es-ES.toml", `test.hello = "Hola {{.Name}}"
[commands.say]
name = "decir"
options.hi.description = "Saludar"
options.hi.options.tone.choices.warm = "cálido"`)
	return p
}

func TestNamesAndRepliesAreTranslated(t *testing.T) {
	t.Parallel()
	b := bottest.Config{Files: files(
		"locales/de.toml", "test.hello = 'Hallo {{.Name}}'\nframework.unknown_command = 'Kenne ich nicht.'",
		"locales/en-US.toml", "framework.unknown_command = 'Eh?'",
	)}.New(t, greeter())
	ann := b.User("{{.Name}}")
	for locale, want := range map[discord.Locale]string{"en-GB": "Hello", "es-419": "Hola", "de": "Hallo", "ja": "Hello"} {
		ann.Speaking(locale).Slash("say hi").WantText(want + " {{.Name}}")
	}
	forgeSlash(ann.Speaking("de"), "gone").WantText("Kenne ich nicht.")
	forgeSlash(ann, "gone").WantText("Eh?")

	say := b.Discord.Commands(0)[0]
	equal(t, "name", say.NameLocalizations["es-ES"], "decir")
	equal(t, "description", say.Options[0].DescriptionLocalizations["es-ES"], "Saludar")
	equal(t, "choice", say.Options[0].Options[0].Choices[0].NameLocalizations["es-ES"], "cálido")
}

func TestABadTranslationStopsTheStart(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"\ntest.helo = 'x'":              "locales/en-US.toml line 2: unknown key test.helo",
		"framework.expird = 'x'":         "unknown key framework.expird",
		"commands.sai.name = 'x'":        "unknown key commands.sai.name",
		"\ncommands.say.name = 'Two Up'": `locales/en-US.toml line 2: plugin test: /say: name in en-US "Two Up"`,
		`commands.say.name = "l'eau"`:    "an apostrophe that Discord refuses",
		"[framwork]\ndnoe = 'x'":         "line 2: unknown table framwork in the key framwork.dnoe; did you mean framework?",
		"Tset.hello = 'x'":               "did you mean test?",
		"comands.say.name = 'x'":         "did you mean commands?",
	} {
		wantError(t, bottest.Config{Files: files("locales/en-US.toml", text)}.StartError(t, greeter()), want)
	}
}

func TestTwoPluginsCannotDeclareOneKey(t *testing.T) {
	t.Parallel()
	other := framework.Plugin{Name: "other", Translations: files("en-US.toml", "test.hello = 'Yo'")}
	wantStartError(t, []framework.Plugin{greeter(), other}, "plugin other/en-US.toml line 1: plugin test already has the key test.hello")
	other.Translations = files("de.toml", "test.hello = 'Hallo'", "en-US.toml", "framework.unknown_command = 'Eh?'")
	bottest.New(t, greeter(), other).User("ann").Speaking("de").Slash("say hi").WantText("Hallo")
}
