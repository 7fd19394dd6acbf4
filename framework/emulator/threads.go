package emulator

import (
	"cmp"
	"net/http"
	"slices"
	"time"
)

var _ = covers(area{
	name: "Threads and forums",
	routes: routes{
		"POST /channels/{channel}/threads":                    (*Discord).postThread,
		"POST /channels/{channel}/messages/{message}/threads": (*Discord).postThread,
	},
	events: []string{"THREAD_CREATE", "THREAD_UPDATE", "THREAD_DELETE", "THREAD_LIST_SYNC"},
})

var (
	errUnknownTag  = &apiError{status: 404, code: 10087, message: "Unknown Tag"}
	errPinnedPosts = &apiError{status: 400, code: 30047, message: "Maximum number of pinned threads in a forum channel has been reached"}
	errTagRequired = &apiError{status: 400, code: 40067, message: "A tag is required to create a forum post in this channel"}
	errLocked      = &apiError{status: 403, code: 160005, message: "Thread is locked"}
)

// thread is what only a thread has.
type thread struct {
	members    idSet
	joinedAt   map[ID]time.Time
	createdAt  time.Time
	archivedAt time.Time // or unarchived
	sent       int
}

// archiveIdleThreads runs when time is skipped. Discord usually waits at least as long as a thread's duration.
func (d *Discord) archiveIdleThreads(g *guild) {
	for _, ch := range d.guildChannels(g, func(ch *channel) bool { return ch.Type.IsThread() && !ch.Archived && ch.Flags&FlagPinnedPost == 0 }) {
		if idle := min(d.Now().Sub(ch.archivedAt), d.Now().Sub(ch.lastMessageID.Time())); idle >= time.Duration(ch.AutoArchive)*time.Minute {
			d.saveChannel(ch, ch.edited(func(next *Channel) { next.Archived = true }))
		}
	}
}

func (d *Discord) wireThread(ch *channel, out object) object {
	count := len(ch.public)
	if count > 0 && (ch.public[0] == ch.ID || d.messages[ch.public[0]].Type == MessageThreadStarter) {
		count--
	}
	out["owner_id"], out["member_count"], out["message_count"], out["total_message_sent"] = ch.OwnerID, min(len(ch.members), 50), count, ch.sent
	metadata := object{
		"archived": ch.Archived, "locked": ch.Locked, "auto_archive_duration": ch.AutoArchive,
		"archive_timestamp": timestamp(ch.archivedAt), "create_timestamp": timestamp(ch.createdAt),
	}
	if ch.Type == ChannelPrivateThread {
		metadata["invitable"] = !ch.Uninvitable
	}
	out["thread_metadata"] = metadata
	if d.channels[ch.ParentID].Type.IsForum() {
		out["applied_tags"] = orEmpty(ch.AppliedTags)
	}
	if ch.members.has(d.bot.ID) {
		out["member"] = ch.wireThreadMember(d.bot.ID)
	}
	return out
}

// tag is the zero value if the forum has no such tag.
func (c Channel) tag(id ID) Tag {
	tag, _ := find(c.Tags, func(t Tag) bool { return t.ID == id })
	return tag
}

type threadBody struct {
	Name        string       `json:"name"`
	Type        ChannelType  `json:"type"`
	AutoArchive int          `json:"auto_archive_duration"`
	Slowmode    *int         `json:"rate_limit_per_user"`
	Invitable   *bool        `json:"invitable"`
	AppliedTags []ID         `json:"applied_tags"`
	Message     *messageBody `json:"message"`
}

func (d *Discord) postThread(c *call) (any, error) {
	parent, err := d.channelFor(c, 0)
	if err != nil {
		return nil, err
	}
	var starter *message
	if c.request.PathValue("message") != "" {
		if starter, err = d.messageFor(c, 0); err != nil {
			return nil, err
		}
	}
	var body threadBody
	if err := c.decode(&body); err != nil {
		return nil, err
	}
	if body.Message != nil {
		body.Message.uploads = c.uploads
	}
	c.flag("use_nested_fields") // they always are
	ch, err := d.startThread(parent, d.bot, starter, body, c.log.Reason)
	if err != nil {
		return nil, err
	}
	out := d.wireChannel(ch)
	if first := d.messages[ch.ID]; first != nil && parent.Type.IsForum() {
		out["message"] = d.wireMessage(first)
	}
	return reply{http.StatusCreated, out}, nil
}

