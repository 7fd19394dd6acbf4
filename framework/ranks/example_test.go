package ranks_test

import (
	"fmt"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/ranks"
)

// A moderator may grant only the roles below their own. A command gets its Guild from [ranks.Client.Guild].
func ExampleGuild_GrantObstacle() {
	const everyone, regular, staff snowflake.ID = 1, 2, 3
	guild := ranks.Guild{ID: everyone, OwnerID: 10, Roles: map[snowflake.ID]discord.Role{
		everyone: {ID: everyone},
		regular:  {ID: regular, Position: 1},
		staff:    {ID: staff, Position: 2, Permissions: discord.PermissionManageRoles},
	}}
	moderator := discord.Member{User: discord.User{ID: 11}, RoleIDs: []snowflake.ID{staff}}

	fmt.Println(guild.GrantObstacle(moderator, regular) == ranks.NoObstacle)
	fmt.Println(guild.GrantObstacle(moderator, staff) == ranks.RoleTooHigh)
	// Output:
	// true
	// true
}
