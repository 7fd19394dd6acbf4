package host

import (
	"context"
	"time"

	"github.com/buttonwood-go/buttonwood/internal/database"
)

// shareRateLimit has the processes on one PostgreSQL database keep to Discord's global limit together.
func (b *Bot) shareRateLimit() {
	if database.IsPostgres(b.services.DB) {
		b.services.Client.Share(b.recordRequest)
	}
}

// recordRequest is a ratelimit.Ledger. It takes a time in the future for one long past, in case the clock was set back.
func (b *Bot) recordRequest(ctx context.Context, most int, window time.Duration) (bool, error) {
	result, err := b.services.DB.ExecContext(ctx, `INSERT INTO recent_requests AS r VALUES (?, ARRAY[clock_timestamp()])
		ON CONFLICT (application_id) DO UPDATE SET sent = clock_timestamp() || r.sent[1:63]
		WHERE coalesce(abs(extract(epoch FROM clock_timestamp() - r.sent[?])) > ?, true)`,
		int64(b.services.Client.ApplicationID()), most, window.Seconds())
	if err != nil {
		return false, err
	}
	recorded, err := result.RowsAffected()
	return recorded > 0, err
}