// startThread opens a thread, from a message or with nil from none, or in a forum a post.
func (d *Discord) startThread(parent *channel, owner User, starter *message, body threadBody, reason string) (*channel, error) {
	spec := Channel{
		Type: ChannelThread, ParentID: parent.ID, Name: body.Name, OwnerID: owner.ID, AppliedTags: body.AppliedTags,
		AutoArchive: body.AutoArchive, Slowmode: valueOr(body.Slowmode, parent.DefaultSlowmode),
	}
	needed := CreatePublicThreads
	switch {
	case !parent.Type.holdsThreads():
		return nil, errChannelType
	case parent.Type.IsForum():
		needed = SendMessages
	case parent.Type == ChannelAnnouncement:
		spec.Type = ChannelAnnouncementThread
	case starter == nil:
		spec.Type = cmp.Or(body.Type, ChannelPrivateThread)
	}
	if spec.Type == ChannelPrivateThread {
		needed, spec.Uninvitable = CreatePrivateThreads, !valueOr(body.Invitable, true)
	}
	if starter != nil {
		spec.ID = starter.ID
	}
	held := d.authorPermissions(parent, owner.ID)
	var f form
	spec.check(&f)
	f.require(spec.Type.IsThread() && d.fitsParent(parent.guild, spec), "type", "BASE_TYPE_CHOICES", "Not a type of thread that this channel can hold.")
	f.present(body.Message != nil || !parent.Type.IsForum(), "message")
	switch {
	case !held.Has(needed):
		return nil, errMissingPermissions
	case len(f) > 0:
		return nil, f.err()
	case d.channels[spec.ID] != nil:
		return nil, errThreadExists
	case starter != nil && starter.Type.isSystem():
		return nil, errSystemMessage
	}
	var first *message
	if parent.Type.IsForum() {
		var err error
		if first, err = d.draftPost(parent, owner, held, spec, *body.Message); err != nil {
			return nil, err
		}
	}
	ch := d.createChannel(parent.guild, spec)
	if ch.members.has(owner.ID) {
		d.threadMembersEvent(ch, owner.ID)
		d.auditAs(owner.ID, ch.guild, AuditEntry{Action: auditThreadCreate, TargetID: ch.ID, Reason: reason, Changes: changes(nil, d.audited(ch))})
	}
	if first != nil {
		first.ID, first.ChannelID, first.channel = ch.ID, ch.ID, ch
		d.publish(first, nil)
		d.moderate(first, false)
	} else if starter != nil {
		starter.Flags |= FlagHasThread
		d.messageEvent(starter, "MESSAGE_UPDATE", nil)
		d.systemMessage(ch, owner, MessageThreadStarter, "", starter.pointer())
	}
	return ch, nil
}

// draftPost makes a post's first message before its thread, so that a bad one leaves nothing behind.
func (d *Discord) draftPost(forum *channel, author User, held Permissions, spec Channel, body messageBody) (*message, error) {
	if err := forum.checkTags(held, nil, spec.AppliedTags); err != nil {
		return nil, err
	}
	if !held.Has(body.needs()) {
		return nil, errMissingPermissions
	}
	first, err := d.draftFrom(forum, author, body)
	if err != nil {
		return nil, under("message", err)
	}
	return first, d.screen(first)
}

func (c Channel) checkTags(held Permissions, had, wanted []ID) error {
	if len(wanted) == 0 && c.Flags&FlagRequireTag != 0 {
		return errTagRequired
	}
	for _, id := range slices.Concat(had, wanted) {
		switch tag := c.tag(id); {
		case tag.ID == 0:
			return errUnknownTag
		case tag.Moderated && slices.Contains(had, id) != slices.Contains(wanted, id) && !held.Has(ManageThreads):
			return errMissingPermissions
		}
	}
	return nil
}

