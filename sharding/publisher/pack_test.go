package publisher_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/sharding/publisher"
)

func TestEntriesArePackedAsTightlyAsIsSafe(t *testing.T) {
	t.Parallel()
	f := start(t, bottest.Config{})
	long := func(n int) string { return strings.Repeat("x", n) }
	embed, file := publisher.Embed(discord.Embed{Title: "t"}), publisher.Text(long(2001))
	large, linked := publisher.Embed(discord.Embed{Description: long(3000)}), publisher.Embed(discord.Embed{Title: "t", URL: "https://example.com"})
	for name, c := range map[string]struct {
		entries []publisher.Entry
		want    []int // entries in each message
	}{
		"80 characters":          {slices.Repeat(texts(long(80)), 50), []int{24, 24, 2}},
		"tiny":                   {slices.Repeat(texts("x"), 250), []int{250}},
		"exactly full":           {texts(long(1000), long(999), long(2000), "x"), []int{2, 1, 1}},
		"emoji count twice":      {texts(strings.Repeat("😀", 500), long(1000)), []int{1, 1}},
		"ten embeds":             {slices.Repeat([]publisher.Entry{embed}, 12), []int{10, 2}},
		"6,000 in embeds":        {[]publisher.Entry{large, large, embed}, []int{2, 1}},
		"embeds with one URL":    {[]publisher.Entry{linked, embed, linked}, []int{2, 1}},
		"text is shown first":    {[]publisher.Entry{publisher.Text("a"), embed, publisher.Text("b"), file, embed, file}, []int{2, 2, 1, 1}},
		"ten files":              {slices.Repeat([]publisher.Entry{file}, 11), []int{10, 1}},
		"closed markdown":        {texts("```a```", "`b` ``c`d``", "||e|| ~~f~~ **g**", "some_user \\` `||`", "`h` ||i||"), []int{5}},
		"unclosed fence":         {texts("a", "```go b", "c"), []int{2, 1}},
		"block quote":            {texts("a", ">>> b", "c >>> d", "e"), []int{2, 2}},
		"unclosed code":          {texts("it`s", "b", "`c`"), []int{2, 1}},
		"unclosed spoiler":       {texts("a || b", "c", "d || e"), []int{2, 1}},
		"unclosed strikethrough": {texts("~~a", "||b", "c~~"), []int{2, 1}},
	} {
		channel := f.Channel("packed").ID
		f.use(channel)
		f.together(c.entries...)
		var got []int
		for _, m := range f.messages(channel) {
			got = append(got, len(slices.Collect(strings.Lines(m.Content)))+len(m.Embeds)+len(m.Attachments))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: the messages hold %v entries, want %v", name, got, c.want)
		}
	}
}

func TestOversizedEntriesAreAttachedWhole(t *testing.T) {
	each(t, func(t *testing.T, f *fixture) {
		text, description := strings.Repeat("é\n", 80_000), strings.Repeat("d", 4097)
		fields := slices.Repeat([]discord.EmbedField{{Name: "n", Value: "v"}}, 26)
		f.together(publisher.Text(text), publisher.Embed(discord.Embed{Title: "t", Description: description, URL: "https://example.com"}),
			publisher.Embed(discord.Embed{Fields: fields}))
		var got []string
		for _, attachment := range f.messages(f.a)[0].Attachments {
			file, _ := f.Discord.File(attachment.ID)
			got = append(got, string(file.Data))
		}
		equal(t, got, []string{text, "t\n" + description + "\nhttps://example.com", strings.Repeat("n\nv\n", 25) + "n\nv"})
	})
}

func TestEntriesPingNobody(t *testing.T) {
	t.Parallel()
	f := start(t, bottest.Config{})
	must(t, f.Discord.SetOverwrite(f.a, emulator.Overwrite{ID: f.GuildID, Allow: emulator.MentionEveryone}))
	f.together(publisher.Text(fmt.Sprintf("@everyone <@%d> <@&%d>", f.User("ann").ID, f.Role("red").ID)))
	if m := f.messages(f.a)[0]; m.Pings() {
		t.Errorf("%q pinged", m.Content)
	}
}
