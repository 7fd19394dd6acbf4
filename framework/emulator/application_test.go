package emulator_test

import (
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func TestCommandPermissions(t *testing.T) {
	f := start(t)
	role := f.role(emulator.Role{})
	f.ok(f.GrantRole(f.guild, f.ann.ID, role))
	id := must(f.AddCommand(0, emulator.Command{Name: "purge", Description: "x", DefaultMemberPermissions: new(emulator.ManageMessages)})).ID
	events := f.listen(0)
	type overrides = []emulator.CommandPermission
	allowRole := emulator.CommandPermission{ID: role, Allow: true}
	for _, step := range []struct {
		own, shared overrides
		offered     int
	}{
		{shared: overrides{allowRole}},
		{own: overrides{allowRole, {ID: f.guild}}, shared: overrides{{ID: f.ann.ID}}, offered: 1},
		{own: overrides{allowRole, {ID: f.ann.ID}}},
		{own: overrides{allowRole}, shared: overrides{{ID: f.guild - 1}}},
		{own: overrides{allowRole, {ID: f.general, Allow: true}}, shared: overrides{{ID: f.guild - 1}}, offered: 1},
	} {
		f.ok(f.SetCommandPermissions(f.guild, f.Bot().ID, step.shared...))
		f.ok(f.SetCommandPermissions(f.guild, id, step.own...))
		f.heard(events, "APPLICATION_COMMAND_PERMISSIONS_UPDATE APPLICATION_COMMAND_PERMISSIONS_UPDATE", "id", id)
		if got := len(must(f.client.Commands())); got != step.offered {
			t.Errorf("%d commands are offered with %+v", got, step)
		}
	}
	f.call("GET /applications/$app$g/commands/%s/permissions", id).ok("permissions.0.type", 1, "permissions.1.type", 3)
	f.call(`PATCH /applications/$app/commands/%s {"name":"clean"}`, id).ok()
	f.call("GET /applications/$app$g/commands/%s/permissions", id).fails(404, 10066)
	f.call("GET /applications/$app$g/commands/permissions").ok("#", 1)
}

func TestACommandsNameTakesNoApostrophe(t *testing.T) {
	start(t).call(`POST /applications/$app/commands {"name":"what's","description":"x"}`).invalid("name")
}

func TestAUserInstallWorksWhereTheBotIsNot(t *testing.T) {
	f := start(t)
	f.register(`{"name":"note","description":"x","integration_types":[1]}`, `{"name":"mod","description":"x"}`)
	f.refused(errOf(f.client.Slash("note", nil)), "installed the app")
	f.ok(f.client.InstallApp(true))
	f.ok(f.RemoveMember(f.guild, f.Bot().ID))
	f.refused(errOf(f.client.Slash("mod", nil)), "guilds that have the bot")

	i := must(f.client.Slash("note", nil))
	f.has(i.Payload(), "authorizing_integration_owners.1", f.ann.ID, "authorizing_integration_owners.0", "<absent>")
	reply := f.respond(i, `{"type":4,"data":`+withComponents(row(button("b")))+`}`).ok("interaction.response_message_ephemeral", false).id("resource.message.id")
	for range 5 {
		f.call(`POST %s {"content":"more"}`, "/webhooks/"+f.Bot().ID.String()+"/"+token(i)).ok()
	}
	f.call(`POST %s {"content":"more"}`, "/webhooks/"+f.Bot().ID.String()+"/"+token(i)).fails(400, 40094)
	must(f.As(f.Owner().ID, f.general).Click(reply, "b"))

	f.ok(f.SetOverwrite(f.general, emulator.Overwrite{ID: f.guild, Deny: emulator.UseExternalApps}))
	f.respond(must(f.client.Slash("note", nil)), `{"type":4,"data":{"content":"x"}}`).ok("interaction.response_message_ephemeral", true)
}

func TestEntitlements(t *testing.T) {
	f := start(t)
	events := f.listen(0)
	grant := func() answer {
		return f.call(`POST /applications/$app/entitlements {"sku_id":"5","owner_id":"%s","owner_type":1}`, f.guild)
	}
	id := grant().ok().id("id")
	grant().fails(400, 40074)
	bought := must(f.AddEntitlement(emulator.Entitlement{SKU: 6, UserID: f.ann.ID})).ID
	f.has(f.ping().Payload(), "entitlements.#", 2)
	f.call("GET /applications/$app/entitlements?sku_ids=6,7").ok("#", 1)
	f.call("POST /applications/$app/entitlements/%s/consume", bought).ok()
	f.call("GET /applications/$app/entitlements/%s", bought).ok("consumed", true)
	f.call("DELETE /applications/$app/entitlements/%s", id).ok()
	f.heard(events, "ENTITLEMENT_CREATE ENTITLEMENT_CREATE INTERACTION_CREATE ENTITLEMENT_UPDATE ENTITLEMENT_DELETE")
	f.has(f.ping().Payload(), "entitlements.#", 0)
}

func TestTheBotEditsItsProfile(t *testing.T) {
	f := start(t)
	events := f.listen(0)
	f.call(`PATCH /users/@me {"username":"Renamed"}`).ok()
	f.heard(events, "USER_UPDATE GUILD_MEMBER_UPDATE", "user.username", "Renamed")
	f.call(`POST $c/messages {"content":"x"}`).ok("author.username", "Renamed")
	f.call(`PATCH /applications/@me {"description":"Helps"}`).ok()
	f.call("GET /applications/@me").ok("description", "Helps", "name", "Bot")
	f.call(`PUT /applications/$app/role-connections/metadata [{"type":2,"key":"wins","name":"Wins","description":"Games won"}]`).ok()
	f.call("GET /applications/$app/role-connections/metadata").ok("0.key", "wins")
}

func TestAnAddressBan(t *testing.T) {
	f := start(t)
	f.Inject(emulator.Fault{AddressBan: true, RetryAfter: 24 * time.Hour})
	banned := f.call("GET /gateway/bot")
	banned.fails(429, 0)
	f.equal([]string{banned.at("retry_after"), banned.header.Get("Retry-After"), banned.header.Get("X-RateLimit-Scope")}, []string{"<absent>", "86400", ""})
}
