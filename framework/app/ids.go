package app

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/componentstore"
	"github.com/buttonwood-go/buttonwood/framework/internal/host"
	"github.com/buttonwood-go/buttonwood/framework/internal/ops/redact"
	"github.com/buttonwood-go/buttonwood/internal/database"
)

type idsCommand struct {
	Stats  statsCommand  `cmd:"" help:"Count the stored component IDs by kind and lifespan."`
	Show   showCommand   `cmd:"" help:"Print one component ID's record. That does not count as a use."`
	Revoke revokeCommand `cmd:"" help:"Remove one component ID, so that its button stops working on every replica."`
}

type statsCommand struct{}

func (statsCommand) Run(ctx context.Context, p *program) error {
	return p.withStore(ctx, database.OpenReadOnly, func(store *componentstore.Store, _ *bun.DB) error {
		counts, err := store.Count(ctx)
		if err != nil {
			return err
		}
		table, total := newTable(), 0
		fmt.Fprintln(table, "KIND\tLIFESPAN\tIDS")
		for _, count := range counts {
			fmt.Fprintf(table, "%s\t%s\t%d\n", printable(count.Kind), count.Lifespan, count.IDs)
			total += count.IDs
		}
		fmt.Fprintf(table, "total\t\t%d\n", total)
		return table.Flush()
	})
}

// customID is a UUID argument, in the spelling that the store uses.
type customID string

func (c *customID) UnmarshalText(text []byte) error {
	id, err := uuid.Parse(strings.TrimSpace(string(text)))
	if err != nil {
		return errors.New("give a component's custom_id, which has the form 0199c82c-c000-7000-8000-000000000000")
	}
	*c = customID(id.String())
	return nil
}

func (c customID) notStored() error {
	return fmt.Errorf("the ID %s is not stored: it was revoked or evicted, or belongs to another database", c)
}

type showCommand struct {
	UUID customID `arg:"" help:"The component's custom_id."`
}

func (c showCommand) Run(ctx context.Context, p *program) error {
	return p.withStore(ctx, database.OpenReadOnly, func(store *componentstore.Store, db *bun.DB) error {
		record, err := store.Peek(ctx, string(c.UUID))
		if errors.Is(err, componentstore.ErrNotFound) {
			return c.UUID.notStored()
		}
		if err != nil {
			return err
		}
		var use usage
		if err := use.read(ctx, db, record.UUID); err != nil {
			return err
		}
		return printRecord(record, use)
	})
}

// usage is what the database knows of an ID beyond its record, apart from interaction tokens.
type usage struct {
	claimed  bool
	messages []struct{ ChannelID, MessageID int64 }
}

func (u *usage) read(ctx context.Context, db *bun.DB, id string) error {
	return errors.Join(
		db.NewRaw("SELECT claim IS NOT NULL FROM component_ids WHERE uuid = ?", id).Scan(ctx, &u.claimed),
		db.NewRaw("SELECT channel_id, message_id FROM component_messages WHERE uuid = ? ORDER BY message_id", id).Scan(ctx, &u.messages),
	)
}

func printRecord(record componentstore.Record, use usage) error {
	table := newTable()
	field := func(name string, present bool, value string) {
		if present {
			fmt.Fprintf(table, "%s\t%s\n", name, printable(value))
		}
	}
	field("uuid", true, record.UUID)
	field("kind", true, record.Kind)
	field("lifespan", true, string(record.Lifespan))
	field("last used", true, record.LastUsed.Format(time.RFC3339))
	field("deadline", !record.Deadline.IsZero(), record.Deadline.Format(time.RFC3339))
	field("only users", len(record.Users) > 0, fmt.Sprint(record.Users))
	field("only roles", len(record.Roles) > 0, fmt.Sprint(record.Roles))
	field("single use", record.SingleUse && use.claimed, "used")
	field("single use", record.SingleUse && !use.claimed, "not yet used")
	field("group", record.Group != "", record.Group)
	for _, message := range use.messages {
		field("shown on", true, fmt.Sprintf("message %d in channel %d", message.MessageID, message.ChannelID))
	}
	field("payload", true, redact.String(record.Payload)) // a plugin may keep a token in it
	return table.Flush()
}

// printable quotes text that would otherwise act on the terminal.
func printable(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsGraphic(r) }) {
		return strconv.QuoteToGraphic(text)
	}
	return text
}

type revokeCommand struct {
	UUID customID `arg:"" help:"The component's custom_id."`
}

func (c revokeCommand) Run(ctx context.Context, p *program) error {
	return p.withStore(ctx, database.OpenExisting, func(store *componentstore.Store, _ *bun.DB) error {
		revoked, err := store.Revoke(ctx, string(c.UUID))
		if err != nil {
			return err
		}
		if revoked == 0 {
			return c.UUID.notStored()
		}
		fmt.Printf("Revoked %s.\n", c.UUID)
		return nil
	})
}

// withStore neither migrates nor sweeps, as a bot of another version may be running on the database.
func (p *program) withStore(
	ctx context.Context,
	open func(context.Context, string) (*bun.DB, error),
	use func(*componentstore.Store, *bun.DB) error,
) error {
	config, err := p.configured()
	if err != nil {
		return err
	}
	db, err := open(ctx, config.Env.DatabaseURL)
	if err != nil {
		return err
	}
	defer db.Close()
	core, err := coreState(ctx, db)
	if err != nil {
		return err
	}
	if len(core.Pending) > 0 {
		return errors.New("the database is from an older version; start this version of the bot once, or use the older one's tools")
	}
	store, err := componentstore.New(ctx, db, componentstore.Config{Logger: config.Log, Lead: host.NeverLead})
	if err != nil {
		return err
	}
	return errors.Join(use(store, db), store.Close(context.WithoutCancel(ctx)))
}
