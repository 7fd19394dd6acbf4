package emulator

import "slices"

var _ = covers(area{
	name: "Threads and forums",
	routes: routes{
		"GET /channels/{channel}/thread-members":           (*Discord).listThreadMembers,
		"GET /channels/{channel}/thread-members/{user}":    (*Discord).getThreadMember,
		"PUT /channels/{channel}/thread-members/@me":       (*Discord).putThreadMember,
		"PUT /channels/{channel}/thread-members/{user}":    (*Discord).putThreadMember,
		"DELETE /channels/{channel}/thread-members/@me":    (*Discord).deleteThreadMember,
		"DELETE /channels/{channel}/thread-members/{user}": (*Discord).deleteThreadMember,
	},
	events: []string{"THREAD_MEMBER_UPDATE", "THREAD_MEMBERS_UPDATE"},
})

// ThreadMembers lists the users who have joined a thread, by ID.
func (d *Discord) ThreadMembers(threadID ID) []ID {
	d.mu.Lock()
	defer d.mu.Unlock()
	if ch := d.channels[threadID]; ch != nil {
		return slices.Clone(ch.members)
	}
	return nil
}

// AddThreadMember puts a member of the guild, or the bot, into a thread, without a message about it.
func (d *Discord) AddThreadMember(threadID, userID ID) error {
	d.mu.Lock()
	defer d.unlock()
	switch ch := d.channels[threadID]; {
	case ch == nil || !ch.Type.IsThread():
		return missing("thread", threadID)
	case !ch.guild.memberIDs.has(userID):
		return missing("member", userID)
	default:
		d.joinThread(ch, userID)
		return nil
	}
}

func (ch *channel) wireThreadMember(user ID) object {
	return object{"id": ch.ID, "user_id": user, "join_timestamp": timestamp(ch.joinedAt[user]), "flags": 1}
}

func (d *Discord) joinThread(ch *channel, user ID) (joined bool) {
	if !ch.members.add(user) {
		return false
	}
	ch.joinedAt[user] = d.Now()
	if user == d.bot.ID {
		d.threadEvent(ch, "THREAD_CREATE", d.wireChannel(ch))
	}
	d.threadMembersEvent(ch, user)
	return true
}

func (d *Discord) leaveThread(ch *channel, user ID) (left bool) {
	if left = ch.members.remove(user); left {
		delete(ch.joinedAt, user)
		d.threadMembersEvent(ch, user)
	}
	return left
}

// leaveThreads follows a user's leaving the guild.
func (d *Discord) leaveThreads(g *guild, user ID) {
	for _, id := range g.channels {
		d.leaveThread(d.channels[id], user)
	}
}

func (d *Discord) threadMembersEvent(ch *channel, user ID) {
	payload := object{"id": ch.ID, "guild_id": ch.GuildID, "member_count": min(len(ch.members), 50)}
	if ch.members.has(user) {
		added := ch.wireThreadMember(user)
		added["member"], added["presence"] = ch.guild.members[user].wire(), nil
		payload["added_members"] = []object{added}
	} else {
		payload["removed_member_ids"] = []ID{user}
	}
	switch {
	case user == d.bot.ID:
		d.guildEvent(ch.guild, IntentGuilds, "THREAD_MEMBERS_UPDATE", payload)
	case d.botSees(ch):
		d.guildEvent(ch.guild, IntentMembers, "THREAD_MEMBERS_UPDATE", payload)
	}
}

// mayAddToThread says why one user cannot bring another into a thread.
func (d *Discord) mayAddToThread(ch *channel, by, user ID) error {
	held, theirs := d.authorPermissions(ch, by), d.permissionsIn(d.channels[ch.ParentID], user)
	switch {
	case ch.Archived:
		return errArchived
	case by == user:
		return nil
	case !ch.guild.memberIDs.has(user):
		return errUnknownMember
	case theirs == 0:
		return errMissingAccess
	case !held.Has(SendMessagesInThreads) || ch.Uninvitable && !(held|theirs).Has(ManageThreads) && by != ch.OwnerID:
		return errMissingPermissions
	}
	return nil
}

func (d *Discord) addToThread(ch *channel, by User, user ID) error {
	if err := d.mayAddToThread(ch, by.ID, user); err != nil {
		return err
	}
	if d.joinThread(ch, user) && user != by.ID {
		d.systemMessage(ch, by, MessageRecipientAdded, "", nil, d.users[user])
	}
	return nil
}

func (d *Discord) removeFromThread(ch *channel, by User, user ID) error {
	switch owns := ch.Type == ChannelPrivateThread && ch.OwnerID == by.ID; {
	case ch.Archived:
		return errArchived
	case user != by.ID && !owns && !d.permissionsIn(ch, by.ID).Has(ManageThreads):
		return errMissingPermissions
	}
	if d.leaveThread(ch, user) && user != by.ID {
		d.systemMessage(ch, by, MessageRecipientRemoved, "", nil, d.users[user])
	}
	return nil
}

// threadFor is the thread in the path, and the user in the path or else the bot.
func (d *Discord) threadFor(c *call) (*channel, ID, error) {
	ch, err := d.channelFor(c, 0)
	switch {
	case err != nil:
		return nil, 0, err
	case !ch.Type.IsThread():
		return nil, 0, errChannelType
	case c.request.PathValue("user") == "":
		return ch, d.bot.ID, nil
	}
	return ch, c.id("user"), nil
}

func (d *Discord) putThreadMember(c *call) (any, error) {
	ch, user, err := d.threadFor(c)
	if err != nil {
		return nil, err
	}
	return nil, d.addToThread(ch, d.bot, user)
}

func (d *Discord) deleteThreadMember(c *call) (any, error) {
	ch, user, err := d.threadFor(c)
	if err != nil {
		return nil, err
	}
	return nil, d.removeFromThread(ch, d.bot, user)
}

func (ch *channel) wireThreadMembers(users idSet, withMember bool) []object {
	return mapped(users, func(user ID) object {
		out := ch.wireThreadMember(user)
		if withMember {
			out["member"] = ch.guild.members[user].wire()
		}
		return out
	})
}

func (d *Discord) getThreadMember(c *call) (any, error) {
	ch, user, err := d.threadFor(c)
	if err != nil {
		return nil, err
	}
	if !ch.members.has(user) {
		return nil, errUnknownMember
	}
	return ch.wireThreadMembers(idSet{user}, c.flag("with_member"))[0], nil
}

func (d *Discord) listThreadMembers(c *call) (any, error) {
	ch, _, err := d.threadFor(c)
	if err != nil {
		return nil, err
	}
	p, err := c.page(100, 100)
	switch {
	case err != nil:
		return nil, err
	case d.config.DisallowedIntents.has(IntentMembers):
		return nil, errMissingAccess
	case c.flag("with_member"): // only then does Discord page
		return ch.wireThreadMembers(ch.members.after(p.after, p.limit), true), nil
	}
	return ch.wireThreadMembers(ch.members, false), nil
}
