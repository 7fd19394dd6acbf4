package emulator

import (
	"fmt"
	"net/http"
	"slices"
)

var _ = covers(area{
	name: "Channels",
	routes: routes{
		"GET /guilds/{guild}/channels":                       (*Discord).listChannels,
		"POST /guilds/{guild}/channels":                      (*Discord).postChannel,
		"PATCH /guilds/{guild}/channels":                     (*Discord).moveChannels,
		"GET /channels/{channel}":                            (*Discord).getChannel,
		"PATCH /channels/{channel}":                          (*Discord).patchChannel,
		"DELETE /channels/{channel}":                         (*Discord).removeChannel,
		"PUT /channels/{channel}/permissions/{overwrite}":    (*Discord).putOverwrite,
		"DELETE /channels/{channel}/permissions/{overwrite}": (*Discord).deleteOverwrite,
		"PUT /channels/{channel}/voice-status":               (*Discord).putVoiceStatus,
	},
	events: []string{"CHANNEL_CREATE", "CHANNEL_UPDATE", "CHANNEL_DELETE", "VOICE_CHANNEL_STATUS_UPDATE"},
})

const (
	maxChannels = 500
	maxSlowmode = 21_600
)

var (
	errTooManyChannels = &apiError{status: 400, code: 30013, message: "Maximum number of guild channels reached (500)"}
	errTagNames        = &apiError{status: 400, code: 40061, message: "Tag names must be unique"}
)

type channelBody struct {
	Name               optional[string]       `json:"name"`
	Type               *ChannelType           `json:"type"`
	Topic              optional[string]       `json:"topic"`
	Position           *int                   `json:"position"`
	NSFW               optional[bool]         `json:"nsfw"`
	ParentID           optional[ID]           `json:"parent_id"`
	Overwrites         optional[[]Overwrite]  `json:"permission_overwrites"`
	Flags              optional[ChannelFlags] `json:"flags"`
	Slowmode           optional[int]          `json:"rate_limit_per_user"`
	Bitrate            optional[int]          `json:"bitrate"`
	UserLimit          optional[int]          `json:"user_limit"`
	Region             optional[string]       `json:"rtc_region"`
	VideoQuality       optional[int]          `json:"video_quality_mode"`
	DefaultAutoArchive optional[int]          `json:"default_auto_archive_duration"`
	DefaultSlowmode    optional[int]          `json:"default_thread_rate_limit_per_user"`
	Tags               optional[[]Tag]        `json:"available_tags"`
	DefaultReaction    optional[*TagEmoji]    `json:"default_reaction_emoji"`
	SortOrder          optional[*int]         `json:"default_sort_order"`
	Layout             optional[int]          `json:"default_forum_layout"`
	TagMatch           optional[string]       `json:"default_tag_setting"`
}

// applyTo skips what the channel's type does not have, as Discord does.
func (b *channelBody) applyTo(spec *Channel) {
	spec.Type, spec.Position = valueOr(b.Type, spec.Type), valueOr(b.Position, spec.Position)
	b.Name.assign(&spec.Name)
	b.NSFW.assign(&spec.NSFW)
	b.ParentID.assign(&spec.ParentID)
	b.Overwrites.assign(&spec.Overwrites)
	b.Flags.assign(&spec.Flags)
	b.Slowmode.assign(&spec.Slowmode)
	if spec.Type.IsVoice() {
		b.Bitrate.assign(&spec.Bitrate)
		b.UserLimit.assign(&spec.UserLimit)
		b.Region.assign(&spec.Region)
		b.VideoQuality.assign(&spec.VideoQuality)
	}
	if spec.Type.holdsThreads() {
		b.Topic.assign(&spec.Topic)
		b.DefaultAutoArchive.assign(&spec.DefaultAutoArchive)
		b.DefaultSlowmode.assign(&spec.DefaultSlowmode)
	}
	if spec.Type.IsForum() {
		b.Tags.assign(&spec.Tags)
		b.DefaultReaction.assign(&spec.DefaultReaction)
		b.SortOrder.assign(&spec.SortOrder)
		b.Layout.assign(&spec.Layout)
		b.TagMatch.assign(&spec.TagMatch)
	}
}

