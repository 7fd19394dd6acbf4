package auditlog

import (
	"slices"
	"strings"
	"testing"

	"github.com/disgoorg/disgo/discord"
)

func FuzzParseChannels(f *testing.F) {
	for _, seed := range []string{"<#1><#2>, 3", "#4;https://discord.com/channels/1/5", "<#", "<@1>", "\xff 0", "9223372036854775808"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		channels, unreadable := parseChannels(text)
		if !strings.Contains(text, unreadable) {
			t.Fatalf("blamed %q, which was not typed", unreadable)
		}
		var mentions string
		for _, channel := range channels {
			if channel == 0 || !strings.Contains(text, channel.String()) {
				t.Fatalf("read channel %d, which was not typed", channel)
			}
			mentions += discord.ChannelMention(channel)
		}
		if again, _ := parseChannels(mentions); !slices.Equal(again, channels) {
			t.Fatalf("%q reads as %v", mentions, again)
		}
	})
}
