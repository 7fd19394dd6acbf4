package reload

import (
	"runtime/debug"
	"strings"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework"
)

const (
	longestMessage = 2000
	fence          = "```"
)

// running says which build answers, and that a reload does not replace it.
func running(e *framework.Event) string {
	version := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		version = info.Main.Version
	}
	return e.T("reload.running", framework.Args{"Version": version})
}

// list gives each change a line, under its heading.
func list(e *framework.Event, changes framework.Changes) string {
	var lines []string
	section := func(heading string, entries []string) {
		if len(entries) > 0 {
			lines = append(lines, e.T(heading))
		}
		for _, entry := range entries {
			lines = append(lines, "  "+entry)
		}
	}
	section("reload.commands", changes.Commands)
	section("reload.settings", changes.Settings)
	section("reload.translations", changes.Translations)
	return strings.Join(lines, "\n")
}

// report puts the details in a code block or, where that cannot hold all of them, in a file.
func report(headline, details string) (text string, files []*discord.File) {
	text = headline + "\n" + fence + "\n" + details + "\n" + fence
	if len(text) <= longestMessage && !strings.Contains(details, fence) {
		return text, nil
	}
	return headline, []*discord.File{discord.NewFile("reload.txt", "", strings.NewReader(details+"\n"))}
}
