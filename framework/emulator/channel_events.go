package emulator

// access is how much of a channel the gateway shows the bot.
type access int

const (
	accessHidden access = iota
	accessVisible
	accessModerator // private threads too
)

func (d *Discord) accessTo(ch *channel) access {
	switch held := d.permissionsIn(ch, d.bot.ID); {
	case held == 0:
		return accessHidden
	case held.Has(ManageThreads):
		return accessModerator
	}
	return accessVisible
}

func (d *Discord) botSees(ch *channel) bool { return d.permissionsIn(ch, d.bot.ID) != 0 }

func (d *Discord) channelEvent(ch *channel, verb string) {
	if !ch.Type.IsThread() {
		was := ch.access
		ch.access = d.accessTo(ch)
		d.guildEvent(ch.guild, IntentGuilds, "CHANNEL_"+verb, d.wireGatewayChannel(ch))
		if verb == "UPDATE" && d.revealsThreads(ch, was) {
			d.syncThreads(ch.guild, idSet{ch.ID})
		}
		return
	}
	payload := d.wireChannel(ch)
	switch verb {
	case "CREATE":
		payload["newly_created"] = true
	case "DELETE":
		payload = object{"id": ch.ID, "guild_id": ch.GuildID, "parent_id": ch.ParentID, "type": ch.Type}
	}
	d.threadEvent(ch, "THREAD_"+verb, payload)
}

// threadEvent reaches the bot only if it can see the thread.
func (d *Discord) threadEvent(ch *channel, name string, payload object) {
	if d.botSees(ch) {
		d.guildEvent(ch.guild, IntentGuilds, name, payload)
	} else {
		d.changed(Change{Kind: GuildChanged, GuildID: ch.GuildID})
	}
}

// syncAccess tells the bot of the channels that a change of its roles has shown or hidden.
func (d *Discord) syncAccess(g *guild) {
	var revealed idSet
	for _, ch := range d.guildChannels(g, func(ch *channel) bool { return !ch.Type.IsThread() }) {
		was := ch.access
		if ch.access = d.accessTo(ch); (was == accessHidden) != (ch.access == accessHidden) {
			d.guildEvent(g, IntentGuilds, "CHANNEL_UPDATE", d.wireGatewayChannel(ch))
		}
		if d.revealsThreads(ch, was) {
			revealed.add(ch.ID)
		}
	}
	if len(revealed) > 0 {
		d.syncThreads(g, revealed)
	}
}

func (d *Discord) revealsThreads(ch *channel, was access) bool {
	if ch.access <= was || !ch.Type.holdsThreads() {
		return false
	}
	_, hasPrivate := find(d.children(ch), func(t *channel) bool { return t.Type == ChannelPrivateThread && !t.Archived })
	return was == accessHidden || hasPrivate
}

func (d *Discord) syncThreads(g *guild, parents idSet) {
	payload := d.wireThreads(without(d.activeThreads(g), func(t *channel) bool { return !parents.has(t.ParentID) }))
	payload["guild_id"], payload["channel_ids"] = g.id, parents
	d.guildEvent(g, IntentGuilds, "THREAD_LIST_SYNC", payload)
}

// wireGatewayChannel is obfuscated if the bot cannot see the channel.
func (d *Discord) wireGatewayChannel(ch *channel) object {
	const obfuscated ChannelFlags = 1 << 17
	if d.botSees(ch) {
		return d.wireChannel(ch)
	}
	return d.wireChannel(&channel{guild: ch.guild, Channel: d.withDefaults(Channel{
		ID: ch.ID, Type: ch.Type, GuildID: ch.GuildID, ParentID: ch.ParentID, Position: ch.Position,
		Name: "___hidden___", Flags: obfuscated, Overwrites: []Overwrite{{ID: ch.GuildID, Deny: ViewChannel}},
	})})
}

// wireChannels lists either a guild's active threads or its other channels, for GUILD_CREATE.
func (d *Discord) wireChannels(g *guild, threads bool) []object {
	if threads {
		return mapped(d.activeThreads(g), d.wireChannel)
	}
	return mapped(d.guildChannels(g, func(ch *channel) bool { return !ch.Type.IsThread() }), d.wireGatewayChannel)
}

func (d *Discord) wireChannel(ch *channel) object {
	out := object{"id": ch.ID, "type": ch.Type, "flags": ch.Flags, "last_message_id": ch.lastMessageID}
	if at := ch.lastPin(); at != nil {
		out["last_pin_timestamp"] = at
	}
	if ch.guild == nil {
		out["recipients"] = []wireUser{d.users[ch.Recipient].wire()}
		return out
	}
	out["guild_id"], out["name"], out["parent_id"], out["rate_limit_per_user"] = ch.GuildID, ch.Name, ch.ParentID, ch.Slowmode
	if ch.Type.IsThread() {
		return d.wireThread(ch, out)
	}
	out["position"], out["nsfw"] = ch.Position, ch.NSFW
	out["permission_overwrites"] = mapped(ch.Overwrites, d.wireOverwrite)
	if ch.Type.IsVoice() {
		out["bitrate"], out["user_limit"], out["rtc_region"], out["video_quality_mode"] = ch.Bitrate, ch.UserLimit, orNull(ch.Region), ch.VideoQuality
	}
	if ch.Type.holdsThreads() {
		out["topic"], out["default_thread_rate_limit_per_user"] = orNull(ch.Topic), ch.DefaultSlowmode
		if ch.DefaultAutoArchive != 0 {
			out["default_auto_archive_duration"] = ch.DefaultAutoArchive
		}
	}
	if ch.Type.IsForum() {
		out["available_tags"], out["default_reaction_emoji"], out["default_tag_setting"] = orEmpty(ch.Tags), ch.DefaultReaction, orNull(ch.TagMatch)
		out["default_sort_order"], out["default_forum_layout"] = ch.SortOrder, ch.Layout
	}
	return out
}

func (d *Discord) wireOverwrite(o Overwrite) object {
	kind := 0
	if _, isUser := d.users[o.ID]; isUser {
		kind = 1
	}
	return object{"id": o.ID, "type": kind, "allow": o.Allow, "deny": o.Deny}
}
