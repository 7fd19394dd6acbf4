package emulator_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func slash(name, more string) string { return `{"name":"` + name + `","description":"d"` + more + `}` }

func option(kind int, name, more string) string {
	return slash(name, fmt.Sprintf(`,"type":%d%s`, kind, more))
}

func options(all ...string) string { return `,"options":[` + strings.Join(all, ",") + `]` }

func TestCommandsAreRegisteredByEveryRoute(t *testing.T) {
	f := start(t)
	for _, scope := range []string{"/applications/$app/commands", "/applications/$app$g/commands"} {
		a := slash("a", `,"default_member_permissions":"0","name_localizations":{"de":"ä"}`)
		first := f.call("PUT "+scope+" [%s,%s]", a, slash("b", options(option(3, "x", "")))).ok()
		id := first.at("1.id")
		f.call("PUT "+scope+" [%s,%s]", a, slash("b", options(option(4, "y", `,"required":true`)))).ok("0.version", first.at("0.version"), "1.id", id)
		f.call("GET "+scope).ok("0.name_localizations", "<absent>", "0.default_member_permissions", 0, "1.default_member_permissions", nil)
		f.call("GET "+scope+"?with_localizations=true").ok("0.name_localizations.de", "ä")
		f.call("PATCH "+scope+`/%s {"name":"c"%s}`, id, options(option(3, "z", ""))).ok("description", "d", "options.0.required", "<absent>")
		f.equal(f.call("POST "+scope+" "+slash("c", "")).status, 200)
		f.equal(f.call("POST "+scope+` {"name":"c","type":2}`).status, 201)
		f.call("GET "+scope+"/"+id).ok("options", "<absent>")
		f.call("DELETE " + scope + "/" + id).ok()
		f.call("GET "+scope+"/"+id).fails(404, 10063)
	}
	f.equal(len(f.Commands(f.guild)), 2)
	f.call("GET /applications/$app/guilds/1/commands").fails(403, 50001)
}

func TestCommandLimits(t *testing.T) {
	f := start(t)
	for path, command := range map[string]string{
		"0.name":                      slash("Upper", ""),
		"0.description":               `{"name":"Menu","type":2,"description":"d"}`,
		"0.name_localizations":        slash("a", `,"name_localizations":{"xx":"a"}`),
		"0.contexts":                  slash("a", `,"contexts":[]`),
		"0.options.1.required":        slash("a", options(option(3, "x", ""), option(3, "y", `,"required":true`))),
		"0.options.1.name":            slash("a", options(option(3, "x", ""), option(3, "x", ""))),
		"0.options.2.name":            slash("a", options(option(3, "x", `,"name_localizations":{"de":"z"}`), option(3, "y", ""), option(3, "z", ""))),
		"0.options.1.type":            slash("a", options(option(1, "x", ""), option(3, "y", ""))),
		"0.options.0.options.0.type":  slash("a", options(option(2, "x", options(option(2, "y", ""))))),
		"0.options.0.choices":         slash("a", options(option(3, "x", `,"autocomplete":true,"choices":[{"name":"n","value":"v"}]`))),
		"0.options.0.choices.0.value": slash("a", options(option(4, "x", `,"choices":[{"name":"n","value":1.5}]`))),
		"0.options.0.min_value":       slash("a", options(option(3, "x", `,"min_value":1`))),
		"1":                           slash("a", "") + "," + slash("a", ""),
	} {
		f.call("PUT /applications/$app/commands [%s]", command).invalid(path)
	}

	batch := func(prefix string, n int) answer {
		var commands []string
		for i := range n {
			commands = append(commands, slash(fmt.Sprint(prefix, i), ""))
		}
		return f.call("PUT /applications/$app$g/commands [%s]", strings.Join(commands, ","))
	}
	batch("a", 101).fails(400, 30032)
	batch("a", 100).ok()
	batch("b", 100).ok()
	batch("b", 100).ok()
	batch("c", 1).fails(400, 30034)
	f.Skip(24 * time.Hour)
	batch("c", 1).ok()

	must(f.AddCommand(0, emulator.Command{Type: emulator.EntryPointCommand, Name: "launch", Description: "d", Handler: 2}))
	f.call("PUT /applications/$app/commands []").fails(400, 50240)
}

