package serversettings

import (
	"context"
	"errors"
	"net/http"

	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/bind"
	"github.com/buttonwood-go/buttonwood/framework/internal/guilds"
	"github.com/buttonwood-go/buttonwood/framework/internal/restclient"
	"github.com/buttonwood-go/buttonwood/framework/ranks"
)

// WithholdPowerful has the guild's roles that are to be handed out read as unset for as long as they are too powerful.
func (s *Store) WithholdPowerful(ctx context.Context, client *ranks.Client, guild snowflake.ID) error {
	for _, t := range s.Tables {
		for _, handout := range t.Get(guild).Handouts {
			powerful, err := tooPowerful(ctx, client, guild, handout)
			if err == nil && powerful != handout.Withheld {
				err = s.Change(ctx, t, guild, func(stored bind.Stored) error { stored.Withhold(handout.Role, powerful); return nil })
			}
			if err != nil && !outOfSight(err) {
				return err
			}
		}
	}
	return nil
}

func tooPowerful(ctx context.Context, client *ranks.Client, id snowflake.ID, handout bind.Handout) (bool, error) {
	guild, err := client.Guild(ctx, id)
	if err == nil {
		err = client.VetHandout(ctx, guild, nil, handout.Role)
	}
	if unfit, ok := errors.AsType[*ranks.UnfitError](err); ok { // another reason may hide power, so it frees no role
		return handout.Withheld || unfit.Reason == ranks.Powerful || unfit.Reason == ranks.PowerfulInChannel, nil
	}
	return false, err
}

// outOfSight reports whether the bot may not see something, or has left its guild. It is still there.
func outOfSight(err error) bool {
	return restclient.StatusOf(err) == http.StatusForbidden || errors.Is(err, guilds.ErrNotFound)
}
