package emulator

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
)

// Client is one user's Discord app, open at one channel. It can do only what the real app could; anything else
// is an error that says why, and the bot hears nothing of it. It is a plain value: copy it to change a field.
type Client struct {
	UserID, ChannelID ID
	// Locale is the language of this app. The default is the user's [User.Locale].
	Locale string
	// UploadLimit is the size of the largest file that the user, and the bot in answer to them, may attach.
	// The default is 20 MiB, which Nitro and boosts raise to as much as 500.
	UploadLimit int
	// Tweak, if set, alters each interaction's payload before it is delivered, to send what no real app would.
	// Numbers are json.Number. It runs under the emulator's lock and must not call the emulator.
	Tweak func(payload map[string]any)

	d *Discord
}

// As returns a user's client, open at a guild's channel or at their [Discord.OpenDM].
func (d *Discord) As(userID, channelID ID) Client {
	return Client{UserID: userID, ChannelID: channelID, d: d}
}

// actor is a client at work, under the lock.
type actor struct {
	Client
	user        User
	channel     *channel
	permissions Permissions
	resolved    map[string]map[ID]any
}

func act[T any](c Client, do func(*actor) (T, error)) (result T, err error) {
	d := c.d
	d.mu.Lock()
	defer d.unlock()
	user, known := d.users[c.UserID]
	ch := d.channels[c.ChannelID]
	switch {
	case d.running.Err() != nil:
		return result, errClosed
	case !known:
		return result, missing("user", c.UserID)
	case ch == nil || ch.Type == ChannelCategory:
		return result, missing("text channel", c.ChannelID)
	case c.Locale != "" && checkLocale(c.Locale) != nil:
		return result, checkLocale(c.Locale)
	}
	a := &actor{Client: c, user: user, channel: ch, permissions: d.permissionsIn(ch, user.ID)}
	if !d.reads(ch, user.ID) {
		return result, fmt.Errorf("%s cannot see the channel %s", user.Username, cmp.Or(ch.Name, ch.ID.String()))
	}
	return do(a)
}

// do is act for what has no result.
func (c Client) do(action func(*actor) error) error {
	_, err := act(c, func(a *actor) (struct{}, error) { return struct{}{}, action(a) })
	return err
}

func (a *actor) message(id ID) (*message, error) {
	m := a.d.messages[id]
	if m == nil || m.channel != a.channel || !a.d.sees(a.user.ID, m) {
		return nil, fmt.Errorf("%s sees no message %s in this channel", a.user.Username, id)
	}
	return m, nil
}

// React adds a reaction: a Unicode emoji, taken exactly as written, or a custom one as name:id.
func (c Client) React(messageID ID, emoji string) error {
	return c.onPublic(messageID, func(m *message) error { return c.d.react(m, c.UserID, emoji, normalReaction) })
}

// SuperReact adds a super reaction, which Discord lists apart from ordinary ones.
func (c Client) SuperReact(messageID ID, emoji string) error {
	return c.onPublic(messageID, func(m *message) error { return c.d.react(m, c.UserID, emoji, superReaction) })
}

// Unreact takes the user's reaction back.
func (c Client) Unreact(messageID ID, emoji string) error {
	return c.onPublic(messageID, func(m *message) error {
		if r, err := c.d.reactionOn(m, emoji); err != nil || !r.by(c.UserID) {
			return fmt.Errorf("the user has not reacted with %s", emoji)
		}
		return c.d.unreact(m, c.UserID, emoji)
	})
}

func (c Client) onPublic(messageID ID, do func(*message) error) error {
	return c.do(func(a *actor) error {
		m, err := a.public(messageID)
		if err != nil {
			return err
		}
		return do(m)
	})
}

func (a *actor) public(messageID ID) (*message, error) {
	m, err := a.message(messageID)
	if err == nil && m.Private() {
		err = errors.New("a private message takes no reactions, replies or anything but clicks")
	}
	return m, err
}

// Forge sends an interaction of any type with any data, unchecked, in an otherwise ordinary payload: an unknown
// command, say, or a custom ID that no message has. messageID is the message that it carries, or zero.
func (c Client) Forge(kind InteractionType, messageID ID, data map[string]any) (*Interaction, error) {
	raw, err := json.Marshal(data)
	if err != nil {
		return nil, err
	}
	return act(c, func(a *actor) (*Interaction, error) {
		if messageID != 0 && a.d.messages[messageID] == nil {
			return nil, missing("message", messageID)
		}
		name, _ := data["name"].(string)
		customID, _ := data["custom_id"].(string)
		return a.send(a.begin(kind, name+customID, messageID), json.RawMessage(raw))
	})
}

func (a *actor) begin(kind InteractionType, name string, messageID ID) *Interaction {
	id := a.d.newID()
	i := &Interaction{
		Origin:  Origin{ID: id, Type: kind, Name: name, User: a.user},
		GuildID: a.channel.GuildID, ChannelID: a.channel.ID, MessageID: messageID,
		d: a.d, token: newToken(id), done: make(chan struct{}), fileLimit: cmp.Or(a.UploadLimit, defaultFileLimit),
		metadata: metadata{ID: id, Type: kind, User: a.user.wire(), Owners: a.owners()},
	}
	if kind == ComponentInteraction {
		i.metadata.InteractedID = messageID
	}
	return i
}

// send wraps an interaction's data in its payload and delivers it.
func (a *actor) send(i *Interaction, data any) (*Interaction, error) {
	const inGuild, inBotDM = 0, 1
	d := a.d
	if !a.channel.holdsMessages() {
		return nil, errors.New("a forum has only posts: act in one of them")
	}
	if err := a.reach(i); err != nil {
		return nil, err
	}
	payload := object{
		"id": i.ID, "application_id": d.bot.ID, "type": i.Type, "token": i.token, "version": 1, "data": data,
		"channel_id": a.channel.ID, "channel": a.wireChannel(a.channel), "locale": cmp.Or(a.Locale, a.user.Locale, defaultLocale),
		"app_permissions": d.permissionsIn(a.channel, d.bot.ID), "authorizing_integration_owners": i.metadata.Owners,
		"entitlements": mapped(d.entitlementsOf(a.user.ID, a.channel.GuildID), d.wireEntitlement), "entitlement_sku_ids": []ID{}, "attachment_size_limit": i.fileLimit,
	}
	if !d.botGuilds.has(a.channel.GuildID) {
		payload["app_permissions"] = AttachFiles | EmbedLinks | MentionEveryone | UseExternalEmojis // all that Discord reports here
	}
	if g := a.channel.guild; g == nil {
		payload["context"], payload["user"] = inBotDM, a.user.wire()
	} else {
		member := g.members[a.user.ID].wire()
		member.Permissions = &a.permissions
		payload["context"], payload["member"], payload["guild_id"], payload["guild_locale"] = inGuild, member, g.id, g.locale
		payload["guild"] = object{"id": g.id, "locale": g.locale, "features": []string{}}
	}
	if m := d.messages[i.MessageID]; m != nil {
		payload["message"] = d.wireMessage(m)
	}
	i.payload = encode(payload)
	if a.Tweak != nil {
		if err := i.tweak(a.Tweak); err != nil {
			return nil, fmt.Errorf("tweaking the payload: %w", err)
		}
	}
	i.launch()
	return i, nil
}

func (i *Interaction) tweak(change func(map[string]any)) (err error) {
	decoder := json.NewDecoder(bytes.NewReader(i.payload))
	decoder.UseNumber()
	var payload map[string]any
	if err := decoder.Decode(&payload); err != nil {
		return err
	}
	change(payload)
	i.payload, err = json.Marshal(payload)
	return err
}