// channelFrom is a channel, or with nil a new one, with the request's changes.
func (d *Discord) channelFrom(c *call, g *guild, ch *channel) (Channel, error) {
	var body channelBody
	if err := c.decode(&body); err != nil {
		return Channel{}, err
	}
	var old Channel
	if ch != nil {
		old = ch.Channel
	}
	spec := old
	body.applyTo(&spec)
	if ch != nil && !slices.Equal(old.Overwrites, spec.Overwrites) && !d.permissionsIn(ch, d.bot.ID).Has(ManageRoles) {
		return spec, errMissingPermissions
	}
	if slices.ContainsFunc(spec.Overwrites, func(o Overwrite) bool { return !d.mayOverwrite(g, old, o) }) {
		return spec, errMissingPermissions
	}
	if parent := d.channels[spec.ParentID]; ch == nil && parent != nil && len(spec.Overwrites) == 0 {
		spec.Overwrites = parent.Overwrites
	}
	var f form
	creatable := spec.Type.holdsThreads() || spec.Type.IsVoice() || spec.Type == ChannelCategory
	f.require(ch == nil && creatable || ch != nil && (spec.Type == old.Type || spec.Type.isText() && old.Type.isText()),
		"type", "BASE_TYPE_CHOICES", "Not a type that this channel can have.")
	f.require(d.fitsParent(g, spec), "parent_id", "CHANNEL_PARENT_INVALID", "Not a suitable parent.")
	d.withDefaults(spec).check(&f)
	for i, tag := range spec.Tags {
		if slices.ContainsFunc(spec.Tags[:i], func(other Tag) bool { return other.Name == tag.Name }) {
			return spec, errTagNames
		}
		if old.tag(tag.ID).ID == 0 { // libraries make up the ID of a new tag
			spec.Tags[i].ID = 0
		}
	}
	return spec, f.err()
}

func (c Channel) check(f *form) {
	topic, bitrate, users := 1024, 96_000, 99
	if c.Type.IsForum() {
		topic = 4096
	} else if c.Type == ChannelStage {
		bitrate, users = 64_000, 10_000
	}
	f.text("name", c.Name, 1, 100)
	f.text("topic", c.Topic, 0, topic)
	f.number("rate_limit_per_user", c.Slowmode, 0, maxSlowmode)
	f.number("default_thread_rate_limit_per_user", c.DefaultSlowmode, 0, maxSlowmode)
	f.archiveDuration("auto_archive_duration", c.AutoArchive)
	f.archiveDuration("default_auto_archive_duration", c.DefaultAutoArchive)
	if c.Type.IsVoice() {
		f.number("bitrate", c.Bitrate, 8000, bitrate)
		f.number("user_limit", c.UserLimit, 0, users)
		f.number("video_quality_mode", c.VideoQuality, 1, 2)
	}
	f.number("default_sort_order", valueOr(c.SortOrder, 0), 0, 1)
	f.number("default_forum_layout", c.Layout, 0, 2)
	f.count("applied_tags", len(c.AppliedTags), 0, 5)
	f.count("available_tags", len(c.Tags), 0, 20)
	for i, tag := range c.Tags {
		f.text(index("available_tags", i)+".name", tag.Name, 0, 20)
	}
}

func (f *form) archiveDuration(path string, minutes int) {
	allowed := []int{60, 1440, 4320, 10080}
	f.require(minutes == 0 || slices.Contains(allowed, minutes), path, "BASE_TYPE_CHOICES", fmt.Sprintf("Value must be one of %v.", allowed))
}

// mayOverwrite reports whether the bot holds all that an overwrite changes, or has been allowed Manage Roles in the channel.
func (d *Discord) mayOverwrite(g *guild, in Channel, o Overwrite) bool {
	old, _ := find(in.Overwrites, func(other Overwrite) bool { return other.ID == o.ID })
	return g.permissions(d.bot.ID).Has(o.Allow&^old.Allow|o.Deny&^old.Deny) || slices.ContainsFunc(in.Overwrites, func(own Overwrite) bool {
		return own.Allow.Has(ManageRoles) && (own.ID == d.bot.ID || slices.Contains(g.members[d.bot.ID].Roles, own.ID))
	})
}

