package componentstore

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
)

// unbindLimit bounds the bindings that one batch of edits undoes. A longer history goes over several edits.
const unbindLimit = 5000

// nowhereShown is true of a row of component_ids that no message shows, as far as is known, and that no send may.
const nowhereShown = `NOT EXISTS (SELECT 1 FROM component_messages shown WHERE shown.uuid = component_ids.uuid)
	AND NOT EXISTS (SELECT 1 FROM component_sends sent WHERE sent.uuid = component_ids.uuid)`

// traits are what binding needs to know of a stored ID.
type traits struct{ timed, permanent, unshown, held bool }

func (r report) binds() bool { return r.ID != 0 && r.outcome != Refused }

// writeReports stores what the reports say of the IDs that exist, and returns the traits of those.
// Their order does not matter: other processes' reports arrive in any order, too.
func writeReports(ctx context.Context, tx querier, reports []report, now int64, order orderClock) (map[string]traits, error) {
	stored, err := readTraits(ctx, tx, reports)
	if err != nil {
		return nil, err
	}
	var (
		bindings       = map[binding]report{}
		edits          = map[uint64]int64{}
		statements     []string
		shown, dropped []string
	)
	for _, r := range reports {
		if r.ended != 0 {
			r.began, r.ended = r.began+order.offset, r.ended+order.offset
		}
		if r.outcome == Edited {
			edits[r.ID] = max(edits[r.ID], r.began)
		}
		for _, id := range r.uuids {
			if was, exists := stored[id]; exists && r.binds() {
				key := binding{id, r.ID}
				bindings[key] = r.over(bindings[key])
				if was.unshown && r.ended != 0 { // not for a sighting, which may be a click that was on its way
					shown = append(shown, id)
				}
			}
		}
		switch {
		case len(r.uuids) == 0:
		case r.outcome == Unknown && r.ID == 0:
			statements = append(statements, holdSQL(textList(r.uuids), quote(cmp.Or(r.hold, fmt.Sprint(r.began-order.offset)))))
		case r.hold != "":
			statements = append(statements, "DELETE FROM component_sends WHERE uuid IN "+textList(r.uuids)+" AND send = "+quote(r.hold))
		}
		if r.outcome == Refused {
			dropped = append(dropped, r.uuids...)
		}
	}
	if len(shown) > 0 {
		statements = append(statements, showSQL(textList(shown)))
	}
	horizon := order.horizon()
	for _, statement := range append(statements, bindSQL(bindings, stored, now, horizon)...) {
		if _, err := tx.ExecContext(ctx, statement); err != nil {
			return nil, err
		}
	}
	replaced, err := unbindReplaced(ctx, tx, edits, horizon)
	if dropped = append(dropped, replaced...); err == nil && len(dropped) > 0 {
		// An equality on the lifespan would tempt SQLite to read every permanent ID.
		_, err = tx.ExecContext(ctx, fmt.Sprintf(
			"UPDATE component_ids SET unshown = TRUE, last_used = %s WHERE uuid IN %s AND lifespan <> %s AND %s",
			timestamp(now), textList(dropped), quote(string(Regular)), nowhereShown))
	}
	return stored, err
}

func readTraits(ctx context.Context, tx querier, reports []report) (map[string]traits, error) {
	var ids []string
	for _, r := range reports {
		ids = append(ids, r.uuids...)
	}
	stored := make(map[string]traits, len(ids))
	if len(ids) == 0 {
		return stored, nil
	}
	var id string
	var t traits
	return stored, eachRow(ctx, tx, `SELECT uuid, deadline IS NOT NULL, lifespan <> `+quote(string(Regular))+`, unshown IS NOT NULL,
			EXISTS (SELECT 1 FROM component_sends sent WHERE sent.uuid = component_ids.uuid)
		FROM component_ids WHERE uuid IN `+textList(ids),
		[]any{&id, &t.timed, &t.permanent, &t.unshown, &t.held}, func() { stored[id] = t })
}

