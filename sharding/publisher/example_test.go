package publisher_test

import (
	"context"
	"fmt"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"
	"github.com/uptrace/bun"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/sharding/publisher"
)

// orders is a plugin's service. Its constructor gets the database and the publisher.
type orders struct {
	db        *bun.DB
	publisher *publisher.Publisher
}

func (o *orders) useChannels(ctx context.Context, channels ...snowflake.ID) error {
	return o.publisher.SetChannels(ctx, "shop/orders", channels...)
}

func (o *orders) note(ctx context.Context, order, text string) error {
	return o.publisher.Publish(ctx, "shop/orders", order, publisher.Text(text))
}

func (o *orders) ship(ctx context.Context, order string) error {
	return o.db.RunInTx(ctx, nil, func(ctx context.Context, tx bun.Tx) error {
		if _, err := tx.ExecContext(ctx, "UPDATE orders SET shipped = true WHERE id = ?", order); err != nil {
			return err
		}
		shipped := discord.Embed{Title: fmt.Sprintf("Order %s shipped", order)}
		return o.publisher.PublishTx(ctx, tx, "shop/orders", order, publisher.Embed(shipped))
	})
}

// Entries of one stream reach their channel in the order in which they were published.
func ExamplePublisher_Publish() {
	t := bottest.NewExample()
	defer t.End()
	var shop orders
	b := bottest.Config{Options: fx.Populate(&shop.db, &shop.publisher)}.New(t, publisher.Plugin)

	ctx := context.Background()
	if err := shop.useChannels(ctx, snowflake.ID(b.ChannelID)); err != nil {
		fmt.Println(err)
	}
	for _, text := range []string{"Order 17 was placed.", "Order 17 was paid."} {
		if err := shop.note(ctx, "17", text); err != nil {
			fmt.Println(err)
		}
		b.Settle()
		fmt.Println(b.LastMessage(b.ChannelID).Text())
	}
	// Output:
	// Order 17 was placed.
	// Order 17 was paid.
}
