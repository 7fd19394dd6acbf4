package framework

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"
	"github.com/maypok86/otter/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/wire"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
	"github.com/buttonwood-go/buttonwood/internal/caches"
	"github.com/buttonwood-go/buttonwood/internal/wait"
)

// Discord's app submits a suggestion's label for its value when a command is pasted or edited again, or the user has
// been to another channel. The value is found again among what the user was last offered, or else by asking for
// suggestions once more, which also works on another replica and after a restart.

const (
	rememberedOffers = 512 // for each option
	offerLifetime    = 15 * time.Minute
	// labelTimeout leaves a handler the time to open a modal before it is deferred.
	labelTimeout = 750 * time.Millisecond
)

type typist struct{ guild, user snowflake.ID }

type offer struct {
	suggestions []suggestion
	at          time.Time
}

func newOffers() caches.Otter[typist, offer] {
	return otter.Must(&otter.Options[typist, offer]{MaximumSize: rememberedOffers})
}

func (c completer) remember(i *Interaction, suggestions []suggestion) {
	if len(suggestions) > 0 && c.value.Kind() == reflect.String {
		c.offers().Set(typist{i.GuildID(), i.User().ID}, offer{slices.Clone(suggestions), i.system.services.Now()})
	}
}

func (c completer) lastOffered(i *Interaction) []suggestion {
	if last, ok := c.offers().GetIfPresent(typist{i.GuildID(), i.User().ID}); ok && i.system.services.Now().Sub(last.at) < offerLifetime {
		return last.suggestions
	}
	return nil
}

// restoreValues puts back the value of each option that holds a label.
func (i *Interaction) restoreValues(ctx context.Context) {
	if len(i.route.completers) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, labelTimeout)
	defer cancel()
	_, submitted := i.in.Data.Path()
	for n, option := range submitted {
		c, completed := i.route.completers[option.Name]
		text, _ := wire.Text(option.Value)
		if !completed || option.Focused || c.value.Kind() != reflect.String {
			continue
		}
		value, known := meaning(text, c.lastOffered(i))
		if !known && i.in.Type != discord.InteractionTypeAutocomplete {
			value = c.askAgain(ctx, i, text, submitted)
		}
		if value != text {
			submitted[n].Value, _ = codec.Marshal(value) // a string always encodes
		}
	}
}

// askAgain tries the text and then none, since a search seldom finds all that it adds to a label.
func (c completer) askAgain(ctx context.Context, i *Interaction, text string, submitted []wire.Option) string {
	for _, typed := range []string{text, ""} {
		var suggestions []suggestion
		err := wait.Contain(func() (err error) {
			suggestions, err = c.run(ctx, &AutocompleteEvent{i, typed}, withText(submitted, c.option, typed))
			return err
		})
		if err != nil {
			i.system.services.Log.Debug("could not compare an option with its suggestions", "route", i.route.name, "error", err)
			break
		}
		if value, known := meaning(text, suggestions); known {
			return value
		}
	}
	return text
}

func withText(submitted []wire.Option, name, text string) []wire.Option {
	options := slices.Clone(submitted)
	at := slices.IndexFunc(options, func(o wire.Option) bool { return o.Name == name })
	options[at].Value, _ = codec.Marshal(text) // a string always encodes
	return options
}

// meaning returns the value that text stands for, and whether the suggestions know it at all.
// A value stands for itself, and so does a label that several values share.
func meaning(text string, suggestions []suggestion) (value string, known bool) {
	value = text
	for _, s := range suggestions {
		offered, _ := s.Value.(string)
		labelled := s.Name == strings.TrimSpace(text)
		if offered == text || labelled && known && offered != value {
			return text, true
		}
		if labelled {
			value, known = offered, true
		}
	}
	return value, known
}