func (d *Discord) patchThread(c *call, ch *channel) (any, error) {
	var body struct {
		Name        *string        `json:"name"`
		Archived    *bool          `json:"archived"`
		Locked      *bool          `json:"locked"`
		Invitable   *bool          `json:"invitable"`
		AutoArchive *int           `json:"auto_archive_duration"`
		Flags       *ChannelFlags  `json:"flags"`
		Slowmode    optional[int]  `json:"rate_limit_per_user"`
		AppliedTags optional[[]ID] `json:"applied_tags"`
	}
	if err := c.decode(&body); err != nil {
		return nil, err
	}
	next := ch.Channel
	next.Name, next.AutoArchive, next.Flags = valueOr(body.Name, ch.Name), valueOr(body.AutoArchive, ch.AutoArchive), valueOr(body.Flags, ch.Flags)
	next.Archived, next.Locked = valueOr(body.Archived, ch.Archived), valueOr(body.Locked, ch.Locked)
	next.Uninvitable = ch.Type == ChannelPrivateThread && !valueOr(body.Invitable, !ch.Uninvitable)
	body.Slowmode.assign(&next.Slowmode)
	body.AppliedTags.assign(&next.AppliedTags)
	if err := d.editThread(ch, d.bot, next, c.log.Reason); err != nil {
		return nil, err
	}
	return d.wireChannel(ch), nil
}

func (d *Discord) editThread(ch *channel, by User, next Channel, reason string) error {
	if err := d.mayEditThread(ch, by.ID, next); err != nil {
		return err
	}
	if next.Archived {
		next.Flags &^= FlagPinnedPost
	}
	before, renamed := d.audited(ch), next.Name != ch.Name
	d.saveChannel(ch, next)
	d.auditAs(by.ID, ch.guild, AuditEntry{Action: auditThreadUpdate, TargetID: ch.ID, Reason: reason, Changes: changes(before, d.audited(ch))})
	if renamed && !ch.Archived {
		d.systemMessage(ch, by, MessageChannelRenamed, ch.Name, nil)
	}
	return nil
}

func (d *Discord) mayEditThread(ch *channel, user ID, next Channel) error {
	held, parent := d.permissionsIn(ch, user), d.channels[ch.ParentID]
	retagged := !slices.Equal(next.AppliedTags, ch.AppliedTags)
	forModerators := next.Locked != ch.Locked || next.Slowmode != ch.Slowmode || next.Flags != ch.Flags
	forOwner := next.Name != ch.Name || next.AutoArchive != ch.AutoArchive || next.Uninvitable != ch.Uninvitable || retagged || next.Archived && !ch.Archived
	pinned := next.Flags&^ch.Flags&FlagPinnedPost != 0
	switch {
	case ch.Archived && next.Archived && (forModerators || forOwner):
		return errArchived
	case held.Has(ManageThreads):
		if user == d.bot.ID && (forModerators || forOwner && user != ch.OwnerID) && d.secondFactor(ch.guild, ManageThreads) != nil {
			return errTwoFactor
		}
	case ch.Locked:
		return errLocked
	case forModerators || forOwner && user != ch.OwnerID || !held.Has(SendMessagesInThreads):
		return errMissingPermissions
	}
	var f form
	next.check(&f)
	f.require(!pinned || parent.Type.IsForum(), "flags", "THREAD_FLAGS_INVALID", "Only a post in a forum can be pinned.")
	switch {
	case len(f) > 0:
		return f.err()
	case pinned && slices.ContainsFunc(d.children(parent), func(post *channel) bool { return post.Flags&FlagPinnedPost != 0 }):
		return errPinnedPosts
	case retagged:
		return parent.checkTags(held, ch.AppliedTags, next.AppliedTags)
	}
	return nil
}
