package roles

import (
	"cmp"
	"context"
	"errors"

	"github.com/disgoorg/snowflake/v2"
	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/framework"
)

// store keeps the panels. It caches none, so a change holds on every replica at once.
type store struct {
	*services
	repairs *framework.Worker[snowflake.ID]
}

// where returns panels, oldest first.
func (s *store) where(ctx context.Context, condition string, args ...any) (panels []*panel, _ error) {
	err := s.DB.NewSelect().Model(&panels).Where(condition, args...).Order("id").Scan(ctx)
	return panels, err
}

// each goes on after a failure, so that one panel does not hold up the others. One that proves to be gone is no failure.
func (s *store) each(ctx context.Context, do func(context.Context, *panel) error, condition string, args ...any) error {
	panels, err := s.where(ctx, condition, args...)
	for _, p := range panels {
		if failure := do(ctx, p); !errors.Is(failure, errNoPanel) {
			err = errors.Join(err, failure)
		}
	}
	return err
}

func (s *store) get(ctx context.Context, guild, id snowflake.ID) (*panel, error) {
	panels, err := s.where(ctx, "id = ? AND guild_id = ?", id, guild)
	if len(panels) == 0 {
		return nil, cmp.Or(err, errNoPanel)
	}
	return panels[0], err
}

// change runs work on the panel as it is once nobody else is changing it, and forgets it if its message proves to be gone.
func (s *store) change(ctx context.Context, known *panel, work func(*panel) error) error {
	return s.locked(ctx, known.lockName(), func() error {
		p, err := s.get(ctx, known.GuildID, known.ID)
		if err == nil {
			err = work(p)
		}
		if deleted(err) {
			return cmp.Or(s.forget(ctx, p), errNoPanel)
		}
		return err
	})
}

func (s *store) save(ctx context.Context, p *panel, columns ...string) error {
	_, err := s.DB.NewUpdate().Model(p).Column(columns...).WherePK().Exec(ctx)
	return err
}

// markDue records work on panels of one guild, and starts their repair.
func (s *store) markDue(ctx context.Context, column, condition string, args ...any) error {
	var guilds []snowflake.ID
	err := s.DB.NewUpdate().Table("role_panels").Set("? = ?", bun.Ident(column), s.now()).
		Where(condition, args...).Returning("guild_id").Scan(ctx, &guilds)
	if len(guilds) > 0 {
		s.repairs.Wake(guilds[0])
	}
	return err
}

// markDone leaves the work due if it has been marked again since.
func (s *store) markDone(ctx context.Context, p *panel, column string, marked int64) error {
	_, err := s.DB.NewUpdate().Model(p).Set("? = 0", bun.Ident(column)).WherePK().Where("? = ?", bun.Ident(column), marked).Exec(ctx)
	return err
}

// forget removes all that is stored about a panel.
func (s *store) forget(ctx context.Context, p *panel) error {
	err := s.ids.RevokeGroup(ctx, p.ID.String())
	if err == nil {
		_, err = s.DB.ExecContext(ctx, "DELETE FROM role_reactions WHERE panel_id = ?0; DELETE FROM role_panels WHERE id = ?0", p.ID)
	}
	return err
}
