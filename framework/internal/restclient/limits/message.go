package limits

import (
	"encoding/json"
	"slices"
	"strings"
)

// MostFiles is how many files a message holds.
const MostFiles = 10

const (
	flagComponentsV2 = 1 << 15
	referenceForward = 1
	maxColor         = 0xFFFFFF
)

// NewMessage checks a message that is to be created, with the names of its files, and returns its custom IDs.
func NewMessage(p *Payload, files []string) ([]string, error) {
	var c checker
	if len(files) == 0 && p.empty() {
		c.fail("the message", "is empty; it needs content, an embed, a component, a file, a sticker or a poll")
	}
	c.message(p, files, p.ComponentsV2())
	return c.result()
}

// Edit checks a change to a message, with the names of its files, and returns its custom IDs.
func Edit(p *Payload, files []string) ([]string, error) {
	var c checker
	// An edit need not repeat the flag, so only content or embeds prove that the message is classic.
	c.message(p, files, p.ComponentsV2() || p.content() == "" && len(p.Embeds) == 0)
	return c.result()
}

// ComponentsV2 reports whether the message has the IS_COMPONENTS_V2 flag.
func (p *Payload) ComponentsV2() bool { return p.Flags&flagComponentsV2 != 0 }

func (p *Payload) content() string {
	if p.Content == nil {
		return ""
	}
	return *p.Content
}

func (p *Payload) empty() bool {
	forward := p.Reference != nil && p.Reference.Type == referenceForward
	parts := len(p.Embeds) + len(p.Components) + len(p.StickerIDs) + len(p.Attachments)
	return parts == 0 && p.Poll == nil && p.Theme == nil && !forward && strings.TrimSpace(p.content()) == ""
}

func (c *checker) message(p *Payload, files []string, v2 bool) {
	c.text("content", p.content(), 2000)
	c.text("username", p.Username, 80)
	c.text("thread_name", p.ThreadName, 100)
	if nonce, ok := p.Nonce.(string); ok {
		c.text("nonce", nonce, 25)
	}
	c.count("sticker_ids", len(p.StickerIDs), 0, 3)
	c.embeds(p.Embeds)
	c.files(p.Attachments, files)
	if p.Poll != nil {
		c.poll(p.Poll)
	}
	if m := p.AllowedMentions; m != nil {
		c.enter("allowed_mentions", -1)
		c.mentionList("users", m.Users, m.Parse)
		c.mentionList("roles", m.Roles, m.Parse)
		c.leave()
	}
	if !v2 {
		c.count("components", len(p.Components), 0, 5)
		c.children(p.Components, inClassicMessage)
		return
	}
	if p.ComponentsV2() {
		c.barredInV2("content", p.content() != "")
		c.barredInV2("embeds", len(p.Embeds) > 0)
		c.barredInV2("sticker_ids", len(p.StickerIDs) > 0)
		c.barredInV2("poll", p.Poll != nil)
	}
	c.children(p.Components, inV2Message)
	if c.components > 40 {
		c.fail("components", "number %s, nested ones included; the limit is 40", grouped(c.components))
	}
	if c.displayed > 4000 {
		c.fail("components", "display %s characters in all; the limit is 4,000", grouped(c.displayed))
	}
}

func (c *checker) barredInV2(field string, present bool) {
	if present {
		c.fail(field, "cannot be used with the Components V2 flag")
	}
}

func (c *checker) mentionList(field string, ids []json.RawMessage, parse []string) {
	c.count(field, len(ids), 0, 100)
	if len(ids) > 0 && slices.Contains(parse, field) {
		c.fail(field, "cannot be listed while parse has %q", field)
	}
}

func (c *checker) embeds(embeds []embed) {
	c.count("embeds", len(embeds), 0, 10)
	total := 0
	trimmed := func(field, s string, limit int) { total += c.text(field, strings.TrimSpace(s), limit) }
	for i := range embeds {
		e := &embeds[i]
		c.enter("embeds", i)
		trimmed("title", e.Title, 256)
		trimmed("description", e.Description, 4096)
		trimmed("footer.text", e.Footer.Text, 2048)
		trimmed("author.name", e.Author.Name, 256)
		c.text("url", e.URL, 2048)
		c.number("color", e.Color, 0, maxColor)
		c.count("fields", len(e.Fields), 0, 25)
		for j, field := range e.Fields {
			c.enter("fields", j)
			trimmed("name", field.Name, 256)
			trimmed("value", field.Value, 1024)
			c.leave()
		}
		c.leave()
	}
	if total > 6000 {
		c.fail("embeds", "hold %s characters in all; the limit is 6,000", grouped(total))
	}
}

func (c *checker) files(attachments []described, files []string) {
	c.count("attachments", max(len(attachments), len(files)), 0, MostFiles)
	c.altTexts("attachments", attachments)
	for i, name := range files {
		c.enter("files", i)
		c.requiredText("name", name, 1024)
		c.leave()
	}
}

func (c *checker) altTexts(field string, items []described) {
	for i, item := range items {
		c.enter(field, i)
		c.text("description", item.Description, 1024)
		c.leave()
	}
}

func (c *checker) poll(p *poll) {
	c.enter("poll", -1)
	c.requiredText("question.text", p.Question.Text, 300)
	c.number("duration", p.Duration, 1, 768)
	c.count("answers", len(p.Answers), 1, 10)
	for i, answer := range p.Answers {
		c.enter("answers", i)
		c.text("poll_media.text", answer.Media.Text, 55)
		c.leave()
	}
	c.leave()
}