// over fills in what r does not know from another report of the same binding.
func (r report) over(other report) report {
	r.GuildID, r.ChannelID = cmp.Or(r.GuildID, other.GuildID), cmp.Or(r.ChannelID, other.ChannelID)
	r.ApplicationID = cmp.Or(r.ApplicationID, other.ApplicationID)
	r.Private, r.ended = r.Private || other.Private, max(r.ended, other.ended)
	if r.Token == "" || r.TokenExpires.Before(other.TokenExpires) {
		r.Token, r.TokenExpires = other.Token, other.TokenExpires
	}
	return r
}

func bindSQL(bindings map[binding]report, stored map[string]traits, now, horizon int64) (statements []string) {
	if len(bindings) == 0 {
		return nil
	}
	var rows tuples
	for key, r := range bindings {
		if stored[key.uuid].held && r.ended == 0 {
			// A message that nobody knew of is where a send with an unknown outcome went.
			statements = append(statements, fmt.Sprintf(`DELETE FROM component_sends
				WHERE uuid = %[1]s AND send = (SELECT min(send) FROM component_sends WHERE uuid = %[1]s)
				AND NOT EXISTS (SELECT 1 FROM component_messages WHERE uuid = %[1]s AND message_id = %[2]d)`, quote(key.uuid), int64(r.ID)))
		}
		var expires, sender, checked int64
		if stored[key.uuid].permanent && !r.Private {
			sender, checked = int64(r.ApplicationID), now
		}
		if !stored[key.uuid].timed {
			r.Token, r.Private = "", false
		} else if r.Token != "" && !r.TokenExpires.IsZero() {
			expires = r.TokenExpires.UnixMilli()
		}
		rows.row().text(key.uuid).number(int64(r.ID)).number(int64(r.ChannelID)).number(int64(r.GuildID)).
			number(r.ended).text(r.Token).number(expires).flag(r.Private).number(sender).number(checked)
	}
	const newerToken = "excluded.token IS NOT NULL AND coalesce(excluded.token_expires, 0) >= coalesce(bound.token_expires, 0)"
	return append(statements, fmt.Sprintf(`INSERT INTO component_messages AS bound
			(uuid, message_id, channel_id, guild_id, shown_at, token, token_expires, private, application_id, checked_at)
		VALUES %s ON CONFLICT (uuid, message_id) DO UPDATE SET
			channel_id = coalesce(excluded.channel_id, bound.channel_id),
			guild_id = coalesce(excluded.guild_id, bound.guild_id),
			private = coalesce(excluded.private, bound.private),
			application_id = coalesce(excluded.application_id, bound.application_id),
			shown_at = CASE WHEN bound.shown_at BETWEEN coalesce(excluded.shown_at, 0) AND %[2]d THEN bound.shown_at ELSE excluded.shown_at END,
			token = CASE WHEN %[3]s THEN excluded.token ELSE bound.token END,
			token_expires = CASE WHEN %[3]s THEN excluded.token_expires ELSE bound.token_expires END
		WHERE excluded.shown_at IS NOT NULL OR excluded.token <> coalesce(bound.token, '')
			OR excluded.channel_id <> coalesce(bound.channel_id, 0) OR excluded.guild_id <> coalesce(bound.guild_id, 0)`,
		rows.String(), horizon, newerToken))
}

// unbindReplaced deletes the bindings that were confirmed before an edit of their message began, and returns their IDs.
// Of edits that overlap nobody knows which came last, so the IDs of both stay until the next.
func unbindReplaced(ctx context.Context, tx querier, began map[uint64]int64, horizon int64) ([]string, error) {
	if len(began) == 0 {
		return nil, nil
	}
	var messages tuples
	messages.row()
	var cases []byte
	for _, message := range slices.Sorted(maps.Keys(began)) {
		messages.number(int64(message))
		cases = fmt.Appendf(cases, " WHEN %d THEN %d", int64(message), began[message]+1)
	}
	return column[string](ctx, tx, fmt.Sprintf(`DELETE FROM component_messages WHERE (uuid, message_id) IN (
		SELECT uuid, message_id FROM component_messages
		WHERE message_id IN %s AND coalesce(shown_at, 0) NOT BETWEEN CASE message_id%s END AND %d LIMIT %d) RETURNING uuid`,
		messages.String(), cases, horizon, unbindLimit))
}