func (d *Discord) listChannels(c *call) (any, error) {
	g, err := d.guildFor(c, 0)
	if err != nil {
		return nil, err
	}
	return mapped(d.guildChannels(g, func(ch *channel) bool { return !ch.Type.IsThread() && d.botSees(ch) }), d.wireChannel), nil
}

func (d *Discord) postChannel(c *call) (any, error) {
	g, err := d.guildFor(c, ManageChannels)
	if err != nil {
		return nil, err
	}
	spec, err := d.channelFrom(c, g, nil)
	if err != nil {
		return nil, err
	}
	if len(d.guildChannels(g, func(ch *channel) bool { return !ch.Type.IsThread() })) >= maxChannels {
		return nil, errTooManyChannels
	}
	ch := d.createChannel(g, spec)
	d.audit(c, g, AuditEntry{Action: auditChannelCreate, TargetID: ch.ID, Changes: changes(nil, d.audited(ch))})
	return reply{http.StatusCreated, d.wireChannel(ch)}, nil
}

// audited is a channel's settings, under the audit log's names.
func (d *Discord) audited(ch *channel) object {
	out := d.wireChannel(ch)
	if ch.Type.IsThread() {
		out["archived"], out["locked"], out["auto_archive_duration"], out["invitable"] = ch.Archived, ch.Locked, ch.AutoArchive, !ch.Uninvitable
	}
	for _, key := range []string{"last_message_id", "last_pin_timestamp", "thread_metadata", "member", "member_count", "message_count", "total_message_sent"} {
		delete(out, key)
	}
	return out
}

func (d *Discord) moveChannels(c *call) (any, error) {
	g, err := d.guildFor(c, ManageChannels)
	if err != nil {
		return nil, err
	}
	var moves []struct {
		ID       ID           `json:"id"`
		Position *int         `json:"position"`
		ParentID optional[ID] `json:"parent_id"`
		Lock     bool         `json:"lock_permissions"`
	}
	if err := c.decode(&moves); err != nil {
		return nil, err
	}
	var moved []Channel
	for i, move := range moves {
		ch := d.channels[move.ID]
		if ch == nil || ch.guild != g || ch.Type.IsThread() {
			return nil, errUnknownChannel
		}
		next := ch.Channel
		next.Position = valueOr(move.Position, next.Position)
		if move.ParentID.assign(&next.ParentID); !d.fitsParent(g, next) {
			return nil, invalid(index("", i)+".parent_id", "CHANNEL_PARENT_INVALID", "Not a suitable parent.")
		}
		if parent := d.channels[next.ParentID]; move.Lock && parent != nil {
			next.Overwrites = parent.Overwrites
		}
		if next.Position != ch.Position || next.ParentID != ch.ParentID || !slices.Equal(next.Overwrites, ch.Overwrites) {
			moved = append(moved, next)
		}
	}
	for _, next := range moved {
		d.saveChannel(d.channels[next.ID], next)
	}
	return nil, nil
}

func (d *Discord) getChannel(c *call) (any, error) {
	ch, err := d.channelFor(c, 0)
	if err != nil {
		return nil, err
	}
	return d.wireChannel(ch), nil
}

func (d *Discord) patchChannel(c *call) (any, error) {
	if ch, err := d.channelFor(c, 0); err == nil && ch.Type.IsThread() {
		return d.patchThread(c, ch)
	}
	ch, err := d.channelFor(c, ManageChannels)
	if err != nil {
		return nil, err
	}
	next, err := d.channelFrom(c, ch.guild, ch)
	if err != nil {
		return nil, err
	}
	before, overwrites := d.audited(ch), ch.Overwrites
	d.saveChannel(ch, next)
	if ch.Type == ChannelCategory && !slices.Equal(overwrites, ch.Overwrites) {
		for _, child := range d.children(ch) {
			if slices.Equal(child.Overwrites, overwrites) { // it is synced
				child.Overwrites = ch.Overwrites
				d.channelEvent(child, "UPDATE")
			}
		}
	}
	d.audit(c, ch.guild, AuditEntry{Action: auditChannelUpdate, TargetID: ch.ID, Changes: changes(before, d.audited(ch))})
	return d.wireChannel(ch), nil
}

