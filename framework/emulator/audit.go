package emulator

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
)

const (
	maxReason        = 512
	keptAuditEntries = 10_000
)

// AuditAction is Discord's number for a kind of entry in the audit log, such as 22 for a ban.
type AuditAction int

const (
	auditGuildUpdate        AuditAction = 1
	auditChannelCreate      AuditAction = 10
	auditChannelUpdate      AuditAction = 11
	auditChannelDelete      AuditAction = 12
	auditOverwriteCreate    AuditAction = 13
	auditOverwriteUpdate    AuditAction = 14
	auditOverwriteDelete    AuditAction = 15
	auditKick               AuditAction = 20
	auditPrune              AuditAction = 21
	auditBan                AuditAction = 22
	auditUnban              AuditAction = 23
	auditMemberUpdate       AuditAction = 24
	auditMemberRoles        AuditAction = 25
	auditMemberMove         AuditAction = 26
	auditMemberDisconnect   AuditAction = 27
	auditRoleCreate         AuditAction = 30
	auditRoleUpdate         AuditAction = 31
	auditRoleDelete         AuditAction = 32
	auditInviteCreate       AuditAction = 40
	auditInviteDelete       AuditAction = 42
	auditWebhookCreate      AuditAction = 50
	auditWebhookUpdate      AuditAction = 51
	auditWebhookDelete      AuditAction = 52
	auditEmojiCreate        AuditAction = 60
	auditEmojiUpdate        AuditAction = 61
	auditEmojiDelete        AuditAction = 62
	auditMessageDelete      AuditAction = 72
	auditMessageBulkDelete  AuditAction = 73
	auditMessagePin         AuditAction = 74
	auditMessageUnpin       AuditAction = 75
	auditStageCreate        AuditAction = 83
	auditStageUpdate        AuditAction = 84
	auditStageDelete        AuditAction = 85
	auditStickerCreate      AuditAction = 90
	auditStickerUpdate      AuditAction = 91
	auditStickerDelete      AuditAction = 92
	auditEventCreate        AuditAction = 100
	auditEventUpdate        AuditAction = 101
	auditEventDelete        AuditAction = 102
	auditThreadCreate       AuditAction = 110
	auditThreadUpdate       AuditAction = 111
	auditThreadDelete       AuditAction = 112
	auditCommandPermissions AuditAction = 121
	auditSoundCreate        AuditAction = 130
	auditSoundUpdate        AuditAction = 131
	auditSoundDelete        AuditAction = 132
	auditRuleCreate         AuditAction = 140
	auditRuleUpdate         AuditAction = 141
	auditRuleDelete         AuditAction = 142
	auditAutoModBlock       AuditAction = 143
	auditAutoModAlert       AuditAction = 144
	auditAutoModTimeout     AuditAction = 145
)

// AuditEntry is one entry in a guild's audit log.
type AuditEntry struct {
	ID       ID            `json:"id"`
	Action   AuditAction   `json:"action_type"`
	UserID   ID            `json:"user_id"`
	TargetID ID            `json:"target_id"`
	Reason   string        `json:"reason,omitempty"`
	Changes  []AuditChange `json:"changes,omitempty"`
	// Options are what some actions add, such as "channel_id" and "count".
	Options map[string]string `json:"options,omitempty"`
}

// AuditChange is one field's value before and after, in JSON. A value that was or became null is empty.
type AuditChange struct {
	Key string          `json:"key"`
	Old json.RawMessage `json:"old_value,omitempty"`
	New json.RawMessage `json:"new_value,omitempty"`
}

// AuditLog is a guild's newest 10,000 audit log entries, oldest first.
func (d *Discord) AuditLog(guildID ID) []AuditEntry {
	d.mu.Lock()
	defer d.mu.Unlock()
	if g := d.guilds[guildID]; g != nil {
		return slices.Clone(g.auditLog)
	}
	return nil
}

// audit records what the bot did in a request, with the request's reason.
func (d *Discord) audit(c *call, g *guild, entry AuditEntry) {
	entry.Reason = c.log.Reason
	d.auditAs(d.bot.ID, g, entry)
}

// auditAs records what a user did. Outside a guild it does nothing, nor for an update that changed nothing.
func (d *Discord) auditAs(user ID, g *guild, entry AuditEntry) {
	if g == nil || entry.Changes != nil && len(entry.Changes) == 0 {
		return
	}
	entry.ID, entry.UserID = d.newID(), user
	g.auditLog.push(entry, keptAuditEntries)
	if g.permissions(d.bot.ID).Has(ViewAuditLog) {
		d.guildEvent(g, IntentModeration, "GUILD_AUDIT_LOG_ENTRY_CREATE", struct {
			AuditEntry
			GuildID ID `json:"guild_id"`
		}{entry, g.id})
	}
}

// changes compares two values that encode as JSON objects, in the given keys or else in all but their IDs.
// Before is nil for something new, and after for something deleted.
func changes(before, after any, keys ...string) []AuditChange {
	old, now := fieldsOf(before), fieldsOf(after)
	if len(keys) == 0 {
		keys = slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(now))
		slices.Sort(keys)
		keys = without(slices.Compact(keys), func(key string) bool { return key == "id" || key == "guild_id" })
	}
	changed := []AuditChange{}
	for _, key := range keys {
		if !bytes.Equal(old[key], now[key]) {
			changed = append(changed, AuditChange{key, old[key], now[key]})
		}
	}
	return changed
}

// fieldsOf is the fields of a value's JSON that are not null.
func fieldsOf(value any) (fields map[string]json.RawMessage) {
	if err := json.Unmarshal(encode(value), &fields); err != nil {
		panic("emulator: reading its own payload: " + err.Error())
	}
	maps.DeleteFunc(fields, func(_ string, field json.RawMessage) bool { return string(field) == "null" })
	return fields
}
