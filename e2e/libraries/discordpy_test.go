package libraries_test

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func TestDiscordPy(t *testing.T) {
	w := newWorld(t)
	w.run([]string{"PYTHONDONTWRITEBYTECODE=1"}, pythonWithDiscord(t), filepath.Join("testdata", "bot.py"))
	w.liveADay()

	tour := must(w.As(w.ann, w.rooms[emulator.ChannelText]).Slash("tour", nil))
	equal(w, w.answer(tour, nil).Content, "Every stop was as expected.")
}

// pythonWithDiscord prefers the system's Python, which is the one that Debian's python3-discord is for.
func pythonWithDiscord(t *testing.T) string {
	for _, python := range []string{"/usr/bin/python3", "python3"} {
		if exec.CommandContext(t.Context(), python, "-c", "import discord").Run() == nil {
			return python
		}
	}
	unavailable(t, "this test needs Python with discord.py")
	return ""
}