func (d *Discord) removeChannel(c *call) (any, error) {
	ch, err := d.channelFor(c, 0)
	if err != nil {
		return nil, err
	}
	answer, needed, action := d.wireChannel(ch), ManageChannels, auditChannelDelete
	if ch.Type.IsThread() {
		needed, action = ManageThreads, auditThreadDelete
	}
	switch {
	case ch.guild == nil: // closing direct messages loses nothing
		return answer, nil
	case !d.permissionsIn(ch, d.bot.ID).Has(needed):
		return nil, errMissingPermissions
	case d.secondFactor(ch.guild, needed) != nil:
		return nil, errTwoFactor
	}
	before := d.audited(ch)
	d.deleteChannel(ch)
	d.audit(c, ch.guild, AuditEntry{Action: action, TargetID: ch.ID, Changes: changes(before, nil)})
	return answer, nil
}

// overwriteFor is the channel in the path, and the overwrite in the path if it has one.
func (d *Discord) overwriteFor(c *call) (*channel, *Overwrite, error) {
	ch, err := d.channelFor(c, ManageRoles)
	if err != nil {
		return nil, nil, err
	}
	if ch.Type.IsThread() {
		return nil, nil, errChannelType
	}
	old, _ := find(ch.Overwrites, func(o Overwrite) bool { return o.ID == c.id("overwrite") })
	return ch, orNull(old), nil
}

func (d *Discord) putOverwrite(c *call) (any, error) {
	ch, old, err := d.overwriteFor(c)
	if err != nil {
		return nil, err
	}
	var overwrite Overwrite
	if err := c.decode(&overwrite); err != nil {
		return nil, err
	}
	if overwrite.ID = c.id("overwrite"); !d.mayOverwrite(ch.guild, ch.Channel, overwrite) {
		return nil, errMissingPermissions
	}
	d.setOverwrite(ch, overwrite)
	action := auditOverwriteUpdate
	if old == nil {
		action = auditOverwriteCreate
	}
	d.auditOverwrite(c, ch, action, changes(old, overwrite))
	return nil, nil
}

func (d *Discord) deleteOverwrite(c *call) (any, error) {
	ch, old, err := d.overwriteFor(c)
	if err == nil && old != nil {
		ch.removeOverwrite(old.ID)
		d.channelEvent(ch, "UPDATE")
		d.auditOverwrite(c, ch, auditOverwriteDelete, changes(old, nil))
	}
	return nil, err
}

func (d *Discord) auditOverwrite(c *call, ch *channel, action AuditAction, changed []AuditChange) {
	options := map[string]string{"id": c.id("overwrite").String(), "type": "1"}
	if role, ok := ch.guild.roles[c.id("overwrite")]; ok {
		options["type"], options["role_name"] = "0", role.Name
	}
	d.audit(c, ch.guild, AuditEntry{Action: action, TargetID: ch.ID, Changes: changed, Options: options})
}

func (d *Discord) putVoiceStatus(c *call) (any, error) {
	ch, err := d.channelFor(c, SetVoiceChannelStatus)
	switch {
	case err != nil:
		return nil, err
	case ch.Type != ChannelVoice:
		return nil, errChannelType
	case ch.guild.voice[d.bot.ID].ChannelID != ch.ID && !d.permissionsIn(ch, d.bot.ID).Has(ManageChannels):
		return nil, errMissingPermissions
	}
	var body struct {
		Status string `json:"status"`
	}
	if err := c.decode(&body); err != nil {
		return nil, err
	}
	var f form
	if f.text("status", body.Status, 0, 500); len(f) > 0 {
		return nil, f.err()
	}
	ch.Status = body.Status
	d.guildEvent(ch.guild, IntentGuilds, "VOICE_CHANNEL_STATUS_UPDATE", object{"id": ch.ID, "guild_id": ch.GuildID, "status": orNull(ch.Status)})
	return nil, nil
}
