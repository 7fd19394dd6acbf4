package rolelist_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/commands/roles/internal/rolelist"
)

var (
	roles = func() (roles []discord.Role) {
		for i, name := range []string{
			"@everyone", "Red", "Blue", "Red Team", "Team", "🎮 Gamer", "18+", "2024", "C", "C++", "Salt, Pepper",
			"Twin", "Twin", "vip", "VIP", "Ünïcode", "赤", "⭐", "❤️ Fans", "he/him", "Writer's Room", "“Q”", "Cat and Dog",
		} {
			roles = append(roles, discord.Role{ID: snowflake.ID(100 + i), Name: name})
		}
		return roles
	}()
	emojis = []discord.Emoji{{ID: 7, Name: "party", Animated: true}}
)

var examples = map[string]string{
	"Red Blue":                       "Red|Blue",
	"red,BLUE,":                      "Red|Blue",
	"\ufeff Red\r\n\u00a0Blue\u200b": "Red|Blue",
	`Red\nBlue`:                      "Red|Blue",
	"Red; @Blue | 赤，ünïCODE":         "Red|Blue|赤|Ünïcode",
	"<@&101><@&102>103":              "Red|Blue|Red Team",
	"🔴Red🔵<@&102>":                   "🔴=Red|🔵=Blue",
	"🔴 - Red, 🔵: Blue, 🟢=Team":       "🔴=Red|🔵=Blue|🟢=Team",
	"1️⃣Red2⃣102#️⃣ Team":            "1️⃣=Red|2⃣=Blue|#️⃣=Team",
	"🇯🇵Red 🏳️‍🌈Blue 👩🏽‍💻Team ℹ️C": "🇯🇵=Red|🏳️‍🌈=Blue|👩🏽‍💻=Team|ℹ️=C",
	"<:ok:5>Red <a:go:6> Blue":    "<:ok:5>=Red|<a:go:6>=Blue",
	":Party:Red":                  "<a:party:7>=Red",
	"Red  team Blue":              "Red Team|Blue",
	`• "Red" • “Team”`:            "Red|Team",
	"Red, Team":                   "Red|Team",
	"Red\nTeam":                   "Red|Team",
	"🎮 Gamer":                     "🎮 Gamer",
	"🕹️ 🎮 Gamer ❤ fans":           "🕹️=🎮 Gamer|❤️ Fans",
	"18+ 2024 C++ C he/him":       "18+|2024|C++|C|he/him",
	"Salt, Pepper, Red":           "Salt, Pepper|Red",
	"vip VIP":                     "vip|VIP",
	"⭐ Red":                       "⭐=Red",
	"⭐, Red":                      "⭐|Red",
	"@everyone":                   "@everyone",
	"Red, Everyone":               "Red|@everyone",
	"Red and Blue, AND C & Team":  "Red|Blue|C|Team",
	"Cat and Dog and Red":         "Cat and Dog|Red",
	`‘Writer’s Room’ "q"`:         "Writer's Room|“Q”",
	"⭐\ufe0fand Red":              "⭐|Red",
	"Red and赤":                    "unknown_role: and赤",
	"Red and1️⃣Blue":              "Red|1️⃣=Blue",
	"Red Android":                 "unknown_role: Android",

	" , ":                     "empty: ",
	"Red, Dark Green, Blue":   "unknown_role: Dark Green",
	"Dark Green 🔵 Blue":       "unknown_role: Dark Green",
	"Reddish":                 "unknown_role: Reddish",
	"<@&999> Red":             "unknown_role: <@&999>",
	"<@101>":                  "unknown_role: <@101>",
	"99999999999999999999101": "unknown_role: 99999999999999999999101",
	":smile: Red":             "unknown_emoji: :smile:",
	"Twin":                    "ambiguous: Twin",
	"Vip":                     "ambiguous: Vip",
	"Red <@&101>":             "repeated: Red",
	"Red 🔴":                   "lone_emoji: 🔴",
	"🔴🔵 Red":                  "lone_emoji: 🔴",
}

func TestParse(t *testing.T) {
	for text, want := range examples {
		items, err := rolelist.Parse(text, roles, emojis)
		var read []string
		for _, item := range items {
			read = append(read, strings.TrimPrefix(item.Emoji.String()+"="+item.Name, "="))
		}
		got := strings.Join(read, "|")
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

// FuzzParse checks that any text, with any role name, is refused briefly or gives a list that reads the same once written out.
func FuzzParse(f *testing.F) {
	for text := range examples {
		f.Add(text, "Extra")
	}
	f.Fuzz(func(t *testing.T, text, name string) {
		items, err := rolelist.Parse(text, append(slices.Clone(roles), discord.Role{ID: 1, Name: name}), emojis)
		if err != nil {
			if refusal, ok := errors.AsType[*rolelist.Error](err); !ok || refusal.Reason == "unknown_role" && len([]rune(refusal.Text)) > 100 {
				t.Fatalf("the error is %#v", err)
			}
			return
		}
		var written string
		for _, item := range items {
			written += item.Emoji.String() + discord.RoleMention(item.Role)
		}
		again, err := rolelist.Parse(written, append(slices.Clone(roles), discord.Role{ID: 1}), nil)
		same := func(a, b rolelist.Entry) bool { return a.Role == b.Role && a.Emoji == b.Emoji }
		if err != nil || !slices.EqualFunc(items, again, same) {
			t.Fatalf("%q was read as %q, and that as %v, %v", text, written, again, err)
		}
	})
}
