package emulator

import (
	"cmp"
	"regexp"
)

var _ = covers(area{
	name: "AutoMod",
	routes: routes{
		"GET /guilds/{guild}/auto-moderation/rules":           (*Discord).listRules,
		"POST /guilds/{guild}/auto-moderation/rules":          (*Discord).postRule,
		"GET /guilds/{guild}/auto-moderation/rules/{rule}":    (*Discord).getRule,
		"PATCH /guilds/{guild}/auto-moderation/rules/{rule}":  (*Discord).patchRule,
		"DELETE /guilds/{guild}/auto-moderation/rules/{rule}": (*Discord).removeRule,
	},
	events: []string{"AUTO_MODERATION_RULE_CREATE", "AUTO_MODERATION_RULE_UPDATE", "AUTO_MODERATION_RULE_DELETE", "AUTO_MODERATION_ACTION_EXECUTION"},
})

// Discord documents no code for it.
var errUnknownRule = &apiError{status: 404, message: "404: Not Found"}

func (d *Discord) listRules(c *call) (any, error) {
	g, err := d.guildFor(c, ManageGuild)
	if err != nil {
		return nil, err
	}
	return inOrder(g.rules), nil
}

func (d *Discord) ruleFor(c *call) (*guild, AutoModRule, error) {
	g, err := d.guildFor(c, ManageGuild)
	if err != nil {
		return nil, AutoModRule{}, err
	}
	rule, ok := g.rules[c.id("rule")]
	if !ok {
		return nil, rule, errUnknownRule
	}
	return g, rule, nil
}

func (d *Discord) getRule(c *call) (any, error) {
	_, rule, err := d.ruleFor(c)
	return rule, err
}

// ruleFrom is rule with the request's changes.
func (d *Discord) ruleFrom(c *call, g *guild, rule AutoModRule) (AutoModRule, error) {
	var body struct {
		Name        optional[string]          `json:"name"`
		EventType   optional[int]             `json:"event_type"`
		TriggerType int                       `json:"trigger_type"`
		Trigger     optional[AutoModTrigger]  `json:"trigger_metadata"`
		Actions     optional[[]AutoModAction] `json:"actions"`
		Enabled     optional[bool]            `json:"enabled"`
		Roles       optional[[]ID]            `json:"exempt_roles"`
		Channels    optional[[]ID]            `json:"exempt_channels"`
	}
	if err := c.decode(&body); err != nil {
		return rule, err
	}
	body.Name.assign(&rule.Name)
	body.EventType.assign(&rule.EventType)
	body.Trigger.assign(&rule.Trigger)
	body.Actions.assign(&rule.Actions)
	body.Enabled.assign(&rule.Enabled)
	body.Roles.assign(&rule.ExemptRoles)
	body.Channels.assign(&rule.ExemptChannels)
	rule.TriggerType, rule.ExemptRoles, rule.ExemptChannels = cmp.Or(rule.TriggerType, body.TriggerType), orEmpty(rule.ExemptRoles), orEmpty(rule.ExemptChannels)

	var f form
	most := 1
	switch t := rule.Trigger; rule.TriggerType {
	case triggerKeyword:
		most, rule.Trigger = 6, AutoModTrigger{Keywords: orEmpty(t.Keywords), Patterns: orEmpty(t.Patterns), Allowed: orEmpty(t.Allowed)}
	case triggerMentions:
		rule.Trigger = AutoModTrigger{MentionLimit: cmp.Or(t.MentionLimit, new(50)), RaidProtection: cmp.Or(t.RaidProtection, new(false))}
	case 3, 4, 6:
		return rule, uncovered("AutoMod's spam, preset and profile triggers")
	}
	among(&f, "trigger_type", rule.TriggerType, triggerKeyword, triggerMentions)
	alike := without(inOrder(g.rules), func(r AutoModRule) bool { return r.TriggerType != rule.TriggerType || r.ID == rule.ID })
	f.require(len(alike) < most, "", "AUTO_MODERATION_MAX_RULES_OF_TYPE_EXCEEDED", "Maximum number of rules of this type exceeded.")
	rule.check(&f)
	for i, action := range rule.Actions {
		path, ch := index("actions", i), d.channels[action.Metadata.ChannelID]
		f.number(path+".type", action.Type, actionBlock, actionTimeout)
		f.text(path+".metadata.custom_message", action.Metadata.CustomMessage, 0, 150)
		f.number(path+".metadata.duration_seconds", action.Metadata.Seconds, 0, 28*24*60*60)
		f.require(action.Type != actionAlert || ch != nil && ch.guild == g && ch.holdsMessages(), path+".metadata.channel_id", "CHANNEL_INVALID", "No text channel in this guild.")
		if action.Type == actionTimeout && !g.permissions(d.bot.ID).Has(ModerateMembers) {
			return rule, errMissingPermissions
		}
	}
	return rule, f.err()
}

