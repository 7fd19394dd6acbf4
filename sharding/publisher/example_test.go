package publisher_test

import (
	"context"
	"fmt"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"
	"github.com/uptrace/bun"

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
