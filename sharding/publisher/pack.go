package publisher

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/disgoorg/disgo/discord"
)

// parcel is a message being filled with entries. Text is shown first, so it cannot follow an embed or a file.
type parcel struct {
	lines  []string
	embeds []discord.Embed
	files  []*discord.File

	contentLength, embedLength int
	// open holds the markers that the lines have left unclosed; sealed says that no line may follow.
	open   []string
	sealed bool
}

// pack returns the message that holds as many of the first entries as fit, and how many those are: at least one.
func pack(entries []row) (message discord.MessageCreate, n int) {
	var p parcel
	for n < len(entries) && (p.add(entries[n]) || n == 0) {
		n++
	}
	// Without AllowedMentions, the framework's REST client has it ping nobody.
	return discord.MessageCreate{Content: strings.Join(p.lines, "\n"), Embeds: p.embeds, Files: p.files}, n
}

func (p *parcel) add(e row) bool {
	switch e.Kind {
	case kindText:
		return len(p.embeds)+len(p.files) == 0 && p.addLine(e.Body)
	case kindEmbed:
		return len(p.files) == 0 && p.addEmbed(e.Body)
	}
	if len(p.embeds) > 0 || len(p.files) == maxFiles {
		return false
	}
	p.files = append(p.files, discord.NewFile(fmt.Sprintf("entry-%d.txt", e.ID), "", strings.NewReader(e.Body)))
	return true
}

func (p *parcel) addLine(line string) bool {
	total := p.contentLength + min(len(p.lines), 1) + length(line)
	wouldClose := slices.ContainsFunc(p.open, func(marker string) bool { return strings.Contains(line, marker) })
	if total > maxContent || p.sealed || wouldClose {
		return false
	}
	p.lines, p.contentLength = append(p.lines, line), total
	open, endless := unclosed(line)
	p.open, p.sealed = append(p.open, open...), endless
	return true
}

func (p *parcel) addEmbed(body string) bool {
	var embed discord.Embed
	if json.Unmarshal([]byte(body), &embed) != nil {
		return false // alone it makes an empty message, and is set aside
	}
	total := p.embedLength + embedLength(embed)
	// Discord shows only the first of the embeds that share a URL.
	hidden := embed.URL != "" && slices.ContainsFunc(p.embeds, func(other discord.Embed) bool { return other.URL == embed.URL })
	if total > maxEmbedText || len(p.embeds) == maxEmbeds || hidden {
		return false
	}
	p.embeds, p.embedLength = append(p.embeds, embed), total
	return true
}

// inert matches escaped characters and closed code, in which markers mean nothing.
var inert = regexp.MustCompile("(?s)\\\\.|```.+?```|``[^`].*?``|`[^`]+`")

// unclosed finds the markdown that would reach from one entry into those after it: markers that a later one could
// close, and whether a code fence or a block quote runs on to the end of the message.
func unclosed(text string) (markers []string, endless bool) {
	if !strings.ContainsAny(text, "`|~*_>") {
		return nil, false
	}
	if strings.ContainsAny(text, "`\\") {
		text = inert.ReplaceAllString(text, "x")
	}
	if strings.Contains(text, "`") {
		markers = append(markers, "`")
	}
	for _, marker := range []string{"||", "~~", "**", "__"} {
		if strings.Count(text, marker)%2 == 1 {
			markers = append(markers, marker)
		}
	}
	for line := range strings.Lines(text) {
		endless = endless || strings.HasPrefix(strings.TrimLeft(line, " "), ">>>")
	}
	return markers, endless || strings.Contains(text, "```")
}
