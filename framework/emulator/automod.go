package emulator

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

const (
	triggerKeyword  = 1
	triggerMentions = 5

	actionBlock   = 1
	actionAlert   = 2
	actionTimeout = 3
)

// AutoModRule is one of a guild's AutoMod rules.
type AutoModRule struct {
	ID        ID     `json:"id"`
	GuildID   ID     `json:"guild_id"`
	CreatorID ID     `json:"creator_id"`
	Name      string `json:"name"`
	EventType int    `json:"event_type"`
	// TriggerType is 1 for keywords and 5 for mention spam. The others rest on Discord's own lists, and are not covered.
	TriggerType    int             `json:"trigger_type"`
	Trigger        AutoModTrigger  `json:"trigger_metadata"`
	Actions        []AutoModAction `json:"actions"`
	Enabled        bool            `json:"enabled"`
	ExemptRoles    []ID            `json:"exempt_roles"`
	ExemptChannels []ID            `json:"exempt_channels"`
}

// AutoModTrigger is what a rule looks for.
type AutoModTrigger struct {
	Keywords     []string `json:"keyword_filter,omitzero"`
	Patterns     []string `json:"regex_patterns,omitzero"`
	Allowed      []string `json:"allow_list,omitzero"`
	MentionLimit *int     `json:"mention_total_limit,omitzero"`
	// RaidProtection is stored, but no raid is ever detected.
	RaidProtection *bool `json:"mention_raid_protection_enabled,omitzero"`
}

// AutoModAction is what a rule does: Type 1 blocks the message, 2 sends an alert and 3 times the author out.
type AutoModAction struct {
	Type     int `json:"type"`
	Metadata struct {
		ChannelID     ID     `json:"channel_id,omitempty"`
		Seconds       int    `json:"duration_seconds,omitempty"`
		CustomMessage string `json:"custom_message,omitempty"`
	} `json:"metadata"`
}

// AutoModRules lists a guild's rules, oldest first.
func (d *Discord) AutoModRules(guildID ID) []AutoModRule {
	d.mu.Lock()
	defer d.mu.Unlock()
	if g := d.guilds[guildID]; g != nil {
		return inOrder(g.rules)
	}
	return nil
}

// offence is a rule that a message has broken.
type offence struct {
	rule             AutoModRule
	keyword, matched string
}

// screen puts a draft past the guild's rules. If one blocks it, they all act now; otherwise they act
// in moderate, once the message can be named.
func (d *Discord) screen(m *message) error {
	for _, o := range d.offences(m) {
		if block, ok := find(o.rule.Actions, func(a AutoModAction) bool { return a.Type == actionBlock }); ok {
			d.moderate(m, true)
			return &apiError{status: 400, code: 200000, message: "Message was blocked by automatic moderation: " + cmp.Or(block.Metadata.CustomMessage, o.rule.Name)}
		}
	}
	return nil
}

func (d *Discord) moderate(m *message, blocked bool) {
	for _, o := range d.offences(m) {
		for _, action := range o.rule.Actions {
			d.enforce(m, o, action, blocked)
		}
	}
}

// editAsUser is edit under the guild's rules.
func (d *Discord) editAsUser(m *message, body messageBody) error {
	edited := *m
	if d.compose(&edited, body) == nil { // edit says what is wrong
		if err := d.screen(&edited); err != nil {
			return err
		}
	}
	err := d.edit(m, body)
	if err == nil {
		d.moderate(m, false)
	}
	return err
}

func (d *Discord) offences(m *message) (found []offence) {
	ch, g := m.channel, m.channel.guild
	if g == nil || len(g.rules) == 0 || m.Author.Bot || g.permissions(m.Author.ID).Has(ManageGuild) {
		return nil
	}
	var places []ID // the channel, its parent and that one's category
	for at := ch; at != nil; at = d.channels[at.ParentID] {
		places = append(places, at.ID)
	}
	for _, rule := range inOrder(g.rules) {
		if !rule.Enabled || g.holdsAny(m.Author.ID, rule.ExemptRoles) ||
			slices.ContainsFunc(places, func(id ID) bool { return slices.Contains(rule.ExemptChannels, id) }) {
			continue
		}
		if rule.TriggerType == triggerMentions {
			if len(m.Mentions)+len(m.MentionRoles) > valueOr(rule.Trigger.MentionLimit, 0) {
				found = append(found, offence{rule: rule})
			}
		} else if keyword, matched := rule.Trigger.match(m.Content); keyword != "" {
			found = append(found, offence{rule, keyword, matched})
		}
	}
	return found
}

