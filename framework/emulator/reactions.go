package emulator

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

var _ = covers(area{
	name: "Reactions",
	routes: routes{
		RouteAddReaction:   (*Discord).putReaction,
		RouteListReactions: (*Discord).listReactions,
		"DELETE /channels/{channel}/messages/{message}/reactions":                (*Discord).deleteReactions,
		"DELETE /channels/{channel}/messages/{message}/reactions/{emoji}":        (*Discord).deleteReactions,
		"DELETE /channels/{channel}/messages/{message}/reactions/{emoji}/@me":    (*Discord).deleteReaction,
		"DELETE /channels/{channel}/messages/{message}/reactions/{emoji}/{user}": (*Discord).deleteReaction,
	},
	events: []string{"MESSAGE_REACTION_ADD", "MESSAGE_REACTION_REMOVE", "MESSAGE_REACTION_REMOVE_ALL", "MESSAGE_REACTION_REMOVE_EMOJI"},
})

const maxReactions = 20

type reactionKind int

const (
	normalReaction reactionKind = iota
	superReaction
)

type reaction struct {
	emoji Emoji
	users [2]idSet // by reactionKind
}

func (r *reaction) count() int { return len(r.users[normalReaction]) + len(r.users[superReaction]) }

func (r *reaction) by(user ID) bool {
	return r.users[normalReaction].has(user) || r.users[superReaction].has(user)
}

func (r *reaction) wire(bot ID) object {
	return object{
		"emoji": r.emoji.wire(), "count": r.count(), "me": r.by(bot), "me_burst": false, "burst_colors": []string{},
		"count_details": object{"normal": len(r.users[normalReaction]), "burst": len(r.users[superReaction])},
	}
}

// wire is an emoji as reactions carry it, where a Unicode one has a null ID.
func (e Emoji) wire() object {
	out := object{"id": e.ID, "name": e.Name}
	if e.Animated {
		out["animated"] = true
	}
	return out
}

// isEmoji tells emoji from words and :shortcodes:. It goes by Unicode category, so it lets some
// symbols pass that Discord would refuse.
func isEmoji(text string) bool {
	const keycap, oddOnes = "\u20E3", "‼⁉ℹ〰〽↔⤴⤵◻◼◽◾"
	if strings.HasSuffix(text, keycap) {
		return length(text) <= 3 && strings.ContainsAny(text[:1], "0123456789#*")
	}
	runes := []rune(text)
	return len(runes) > 0 && len(runes) <= 10 && slices.Min(runes) > unicode.MaxASCII &&
		(unicode.Is(unicode.So, runes[0]) || runes[0]>>12 == 0x1F || strings.ContainsRune(oddOnes, runes[0]))
}

// reactionOn finds the reaction that text names: a Unicode emoji exactly as written, or name:id by its ID.
// If nobody has reacted so, it returns one that is empty and not on the message.
func (d *Discord) reactionOn(m *message, text string) (*reaction, error) {
	emoji, known := Emoji{Name: text}, isEmoji(text)
	if colon := strings.LastIndex(text, ":"); colon >= 0 {
		id, err := ParseID(text[colon+1:])
		if err != nil || id == 0 {
			return nil, errUnknownEmoji
		}
		emoji, known = d.emojis[id].Emoji, d.emojis[id].ID != 0
		emoji.ID = id
	}
	for _, r := range m.reactions {
		if r.emoji.ID == emoji.ID && (emoji.ID != 0 || r.emoji.Name == text) {
			return r, nil
		}
	}
	if !known {
		return nil, errUnknownEmoji
	}
	return &reaction{emoji: emoji}, nil
}

