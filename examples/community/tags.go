package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"
	"unicode/utf8"

	"github.com/disgoorg/disgo/discord"
	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/framework"
)

var tagsPlugin = framework.Plugin{
	Name: "tags", Description: "Keeps answers to frequent questions.",
	Commands: []any{func(db *bun.DB) *tags { return &tags{db} }}, Migrations: migrationsOf("tags"),
}

type tags struct{ db *bun.DB }

// tag is the commands' options, and what the question for its text remembers.
type tag struct {
	Name string `json:"name" desc:"The tag's name" max:"50"`
}

func (tag) Kind() string { return "tags.text" }

func (t tag) key() string { return framework.Fold(t.Name) }

func (t tag) String() string { return "**" + framework.Escape(t.key()) + "**" }

func (t *tags) Setup(framework.ComponentIdGenerator) []framework.Route {
	names := framework.Autocomplete("name", t.suggest)
	return []framework.Route{
		framework.Group("tag", "Answers to frequent questions",
			framework.Slash("show", "Show a tag", t.show, names).Text("tag"),
			framework.Slash("create", "Create a tag", t.ask).Text(),
			framework.Slash("delete", "Delete a tag", t.delete, names).Text(),
		).GuildOnly(),
		framework.Answer(t.save),
		framework.OnTimeout(func(ctx context.Context, e *framework.TimeoutEvent, o tag) error {
			return e.Say(ctx, fmt.Sprintf("No text came for %s.", o))
		}),
	}
}

// show leaves a tag's markdown live, since that is how one shows code. Its mentions ping nobody.
func (t *tags) show(ctx context.Context, e *framework.SlashEvent, o tag) error {
	var text string
	err := t.db.NewRaw(`SELECT content FROM tags WHERE guild_id = ? AND name = ?`, e.GuildID(), o.key()).Scan(ctx, &text)
	if errors.Is(err, sql.ErrNoRows) {
		return e.Say(ctx, fmt.Sprintf("There is no tag %s.", o))
	} else if err != nil {
		return err
	}
	return e.Say(ctx, text)
}

func (t *tags) suggest(ctx context.Context, e *framework.AutocompleteEvent, _ tag) (choices []framework.Choice[string], err error) {
	err = t.db.NewRaw(`SELECT name, name AS value FROM tags WHERE guild_id = ?0 AND substr(name, 1, length(?1)) = ?1 ORDER BY 1 LIMIT 25`,
		e.GuildID(), framework.Fold(e.Text())).Scan(ctx, &choices)
	return choices, err
}

func (t *tags) ask(ctx context.Context, e *framework.SlashEvent, o tag) error {
	if taken, err := t.db.NewSelect().Table("tags").Where("guild_id = ? AND name = ?", e.GuildID(), o.key()).Exists(ctx); err != nil {
		return err
	} else if taken {
		return e.Say(ctx, fmt.Sprintf("There is a tag %s already.", o))
	}
	return e.Ask(ctx, fmt.Sprintf("What should %s say?", o), o, 5*time.Minute)
}

func (t *tags) save(ctx context.Context, e *framework.Event, o tag, answer discord.Message) error {
	if answer.Content == "" || utf8.RuneCountInString(answer.Content) > 2000 {
		return e.Ask(ctx, "A tag is text, of up to 2,000 characters. Try again.", o, 5*time.Minute)
	}
	err := t.db.NewRaw(`INSERT INTO tags VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING name`, e.GuildID(), o.key(), e.User().ID, answer.Content).Scan(ctx, &o.Name)
	if errors.Is(err, sql.ErrNoRows) {
		return e.Say(ctx, fmt.Sprintf("Someone else has just created %s.", o))
	} else if err != nil {
		return err
	}
	return e.Say(ctx, fmt.Sprintf("Created %s.", o))
}

func (t *tags) delete(ctx context.Context, e *framework.SlashEvent, o tag) error {
	err := t.db.NewRaw(`DELETE FROM tags WHERE guild_id = ? AND name = ? AND (author_id = ? OR ?) RETURNING name`,
		e.GuildID(), o.key(), e.User().ID, e.Member().Permissions.Has(discord.PermissionManageMessages)).Scan(ctx, &o.Name)
	if errors.Is(err, sql.ErrNoRows) {
		return e.Say(ctx, fmt.Sprintf("There is no tag %s that you may delete.", o))
	} else if err != nil {
		return err
	}
	return e.Say(ctx, fmt.Sprintf("Deleted %s.", o))
}
