package framework

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/commandset"
	"github.com/buttonwood-go/buttonwood/framework/internal/guilds"
)

// offers decides whom Discord offers a command to.
type offers struct {
	files     *reloader
	mirror    *guilds.Mirror
	overrides recent[guildOverrides]
	// application serves lists of commands. To run one, its owners are asked for anew.
	application recent[discord.Application]
}

// guildOverrides are by the ID of the command, or of the application.
type guildOverrides map[snowflake.ID][]commandset.Override

func newCommandOffers(files *reloader, mirror *guilds.Mirror) *offers {
	now := files.services.Now
	return &offers{files, mirror, newRecent[guildOverrides](now), newRecent[discord.Application](now)}
}

// listener forgets a guild's command permissions when they change. The event needs no intent.
func (o *offers) listener() Route {
	return OnEvent(gateway.EventTypeApplicationCommandPermissionsUpdate, func(_ context.Context, in missedEvents) error {
		o.overrides.cache().Invalidate(in.GuildID)
		return nil
	})
}

// scopedCommand is a top-level command, with the guild that it is declared for, or zero.
type scopedCommand struct {
	*commandset.Command
	scope snowflake.ID
}

// declaredFor returns a guild's own commands and the global ones. Of two with one name, it has the guild's.
func declaredFor(set commandset.Set, guild snowflake.ID) []scopedCommand {
	own := set.Guilds[guild]
	all := make([]scopedCommand, 0, len(own)+len(set.Global))
	for i := range own {
		all = append(all, scopedCommand{&own[i], guild})
	}
	for i := range set.Global {
		global := &set.Global[i]
		if !slices.ContainsFunc(own, func(c commandset.Command) bool { return c.Name == global.Name && c.Type == global.Type }) {
			all = append(all, scopedCommand{global, 0})
		}
	}
	return all
}

// slash finds the slash command that a path such as "roles create" begins with.
func (o *offers) slash(guild snowflake.ID, path string) (scopedCommand, bool) {
	name, _, _ := strings.Cut(path, " ")
	set := o.files.current().commands
	for _, scope := range [...]snowflake.ID{guild, 0} {
		commands := set.Global
		if scope != 0 {
			commands = set.Guilds[scope]
		}
		for i := range commands {
			if commands[i].Name == name && commands[i].Type == commandset.Slash {
				return scopedCommand{&commands[i], scope}, true
			}
		}
	}
	return scopedCommand{}, false
}

// registeredIn returns the scope in which Discord has the command for a guild.
func (o *offers) registeredIn(guild snowflake.ID, c scopedCommand) snowflake.ID {
	if guild == o.files.services.DevGuild {
		return guild
	}
	return c.scope
}

func (o *offers) id(guild snowflake.ID, c scopedCommand) snowflake.ID {
	return o.files.syncer.IDs.Of(o.registeredIn(guild, c), c.Type, c.Name)
}

// offered reports whether Discord would offer the asker the slash command with this path, such as "roles create".
func (o *offers) offered(ctx context.Context, a commandset.Asker, path string) (bool, error) {
	command, found := o.slash(a.Guild, path)
	if !found {
		return false, nil
	}
	return o.to(ctx, a)(command)
}

// to returns the decision for one asker, which asks Discord only what it must, and only once.
func (o *offers) to(ctx context.Context, a commandset.Asker) func(scopedCommand) (bool, error) {
	overrides := sync.OnceValues(func() (guildOverrides, error) {
		return o.overrides.get(ctx, a.Guild, func(ctx context.Context) (guildOverrides, error) { return o.readOverrides(ctx, a.Guild) })
	})
	restricted := sync.OnceValues(func() (bool, error) { return o.ageRestricted(ctx, a) })
	return func(c scopedCommand) (bool, error) {
		// Nothing tells a bot whether a user has allowed age-restricted commands in direct messages.
		if !c.Reaches(a, c.scope) || c.NSFW && a.Guild == 0 {
			return false, nil
		}
		if a.Guild == 0 {
			return true, nil
		}
		var set guildOverrides
		if !a.Guest && !a.Permissions.Has(discord.PermissionAdministrator) {
			var err error
			if set, err = overrides(); err != nil {
				return false, err
			}
		}
		if permitted := c.Permits(a, set[o.id(a.Guild, c)], set[o.files.syncer.ApplicationID]); !permitted || !c.NSFW {
			return permitted, nil
		}
		return restricted()
	}
}

func (o *offers) ageRestricted(ctx context.Context, a commandset.Asker) (bool, error) {
	if a.NSFW != nil {
		return *a.NSFW, nil
	}
	object, err := o.mirror.Channel(ctx, a.Channel)
	if err != nil {
		return false, err
	}
	channel, err := guilds.As[struct {
		NSFW bool `json:"nsfw"`
	}](object)
	return channel.NSFW, err
}

func (o *offers) readOverrides(ctx context.Context, guild snowflake.ID) (set guildOverrides, err error) {
	if set, err = o.files.syncer.Overrides(ctx, guild); err != nil || len(set) == 0 {
		return set, err
	}
	// Overrides name commands by ID, and the sync that tells the IDs may be late, or another process's.
	learnt := map[snowflake.ID]bool{}
	for _, c := range declaredFor(o.files.current().commands, guild) {
		if scope := o.registeredIn(guild, c); o.id(guild, c) == 0 && !learnt[scope] {
			learnt[scope], err = true, cmp.Or(err, o.files.syncer.Learn(ctx, scope))
		}
	}
	return set, err
}
