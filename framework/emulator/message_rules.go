package emulator

// This file holds what the bot and users alike may do with messages.

var (
	errSystemMessage      = &apiError{status: 400, code: 50021, message: "Cannot execute action on a system message"}
	errForwardWithContent = &apiError{status: 400, code: 160011, message: "Forward messages cannot have additional content", violation: InvalidBody}
	errUnreadableForward  = &apiError{status: 400, code: 160014, message: "You cannot forward a message whose content you cannot read"}
)

func (d *Discord) maySend(ch *channel, author ID, body messageBody) error {
	switch held := d.authorPermissions(ch, author); {
	case !ch.holdsMessages():
		return errNotText
	case !held.Has(ch.sendPermission() | body.needs()):
		return errMissingPermissions
	case ch.Locked && !held.Has(ManageThreads):
		return errLocked
	case author == d.bot.ID && d.users[ch.Recipient].BlocksDMs:
		return errDMsClosed
	}
	return d.verified(ch.guild, author)
}

// mayChange says why the state of its thread keeps a user from changing a message.
func (d *Discord) mayChange(m *message, user ID) error {
	switch {
	case m.channel.Archived:
		return errArchived
	case m.channel.Locked && !d.authorPermissions(m.channel, user).Has(ManageThreads):
		return errLocked
	}
	return nil
}

func (d *Discord) send(ch *channel, author User, body messageBody) (*message, error) {
	m, err := d.draftFrom(ch, author, body)
	if err == nil {
		err = d.screen(m)
	}
	if err != nil {
		return nil, err
	}
	d.publish(m, body.Nonce)
	d.moderate(m, false)
	return m, nil
}

// draftFrom makes a new message that answers no interaction.
func (d *Discord) draftFrom(ch *channel, author User, body messageBody) (*message, error) {
	m := draft(ch, author)
	m.Flags, m.TTS = body.flags()&FlagSilent, body.TTS && d.authorPermissions(ch, author.ID).Has(SendTTSMessages)
	if _, ok := d.webhooks[author.ID]; ok {
		m.WebhookID, m.AvatarURL = author.ID, body.avatarURL
	}
	if body.flags()&FlagEphemeral != 0 {
		d.violate(VisibilityIgnored, "a channel message cannot be private: the flag was ignored")
	}
	if err := d.refer(m, body.Reference); err != nil {
		return nil, err
	}
	if err := d.stick(m, body.StickerIDs); err != nil {
		return nil, err
	}
	body.Content.set = true // so that a reply with no text still pings
	return m, d.compose(m, body)
}

// refer makes a draft a reply or a forward.
func (d *Discord) refer(m *message, ref *messageReference) error {
	if ref == nil {
		return nil
	}
	target, forward := d.messages[ref.MessageID], ref.Type == referenceForward
	found := target != nil && !target.Private() && (ref.ChannelID == 0 || ref.ChannelID == target.ChannelID) && (forward || target.channel == m.channel)
	var f form
	f.number("message_reference.type", ref.Type, referenceReply, referenceForward)
	f.present(!forward || ref.ChannelID != 0, "message_reference.channel_id")
	f.require(found || !forward && !valueOr(ref.FailIfMissing, true), "message_reference", "MESSAGE_REFERENCE_UNKNOWN_MESSAGE", "Unknown message")
	f.require(!found || !target.Type.isSystem(), "message_reference", "REPLIES_CANNOT_REPLY_TO_SYSTEM_MESSAGE", "Cannot refer to a system message")
	f.require(!found || !forward || target.Poll == nil, "message_reference", "FORWARD_CONTAINS_UNSUPPORTED_CONTENT", "Cannot forward a poll")
	switch {
	case len(f) > 0 || !found:
		return f.err()
	case !forward:
		m.Type, m.ReplyTo = MessageReply, target.ID
	case !d.permissionsIn(target.channel, m.Author.ID).Has(ReadMessageHistory):
		return errMissingAccess
	case m.Author.ID == d.bot.ID && !d.mayRead(target, ^d.config.DisallowedIntents):
		return errUnreadableForward
	default:
		m.Forwarded, m.Flags = new(valueOr(target.Forwarded, target.Message)), m.Flags|FlagForward
	}
	m.reference = target.pointer()
	m.reference.Type = ref.Type
	return nil
}

func (d *Discord) deleteAs(user ID, m *message, reason string) error {
	own := m.Author.ID == user
	switch {
	case m.Type.isSystem() && m.Type <= MessageChannelRenamed || m.Type == MessageThreadStarter:
		return errSystemMessage
	case m.channel.Archived && m.channel.Locked && !d.permissionsIn(m.channel, user).Has(ManageThreads):
		return errLocked
	case !own && m.channel.guild == nil:
		return errNotInDM
	case !own && !d.permissionsIn(m.channel, user).Has(ManageMessages):
		return errMissingPermissions
	case !own && user == d.bot.ID && d.secondFactor(m.channel.guild, ManageMessages) != nil:
		return errTwoFactor
	}
	d.deleteMessages(m)
	if !own {
		d.auditAs(user, m.channel.guild, AuditEntry{
			Action: auditMessageDelete, TargetID: m.Author.ID, Reason: reason, Options: map[string]string{"channel_id": m.ChannelID.String(), "count": "1"},
		})
	}
	return nil
}

func (d *Discord) startTyping(ch *channel, user ID) error {
	if err := d.maySend(ch, user, messageBody{}); err != nil {
		return err
	}
	payload := object{"user_id": user, "timestamp": d.Now().Unix()}
	if ch.guild != nil {
		payload["member"] = ch.guild.members[user].wire()
	}
	d.messageActivity(ch, IntentTyping, "TYPING_START", payload)
	return nil
}
