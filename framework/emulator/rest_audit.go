package emulator

import (
	"slices"
	"strconv"
)

var _ = covers(area{
	name:   "Audit log",
	routes: routes{"GET /guilds/{guild}/audit-logs": (*Discord).getAuditLog},
	events: []string{"GUILD_AUDIT_LOG_ENTRY_CREATE"},
})

func (d *Discord) getAuditLog(c *call) (any, error) {
	g, err := d.guildFor(c, ViewAuditLog)
	if err != nil {
		return nil, err
	}
	p, err := c.page(50, 100)
	if err != nil {
		return nil, err
	}
	user, target, action := c.query("user_id"), c.query("target_id"), c.query("action_type")
	entries := without(g.auditLog, func(e AuditEntry) bool {
		return user != "" && user != e.UserID.String() || target != "" && target != e.TargetID.String() ||
			action != "" && action != strconv.Itoa(int(e.Action)) || e.ID <= p.after || p.before != 0 && e.ID >= p.before
	})
	if !p.forward {
		slices.Reverse(entries)
	}
	entries = entries[:min(len(entries), p.limit)]
	users, threads, hooks, events, rules := []wireUser{}, []object{}, []object{}, []object{}, []AutoModRule{}
	var named []ID
	for _, e := range entries {
		named = append(named, e.UserID, e.TargetID)
	}
	for _, id := range sortedSet(named) {
		if user, ok := d.users[id]; ok {
			users = append(users, user.wire())
		} else if ch := d.channels[id]; ch != nil && ch.Type.IsThread() {
			threads = append(threads, d.wireChannel(ch))
		} else if w, ok := d.webhooks[id]; ok {
			hooks = append(hooks, picked(d.wireWebhook(w), "id type name avatar channel_id guild_id application_id"))
		} else if e, ok := g.events[id]; ok {
			events = append(events, d.wireEvent(e, false))
		} else if rule, ok := g.rules[id]; ok {
			rules = append(rules, rule)
		}
	}
	return object{
		"audit_log_entries": orEmpty(entries), "users": users, "threads": threads, "guild_scheduled_events": events,
		"auto_moderation_rules": rules, "integrations": []object{}, "webhooks": hooks, "application_commands": []object{},
	}, nil
}