// match gives the first keyword or pattern that text has outside an allowed word, and the text that it matched.
func (t AutoModTrigger) match(text string) (keyword, matched string) {
	for i, keyword := range slices.Concat(t.Keywords, t.Patterns) {
		var spans [][]int
		if i < len(t.Keywords) {
			spans = keywordSpans(text, keyword)
		} else {
			spans = regexp.MustCompile("(?i)"+keyword).FindAllStringIndex(text, -1) // it compiled when the rule was saved
		}
		for _, span := range spans {
			before, after := text[:span[0]], text[span[1]:]
			inWord := func(r rune) bool { return !unicode.IsSpace(r) }
			words := text[len(strings.TrimRightFunc(before, inWord)) : len(text)-len(strings.TrimLeftFunc(after, inWord))]
			if !slices.ContainsFunc(t.Allowed, func(allowed string) bool { return keywordSpans(words, allowed) != nil }) {
				return keyword, text[span[0]:span[1]]
			}
		}
	}
	return "", ""
}

// keywordSpans finds a keyword in any case. An end of it that has no * must meet a space or the end of the text.
func keywordSpans(text, keyword string) (spans [][]int) {
	core, openStart := strings.CutPrefix(keyword, "*")
	core, openEnd := strings.CutSuffix(core, "*")
	for at := range text {
		end := at + len(core)
		if end > len(text) || core == "" || !strings.EqualFold(text[at:end], core) {
			continue
		}
		previous, _ := utf8.DecodeLastRuneInString(text[:at])
		next, _ := utf8.DecodeRuneInString(text[end:])
		if (openStart || at == 0 || unicode.IsSpace(previous)) && (openEnd || end == len(text) || unicode.IsSpace(next)) {
			spans = append(spans, []int{at, end})
		}
	}
	return spans
}

func (d *Discord) enforce(m *message, o offence, action AutoModAction, blocked bool) {
	g := m.channel.guild
	payload := object{
		"guild_id": g.id, "action": action, "rule_id": o.rule.ID, "rule_trigger_type": o.rule.TriggerType,
		"user_id": m.Author.ID, "channel_id": m.ChannelID, "matched_keyword": orNull(o.keyword),
	}
	if !blocked {
		payload["message_id"] = m.ID
	}
	switch action.Type {
	case actionAlert:
		ch := d.channels[action.Metadata.ChannelID]
		if ch == nil {
			return
		}
		alert := draft(ch, m.Author)
		alert.Type = MessageAutoModAlert
		alert.Embeds = []Embed{{Type: "auto_moderation_message", Description: m.Content, Fields: []EmbedField{
			{Name: "rule_name", Value: o.rule.Name}, {Name: "channel_id", Value: m.ChannelID.String()},
		}}}
		d.publish(alert, nil)
		payload["alert_system_message_id"] = alert.ID
	case actionTimeout:
		member := g.members[m.Author.ID]
		member.TimedOutUntil = d.Now().Add(time.Duration(action.Metadata.Seconds) * time.Second)
		d.updateMember(g, member)
	}
	if g.permissions(d.bot.ID).Has(ManageGuild) {
		d.dispatch(event{"AUTO_MODERATION_ACTION_EXECUTION", g.id, IntentAutoModActions, func(intents Intents) []byte {
			payload["content"], payload["matched_content"] = "", nil
			if intents.has(IntentMessageContent) {
				payload["content"], payload["matched_content"] = m.Content, orNull(o.matched)
			}
			return encode(payload)
		}})
	}
	audited := map[int]AuditAction{actionBlock: auditAutoModBlock, actionAlert: auditAutoModAlert, actionTimeout: auditAutoModTimeout}
	d.auditAs(m.Author.ID, g, AuditEntry{Action: audited[action.Type], TargetID: m.Author.ID, Options: map[string]string{
		"auto_moderation_rule_name": o.rule.Name, "auto_moderation_rule_trigger_type": strconv.Itoa(o.rule.TriggerType),
		"channel_id": m.ChannelID.String(),
	}})
}
