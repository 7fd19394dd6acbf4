package ranks_test

import (
	"math/rand/v2"
	"testing"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/framework/ranks"
)

func member(id snowflake.ID, roles ...snowflake.ID) discord.Member {
	return discord.Member{User: discord.User{ID: id}, RoleIDs: roles}
}

func TestHierarchy(t *testing.T) {
	const everyone, plain, older, younger, admin, managed, deleted = 1, 2, 3, 4, 5, 6, 7
	guild := &ranks.Guild{ID: everyone, OwnerID: 10, Roles: map[snowflake.ID]discord.Role{
		everyone: {ID: everyone},
		plain:    {ID: plain, Position: 1},
		admin:    {ID: admin, Position: 2, Permissions: discord.PermissionAdministrator},
		older:    {ID: older, Position: 3, Permissions: discord.PermissionManageRoles},
		younger:  {ID: younger, Position: 3},
		managed:  {ID: managed, Position: 1, Managed: true},
	}}
	owner, senior, junior, root := member(10), member(11, plain, older, deleted), member(12, younger), member(13, admin)
	for i, c := range []struct {
		actor discord.Member
		role  snowflake.ID
		want  ranks.Obstacle
	}{
		{owner, older, ranks.NoObstacle},
		{owner, managed, ranks.ManagedRole},
		{owner, everyone, ranks.EveryoneRole},
		{senior, younger, ranks.NoObstacle},
		{senior, older, ranks.RoleTooHigh},
		{senior, deleted, ranks.UnknownRole},
		{junior, plain, ranks.NoManageRoles},
		{root, plain, ranks.NoObstacle},
		{root, younger, ranks.RoleTooHigh},
	} {
		if got := guild.GrantObstacle(c.actor, c.role); got != c.want {
			t.Errorf("case %d: the obstacle is %d, want %d", i, got, c.want)
		}
	}
	descending := []discord.Member{owner, senior, junior, root, member(14)}
	for i, actor := range descending {
		for j, target := range descending {
			if got := guild.Outranks(actor, target); got != (i < j) {
				t.Errorf("Outranks(%d, %d) = %t", i, j, got)
			}
		}
	}
}

// The emulator shares no code with this package.
func TestChannelPermissionsAgreeWithTheEmulator(t *testing.T) {
	var discordAPI rest.Rest
	b := bottest.Config{Options: fx.Populate(&discordAPI)}.New(t, framework.Plugin{Name: "empty"})
	client, user := ranks.New(discordAPI), b.User("ann")
	first, second := b.Role("first", discord.PermissionManageMessages), b.Role("second")
	must(t, b.Discord.GrantRole(b.GuildID, user.ID, first.ID))
	must(t, b.Discord.GrantRole(b.GuildID, user.ID, second.ID))
	ann := member(snowflake.ID(user.ID), snowflake.ID(first.ID), snowflake.ID(second.ID))
	thread, err := b.Discord.AddChannel(b.GuildID, emulator.Channel{Name: "thread", Type: emulator.ChannelThread, ParentID: b.ChannelID})
	must(t, err)
	must(t, b.Discord.SetOverwrite(b.ChannelID, emulator.Overwrite{ID: b.Discord.Bot().ID, Allow: emulator.ViewChannel}))
	guild, err := client.Guild(t.Context(), snowflake.ID(b.GuildID))
	must(t, err)
	if guild.Bot.User.ID != snowflake.ID(b.Discord.Bot().ID) || guild.OwnerID != snowflake.ID(b.Owner().ID) {
		t.Fatalf("the bot is %s and the owner %s", guild.Bot.User.ID, guild.OwnerID)
	}

	const varied = emulator.ViewChannel | emulator.SendMessages | emulator.SendMessagesInThreads | emulator.EmbedLinks | emulator.ManageMessages
	random := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		for _, id := range []emulator.ID{user.ID, first.ID, second.ID, b.GuildID} {
			allow := emulator.Permissions(random.Uint64()&random.Uint64()) & varied
			must(t, b.Discord.SetOverwrite(b.ChannelID, emulator.Overwrite{ID: id, Allow: allow, Deny: emulator.Permissions(random.Uint64()&random.Uint64()) & varied &^ allow}))
		}
		for _, id := range []emulator.ID{b.ChannelID, thread.ID} {
			channel, err := client.Channel(t.Context(), snowflake.ID(id))
			must(t, err)
			if got, want := guild.PermissionsIn(channel, ann), discord.Permissions(b.Discord.Permissions(user.ID, id)); got != want {
				t.Fatalf("with %+v the permissions are %b, want %b", channel, got, want)
			}
		}
	}
	if got := guild.PermissionsIn(ranks.Channel{GuildID: 1}, member(guild.OwnerID)); got != 0 {
		t.Errorf("the owner has %b in another guild's channel", got)
	}
}

func TestPrivateThreadsNeedMembershipAndVoiceChannelsConnect(t *testing.T) {
	var discordAPI rest.Rest
	b := bottest.Config{Options: fx.Populate(&discordAPI)}.New(t, framework.Plugin{Name: "empty"})
	client, joined, outsider, moderator := ranks.New(discordAPI), b.User("ann"), b.User("bob"), b.User("cy")
	thread, err := b.Owner().Client().StartPrivateThread("staff")
	must(t, err)
	voice, err := b.Discord.AddChannel(b.GuildID, emulator.Channel{Name: "voice", Type: emulator.ChannelVoice})
	must(t, err)
	must(t, b.Discord.AddThreadMember(thread.ID, joined.ID))
	must(t, b.Discord.AddThreadMember(thread.ID, b.Discord.Bot().ID))
	must(t, b.Discord.SetOverwrite(b.ChannelID, emulator.Overwrite{ID: moderator.ID, Allow: emulator.ManageThreads}))
	must(t, b.Discord.SetOverwrite(voice.ID, emulator.Overwrite{ID: outsider.ID, Deny: emulator.Connect}))
	guild, err := client.Guild(t.Context(), snowflake.ID(b.GuildID))
	must(t, err)
	for _, place := range []emulator.Channel{thread, voice} {
		for user, want := range map[*bottest.User]bool{joined: true, outsider: false, moderator: true} {
			channel, err := client.Channel(t.Context(), snowflake.ID(place.ID), snowflake.ID(user.ID))
			must(t, err)
			held := guild.PermissionsIn(channel, member(snowflake.ID(user.ID)))
			if held.Has(channel.SendPermission()) != want || held.Has(discord.PermissionReadMessageHistory) != want {
				t.Errorf("in %s, %s has %s", place.Name, user.Username, framework.PermissionNames(held))
			}
			if !guild.PermissionsIn(channel, guild.Bot).Has(channel.SendPermission()) {
				t.Errorf("the bot cannot post in %s", place.Name)
			}
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
