package serversettings

import (
	"context"
	"errors"
	"slices"

	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/bind"
	"github.com/buttonwood-go/buttonwood/framework/internal/guilds"
)

// Refers reports whether any setting of the guild names a channel or a role.
func (s *Store) Refers(guild snowflake.ID) bool {
	for _, t := range s.Tables {
		if len(t.Refs(t.Get(guild))) > 0 {
			return true
		}
	}
	return false
}

// ForgetDeleted unsets the guild's channels and roles that no longer exist. It asks Discord only about those that
// the mirror lacks.
func (s *Store) ForgetDeleted(ctx context.Context, mirror *guilds.Mirror, guild snowflake.ID) error {
	for _, t := range s.Tables {
		for _, ref := range t.Refs(t.Get(guild)) {
			gone, err := deleted(ctx, mirror, guild, ref)
			if gone && ref.Kind == bind.RoleKind { // another replica may have heard of a new role before the mirror
				gone, err = deleted(guilds.Unordered(ctx), mirror, guild, ref)
			}
			if gone {
				err = s.Change(ctx, t, guild, func(stored bind.Stored) error { stored.Forget(ref); return nil })
			}
			if err != nil && !outOfSight(err) {
				return err
			}
		}
	}
	return nil
}

func deleted(ctx context.Context, mirror *guilds.Mirror, guild snowflake.ID, ref bind.Ref) (bool, error) {
	if ref.Kind == bind.ChannelKind {
		_, err := mirror.Channel(ctx, ref.ID)
		return errors.Is(err, guilds.ErrNotFound), err
	}
	outline, err := mirror.Outline(ctx, guild)
	if err != nil {
		return false, err
	}
	type role struct {
		ID snowflake.ID `json:"id"`
	}
	roles, err := guilds.Decode(mirror, outline.Roles, guilds.As[role])
	return err == nil && !slices.Contains(roles, role{ref.ID}), err
}