func (r AutoModRule) check(f *form) {
	texts := func(field string, list []string, most, longest int) {
		f.count("trigger_metadata."+field, len(list), 0, most)
		for i, text := range list {
			f.text(index("trigger_metadata."+field, i), text, 1, longest)
		}
	}
	f.text("name", r.Name, 1, 100)
	among(f, "event_type", r.EventType, 1)
	f.count("actions", len(r.Actions), 1, 5)
	f.count("exempt_roles", len(r.ExemptRoles), 0, 20)
	f.count("exempt_channels", len(r.ExemptChannels), 0, 50)
	f.number("trigger_metadata.mention_total_limit", valueOr(r.Trigger.MentionLimit, 0), 0, 50)
	texts("keyword_filter", r.Trigger.Keywords, 1000, 60)
	texts("regex_patterns", r.Trigger.Patterns, 10, 260)
	texts("allow_list", r.Trigger.Allowed, 100, 60)
	for i := 0; i < len(r.Trigger.Patterns) && len(*f) == 0; i++ {
		_, err := regexp.Compile("(?i)" + r.Trigger.Patterns[i])
		f.require(err == nil, index("trigger_metadata.regex_patterns", i), "AUTO_MODERATION_INVALID_REGEX", "Invalid regex syntax.")
	}
}

func (d *Discord) ruleChanged(c *call, g *guild, rule AutoModRule, event string, action AuditAction, before, after any) {
	d.guildEvent(g, IntentAutoModRules, event, rule)
	d.audit(c, g, AuditEntry{Action: action, TargetID: rule.ID, Changes: changes(before, after,
		"name", "event_type", "trigger_type", "trigger_metadata", "actions", "enabled", "exempt_roles", "exempt_channels")})
}

func (d *Discord) postRule(c *call) (any, error) {
	g, err := d.guildFor(c, ManageGuild)
	if err != nil {
		return nil, err
	}
	rule, err := d.ruleFrom(c, g, AutoModRule{GuildID: g.id, CreatorID: d.bot.ID})
	if err != nil {
		return nil, err
	}
	rule.ID = d.newID()
	g.rules[rule.ID] = rule
	d.ruleChanged(c, g, rule, "AUTO_MODERATION_RULE_CREATE", auditRuleCreate, nil, rule)
	return rule, nil
}

func (d *Discord) patchRule(c *call) (any, error) {
	g, old, err := d.ruleFor(c)
	if err != nil {
		return nil, err
	}
	rule, err := d.ruleFrom(c, g, old)
	if err != nil {
		return nil, err
	}
	g.rules[rule.ID] = rule
	d.ruleChanged(c, g, rule, "AUTO_MODERATION_RULE_UPDATE", auditRuleUpdate, old, rule)
	return rule, nil
}

func (d *Discord) removeRule(c *call) (any, error) {
	g, rule, err := d.ruleFor(c)
	if err == nil {
		delete(g.rules, rule.ID)
		d.ruleChanged(c, g, rule, "AUTO_MODERATION_RULE_DELETE", auditRuleDelete, rule, nil)
	}
	return nil, err
}