func (d *Discord) react(m *message, user ID, emoji string, kind reactionKind) error {
	r, err := d.reactionOn(m, emoji)
	if err := cmp.Or(err, d.verified(m.channel.guild, user)); err != nil {
		return err
	}
	g, first, needed := m.channel.guild, r.count() == 0, ReadMessageHistory
	if first {
		needed |= AddReactions
	}
	switch {
	case !d.permissionsIn(m.channel, user).Has(needed), first && r.emoji.ID != 0 && !d.mayUseEmoji(m.channel, user, r.emoji.ID):
		return errMissingPermissions
	case m.channel.Archived:
		return errArchived
	case first && len(m.reactions) == maxReactions:
		return errTooManyReactions
	case first:
		m.reactions = append(m.reactions, r)
	}
	if !r.users[kind].add(user) {
		return nil
	}
	payload := object{"user_id": user, "message_author_id": m.Author.ID, "type": kind, "burst": kind == superReaction, "burst_colors": []string{}}
	if g != nil {
		payload["member"] = g.members[user].wire()
	}
	d.reactionEvent(m, r, "MESSAGE_REACTION_ADD", payload)
	return nil
}

func (d *Discord) unreact(m *message, user ID, emoji string) error {
	r, err := d.reactionOn(m, emoji)
	if err != nil {
		return err
	}
	for _, kind := range []reactionKind{normalReaction, superReaction} {
		if r.users[kind].remove(user) {
			d.reactionEvent(m, r, "MESSAGE_REACTION_REMOVE", object{"user_id": user, "type": kind, "burst": kind == superReaction})
		}
	}
	m.reactions = slices.DeleteFunc(m.reactions, func(r *reaction) bool { return r.count() == 0 })
	return nil
}

// ClearReactions removes all reactions with one emoji from a message, or with "" every reaction,
// as a moderator would.
func (d *Discord) ClearReactions(messageID ID, emoji string) error {
	d.mu.Lock()
	defer d.unlock()
	m := d.messages[messageID]
	if m == nil || m.Private() {
		return missing("public message", messageID)
	}
	return d.clearReactions(m, emoji)
}

func (d *Discord) clearReactions(m *message, emoji string) error {
	if emoji == "" {
		m.reactions = nil
		d.reactionEvent(m, nil, "MESSAGE_REACTION_REMOVE_ALL", object{})
		return nil
	}
	r, err := d.reactionOn(m, emoji)
	if err == nil && r.count() > 0 {
		m.reactions = slices.DeleteFunc(m.reactions, func(other *reaction) bool { return other == r })
		d.reactionEvent(m, r, "MESSAGE_REACTION_REMOVE_EMOJI", object{})
	}
	return err
}

func (d *Discord) reactionEvent(m *message, r *reaction, name string, payload object) {
	payload["message_id"] = m.ID
	if r != nil {
		emoji := r.emoji.wire()
		if _, exists := d.emojis[r.emoji.ID]; r.emoji.ID != 0 && !exists {
			emoji["name"] = nil
		}
		payload["emoji"] = emoji
	}
	d.messageActivity(m.channel, IntentReactions, name, payload)
	d.messageChanged(m, MessageChanged)
}

func (d *Discord) putReaction(c *call) (any, error) {
	m, err := d.messageFor(c, 0)
	if err != nil {
		return nil, err
	}
	return nil, d.react(m, d.bot.ID, c.request.PathValue("emoji"), normalReaction)
}

func (d *Discord) deleteReaction(c *call) (any, error) {
	user, needed := d.bot.ID, Permissions(0)
	if c.request.PathValue("user") != "" && c.id("user") != user {
		user, needed = c.id("user"), ManageMessages
	}
	m, err := d.messageFor(c, needed)
	if err != nil {
		return nil, err
	}
	return nil, d.unreact(m, user, c.request.PathValue("emoji"))
}

func (d *Discord) deleteReactions(c *call) (any, error) {
	m, err := d.messageFor(c, ManageMessages)
	if err != nil {
		return nil, err
	}
	return nil, d.clearReactions(m, c.request.PathValue("emoji"))
}

func (d *Discord) listReactions(c *call) (any, error) {
	m, err := d.messageFor(c, ReadMessageHistory)
	if err != nil {
		return nil, err
	}
	r, err := d.reactionOn(m, c.request.PathValue("emoji"))
	if err != nil {
		return nil, err
	}
	p, err := c.page(25, 100)
	if err != nil {
		return nil, err
	}
	kind := normalReaction
	if c.query("type") == "1" {
		kind = superReaction
	}
	return mapped(r.users[kind].after(p.after, p.limit), func(id ID) wireUser { return d.users[id].wire() }), nil
}
