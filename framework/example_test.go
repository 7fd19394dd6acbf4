package framework_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
)

type shop struct {
	ids framework.ComponentIdGenerator
}

var shopPlugin = framework.Plugin{Name: "shop", Commands: []any{func() *shop { return &shop{} }}}

func (s *shop) Setup(ids framework.ComponentIdGenerator) []framework.Route {
	s.ids = ids
	return []framework.Route{
		framework.Group("shop", "The server's shop",
			framework.Slash("buy", "Buy something", s.buy, framework.Autocomplete("item", s.items)).
				Cooldown(3, time.Minute, framework.PerUser),
			framework.Slash("review", "Review an item", s.openReview),
		).GuildOnly().Ephemeral(),
		framework.Select(s.deliver),
		framework.Modal(s.saveReview),
	}
}

type buyOptions struct {
	Item  string        `desc:"What to buy" max:"50"`
	Count int           `desc:"How many" min:"1" max:"10" default:"1"`
	For   *discord.User `desc:"Who gets it"`
}

var stock = []string{"apple", "apricot", "pear"}

func (s *shop) items(_ context.Context, e *framework.AutocompleteEvent, _ buyOptions) ([]framework.Choice[string], error) {
	var choices []framework.Choice[string]
	for _, item := range stock {
		if strings.HasPrefix(item, e.Text()) {
			choices = append(choices, framework.Choice[string]{Name: item, Value: item})
		}
	}
	return choices, nil
}

type order struct {
	Item  string `json:"item"`
	Count int    `json:"count"`
}

func (order) Kind() string { return "shop.order" }

func (s *shop) buy(ctx context.Context, e *framework.SlashEvent, o buyOptions) error {
	if o.Item == "durian" {
		return framework.Refuse("We don't sell those.")
	}
	ids := s.ids.With(framework.Policy{OnlyUser: e.User().ID, SingleUse: true, Lifespan: framework.Within(10 * time.Minute)})
	return e.Reply(ctx, discord.MessageCreate{Content: "Where to?"}.AddActionRow(
		discord.NewChannelSelectMenu(ids.Generate(order{Item: o.Item, Count: o.Count}), "Pick a channel"),
	))
}

func (s *shop) deliver(ctx context.Context, e *framework.ComponentEvent, o order, to []discord.ResolvedChannel) error {
	return e.Finish(ctx, fmt.Sprintf("Sent %d × %s to #%s.", o.Count, o.Item, to[0].Name))
}

type review struct {
	Shop    string  `json:"shop"` // no label: hidden state
	Stars   int     `label:"Rating" choices:"1=Poor,3=Fine,5=Great" style:"radio"`
	Comment *string `label:"Comment" style:"paragraph" max:"500"`
}

func (review) Kind() string { return "shop.review" }

func (s *shop) openReview(ctx context.Context, e *framework.SlashEvent, _ struct{}) error {
	return e.OpenModal(ctx, "Your review", review{Shop: "fruit", Stars: 3})
}

func (s *shop) saveReview(ctx context.Context, e *framework.ModalEvent, r review) error {
	return e.Say(ctx, fmt.Sprintf("%d stars for the %s shop.", r.Stars, r.Shop))
}

// A plugin with subcommands, autocomplete, a select menu and a modal. Pass it to app.Main to run it.
func Example() {
	t := bottest.NewExample()
	defer t.End()
	b := bottest.New(t, shopPlugin)
	ann := b.User("ann")

	fmt.Println(ann.Slash("shop buy", bottest.Options{"item": "durian"}).Text())
	menu := ann.Slash("shop buy", bottest.Options{"item": "pear", "count": 2})
	fmt.Println(menu.Text())
	b.Restart()
	fmt.Println(ann.Select(menu, b.ChannelID.String()).Text())
	// Output:
	// We don't sell those.
	// Where to?
	// Sent 2 × pear to #general.
}

func ExampleRoute_String() {
	for _, route := range new(shop).Setup(framework.ComponentIdGenerator{}) {
		fmt.Println(route)
	}
	// Output:
	// /shop
	// shop.order
	// shop.review
}

func TestShop(t *testing.T) {
	t.Parallel()
	b := bottest.New(t, shopPlugin)
	ann := b.User("ann")

	menu := ann.Slash("shop buy", bottest.Options{"item": "pear", "count": 2}).WantPrivate()
	b.Restart()
	ann.Select(menu, b.ChannelID.String()).WantText("Sent 2 × pear to #general.")

	form := ann.Slash("shop review")
	ann.Submit(form, bottest.Options{"stars": 5}).WantText("5 stars for the fruit shop.")

	menu = ann.Slash("shop buy", bottest.Options{"item": "apple"})
	b.Skip(11 * time.Minute)
	if !menu.Component("Pick a channel").Disabled {
		t.Error("the menu outlived its deadline")
	}
	if choices := ann.Autocomplete("shop buy", "item", bottest.Options{"item": "ap"}); len(choices) != 2 {
		t.Errorf("suggested %v", choices)
	}
}
