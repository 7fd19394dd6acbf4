package emulator

var _ = covers(area{
	name: "Announcements",
	routes: routes{
		"POST /channels/{channel}/followers":                    (*Discord).postFollower,
		"POST /channels/{channel}/messages/{message}/crosspost": (*Discord).postCrosspost,
	},
})

var errPublished = &apiError{status: 400, code: 40033, message: "This message has already been crossposted"}

func (d *Discord) postFollower(c *call) (any, error) {
	source, err := d.channelFor(c, 0)
	if err != nil {
		return nil, err
	}
	var body struct {
		Target ID `json:"webhook_channel_id"`
	}
	if err := c.decode(&body); err != nil {
		return nil, err
	}
	target := d.channels[body.Target]
	switch {
	case target == nil:
		return nil, errUnknownChannel
	case source.Type != ChannelAnnouncement || target.Type != ChannelText:
		return nil, errChannelType
	case !d.permissionsIn(target, d.bot.ID).Has(ManageWebhooks):
		return nil, errMissingPermissions
	}
	name := source.guild.name + " #" + source.Name
	w, err := d.createWebhook(target, webhook{Webhook: Webhook{Name: name, CreatorID: d.bot.ID, SourceID: source.ID}}, c.log.Reason)
	if err != nil {
		return nil, err
	}
	d.systemMessage(target, d.bot, MessageFollowAdded, name, &reference{GuildID: source.GuildID, ChannelID: source.ID})
	return object{"channel_id": source.ID, "webhook_id": w.ID}, nil
}

func (d *Discord) postCrosspost(c *call) (any, error) {
	m, err := d.messageFor(c, 0)
	if err == nil {
		err = d.crosspost(m, d.bot.ID)
	}
	if err != nil {
		return nil, err
	}
	return d.readable(m), nil
}

// crosspost copies an announcement to the channels that follow its own. The copies ping nobody.
func (d *Discord) crosspost(m *message, by ID) error {
	needed := SendMessages
	if m.Author.ID != by {
		needed |= ManageMessages
	}
	switch {
	case m.channel.Type != ChannelAnnouncement:
		return errChannelType
	case !d.permissionsIn(m.channel, by).Has(needed):
		return errMissingPermissions
	case m.Type.isSystem():
		return errSystemMessage
	case m.Flags&FlagPublished != 0:
		return errPublished
	}
	m.Flags |= FlagPublished
	d.messageEvent(m, "MESSAGE_UPDATE", nil)
	for _, w := range d.findWebhooks(func(w webhook) bool { return w.SourceID == m.ChannelID }) {
		copied := draft(d.channels[w.ChannelID], User{ID: w.ID, Username: w.Name, Bot: true})
		copied.Content, copied.Embeds, copied.Attachments = m.Content, m.Embeds, m.Attachments
		copied.WebhookID, copied.Flags, copied.reference = w.ID, FlagCrosspost, m.pointer()
		d.publish(copied, nil)
	}
	return nil
}