func TestOptionsAreCheckedAndResolved(t *testing.T) {
	f := start(t)
	f.register(slash("a", options(option(2, "group", options(option(1, "sub", options(
		option(3, "text", `,"required":true,"max_length":3`), option(4, "n", `,"min_value":1,"autocomplete":true`), option(5, "flag", ""),
		option(6, "user", ""), option(7, "channel", ""), option(8, "role", ""),
		option(10, "size", `,"choices":[{"name":"half","value":0.5}]`), option(11, "file", ""))))))))
	const leaf = "data.options.0.options.0.options."

	f.client.Locale = "de"
	payload := doc(must(f.client.Slash("a group sub", emulator.Values{
		"text": "abc", "n": 9007199254740991, "flag": "true", "user": f.ann, "channel": f.general, "role": f.botRole.String(),
		"size": 0.5, "file": emulator.File{Name: "a.png", Data: []byte{1}},
	})).Payload())
	f.has(payload, "locale", "de", leaf+"1.value", "9007199254740991", leaf+"2.value", true, leaf+"3.value", f.ann.ID, leaf+"6.value", 0.5,
		"data.resolved.channels."+f.general.String()+".name", "general",
		"data.resolved.attachments."+payload.at(leaf+"7.value")+".content_type", "image/png")

	for reason, values := range map[string]emulator.Values{
		"is required":       {},
		"1 to 3 characters": {"text": "abcd"},
		`no option "other"`: {"other": 1},
		"not from 1":        {"text": "a", "n": 0},
		"whole number":      {"text": "a", "n": 1.5},
		"among the choices": {"text": "a", "size": 1},
		"picker":            {"text": "a", "role": f.ann},
		"takes a File":      {"text": "a", "file": "a.png"},
	} {
		f.refused(errOf(f.client.Slash("a group sub", values)), reason)
	}
	f.refused(errOf(f.client.Slash("a group", nil)), "subcommands [sub]")

	f.refused(errOf(f.client.Autocomplete("a group sub", "text", nil)), "with autocomplete")
	i := must(f.client.Autocomplete("a group sub", "n", nil))
	f.has(i.Payload(), "type", 4, leaf+"0.value", "", leaf+"0.focused", true)
	f.respond(i, `{"type":5}`).invalid("type")
	f.respond(i, `{"type":8,"data":{"choices":[{"name":"one","value":"1"}]}}`).invalid("data.choices.0.value")
	f.respond(i, `{"type":8,"data":{"choices":[{"name":"one","value":1}]}}`).ok()
	f.equal(i.Outcome().Choices, []emulator.Choice{{Name: "one", Value: 1.0}})
}

func TestUsersAreOfferedOnlyTheirCommands(t *testing.T) {
	f := start(t)
	f.register(slash("all", ""), slash("ban", `,"default_member_permissions":"4","contexts":[0]`), slash("admin", `,"default_member_permissions":"0","contexts":[0]`),
		slash("dm", `,"contexts":[1]`), slash("nsfw", `,"nsfw":true,"contexts":[0]`))
	f.call("PUT /applications/$app$g/commands [%s]", slash("local", "")).ok()
	offered := func(c emulator.Client) (names []string) {
		for _, command := range must(c.Commands()) {
			names = append(names, command.Name)
		}
		return names
	}
	mod := f.member("mod", f.role(emulator.Role{Permissions: emulator.BanMembers}))
	dm := f.As(f.ann.ID, must(f.OpenDM(f.ann.ID)).ID)

	f.equal(offered(f.client), []string{"local", "all"})
	f.equal(offered(f.As(mod.ID, f.general)), []string{"local", "all", "ban"})
	f.equal(offered(f.As(f.Owner().ID, f.general)), []string{"local", "all", "ban", "admin"})
	f.equal(offered(dm), []string{"all", "dm"})
	f.refused(errOf(f.client.Slash("ban", nil)), "default member permissions")
	f.refused(errOf(dm.Slash("local", nil)), "no such command")
	f.refused(errOf(f.As(mod.ID, dm.ChannelID).Slash("dm", nil)), "cannot see")
	f.has(must(dm.Slash("dm", nil)).Payload(), "user.id", f.ann.ID, "member", "<absent>", "guild_id", "<absent>", "context", 1)
}

func TestContextMenus(t *testing.T) {
	f := start(t)
	f.register(`{"name":"Wave at","type":2}`, `{"name":"Quote","type":3}`)
	said := must(f.client.Post("hello")).ID
	f.has(must(f.client.UserCommand("Wave at", f.ann.ID)).Payload(), "data.target_id", f.ann.ID, "data.type", 2)
	i := must(f.client.MessageCommand("Quote", said))
	f.has(i.Payload(), "data.resolved.messages."+said.String()+".content", "hello")
	f.respond(i, `{"type":4,"data":{"content":"x"}}`).ok("resource.message.type", 23)
}
