package conformance_test

import (
	"fmt"
	"net/url"
	"strings"
)

const (
	documented = false
	guessed    = true
)

// Discord documents its error codes, but not their statuses. So every refusal here is in part a guess.
func restChecks() []check {
	const text, voice, forum = 0, 2, 15
	refusal := func(format string) func(*probe) string {
		return func(p *probe) string { return p.call(format).outcome() }
	}
	posting := func(body string) func(*probe) string {
		return func(p *probe) string { return p.call("POST %s/messages %s", p.channel(text), body).outcome() }
	}
	return []check{
		{"an unknown channel", guessed, "404 10003", refusal("GET /channels/1")},
		{"an unknown guild", guessed, "404 10004", refusal("GET /guilds/1")},
		{"an unknown role", guessed, "404 10011", refusal("GET $g/roles/1")},
		{"an unknown AutoMod rule", guessed, "404 0", refusal("GET $g/auto-moderation/rules/1")},
		{"the voice state of someone in no channel", guessed, "404 10065", refusal("GET $g/voice-states/@me")},
		{"an empty message", guessed, "400 50006", posting(`{}`)},
		{"broken JSON", guessed, "400 50109", posting(`{`)},
		{"2,001 characters", guessed, "400 50035", posting(`{"content":"` + strings.Repeat("x", 2001) + `"}`)},
		{"lengths count code points", guessed, "200", posting(`{"content":"` + strings.Repeat("😀", 2000) + `"}`)},
		{"an enforced nonce posts once", documented, "1", func(p *probe) string {
			channel := p.channel(text)
			for range 2 {
				p.must(`POST %s/messages {"content":"x","nonce":%q,"enforce_nonce":true}`, channel, strings.TrimPrefix(channel, "/channels/"))
			}
			return p.must("GET %s/messages", channel).at("#")
		}},
		{"a reply holds its message, named by a number", guessed, "19 x", func(p *probe) string {
			channel, id, _ := strings.Cut(p.message(), "/messages/")
			return p.call(`POST %s/messages {"content":"y","message_reference":{"message_id":%s}}`, channel, id).at("type", "referenced_message.content")
		}},
		{"U+FE0F makes another reaction", guessed, "2", func(p *probe) string {
			message := p.message()
			for _, heart := range []string{"\u2764", "\u2764\ufe0f"} {
				p.must("PUT %s/reactions/%s/@me", message, url.PathEscape(heart))
			}
			return p.must("GET %s", message).at("reactions.#")
		}},
		{"a pin is listed and announced", documented, "x 6", func(p *probe) string {
			channel, id, _ := strings.Cut(p.message(), "/messages/")
			p.must("PUT %s/messages/pins/%s", channel, id)
			return p.must("GET %s/messages/pins", channel).at("items.0.message.content") + " " + p.must("GET %s/messages", channel).at("0.type")
		}},
		{"a voice channel's defaults", guessed, "64000 0", func(p *probe) string {
			return p.must("GET %s", p.channel(voice)).at("bitrate", "user_limit")
		}},
		{"a thread is private by default", documented, "12", func(p *probe) string {
			return p.call(`POST %s/threads {"name":"x"}`, p.channel(text)).at("type")
		}},
		{"a post shares its first message's ID", documented, "true", func(p *probe) string {
			post := p.must(`POST %s/threads {"name":"x","message":{"content":"x"}}`, p.channel(forum))
			return fmt.Sprint(post.at("id") == post.at("message.id"))
		}},
		{"a webhook answers only if asked to wait", documented, "204 Other", func(p *probe) string {
			hook := p.must(`POST %s/webhooks {"name":"conformance"}`, p.channel(text))
			post := func(wait bool) answer {
				return p.call(`POST /webhooks/%s/%s?wait=%t {"content":"x","username":"Other"}`, hook.at("id"), hook.at("token"), wait)
			}
			return post(false).outcome() + " " + post(true).at("author.username")
		}},
		{"a like invite is reused", guessed, "true 86400", func(p *probe) string {
			channel := p.channel(text)
			first, second := p.must("POST %s/invites {}", channel), p.must("POST %s/invites {}", channel)
			return fmt.Sprint(first.at("code") == second.at("code"), " ", first.at("max_age"))
		}},
		{"a role can be granted twice", guessed, "204", func(p *probe) string {
			grant := "PUT $g/members/" + p.self() + "/roles/" + p.role()
			p.must(grant)
			return p.call(grant).outcome()
		}},
		{"@everyone cannot be granted", guessed, "400 50028", func(p *probe) string {
			return p.call("PUT $g/members/%s/roles/%s", p.self(), p.guild).outcome()
		}},
		{"new roles share the lowest position", guessed, "1 1", func(p *probe) string {
			first, second := p.role(), p.role()
			return p.must("GET $g/roles/%s", first).at("position") + " " + p.must("GET $g/roles/%s", second).at("position")
		}},
		{"muting someone in no channel", guessed, "400 40032", func(p *probe) string {
			return p.call(`PATCH $g/members/%s {"mute":false}`, p.self()).outcome()
		}},
		{"an edit that changes nothing is not audited", guessed, "30 conformance check", func(p *probe) string {
			role := p.role()
			p.must(`PATCH $g/roles/%s {"name":"conformance"}`, role)
			return p.must("GET $g/audit-logs?limit=1").at("audit_log_entries.0.action_type", "audit_log_entries.0.reason")
		}},
		{"a reason of 513 characters", guessed, "400 50035", func(p *probe) string {
			p.reason = strings.Repeat("x", 513)
			return p.create("$g/roles", "$g/roles", `{"name":"conformance","permissions":"0"}`).outcome()
		}},
		{"an apostrophe in a command's name", guessed, "400 50035", func(p *probe) string {
			return p.command(`{"name":"conformance's","description":"x"}`).outcome()
		}},
		{"a command's defaults", documented, "201 1 <nil>", func(p *probe) string {
			command := p.command(`{"name":"conformance","description":"x"}`)
			return command.outcome() + " " + command.at("type", "default_member_permissions")
		}},
		{"a command keeps its ID when it is posted again", documented, "200 true", func(p *probe) string {
			first, second := p.command(`{"name":"conformance","description":"x"}`), p.command(`{"name":"conformance","description":"y"}`)
			return fmt.Sprint(second.outcome(), " ", first.at("id") == second.at("id"))
		}},
		{"AutoMod lets an administrator pass", guessed, "200", func(p *probe) string {
			const rules = "$g/auto-moderation/rules"
			p.id(p.create(rules, rules, `{"name":"conformance","event_type":1,"trigger_type":1,"enabled":true,
				"trigger_metadata":{"keyword_filter":["conformance"]},"actions":[{"type":1}]}`))
			return posting(`{"content":"conformance"}`)(p)
		}},
	}
}
