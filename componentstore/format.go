package componentstore

import (
	"database/sql"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The component_id column holds "kind:payload". SQL text cannot hold NUL, so its control picture
// stands in for it. Ordinary text is stored as it is.
var (
	payloadEscaper = strings.NewReplacer("\x00", "␀", "␀", "␛␀", "␛", "␛␛")
	kindEscaper    = strings.NewReplacer("\x00", "␀", "␀", "␛␀", "␛", "␛␛", ":", "␛;")
	unescaper      = strings.NewReplacer("␀", "\x00", "␛␀", "␀", "␛␛", "␛", "␛;", ":")
)

// controlPicture is the first two bytes of both ␀ and ␛.
const controlPicture = "\xe2\x90"

func encodeID(id ComponentId) string {
	payload := id.Payload
	if strings.Contains(payload, "\x00") || strings.Contains(payload, controlPicture) {
		payload = payloadEscaper.Replace(payload)
	}
	return kindEscaper.Replace(id.Kind) + ":" + payload
}

func decodeID(column string) ComponentId {
	kind, payload, found := strings.Cut(column, ":")
	if !found {
		kind, payload = "", column
	}
	return ComponentId{Kind: unescape(kind), Payload: unescape(payload)}
}

func unescape(s string) string {
	if !strings.Contains(s, controlPicture) {
		return s
	}
	return unescaper.Replace(s)
}

func encodeMembers(ids []uint64) string {
	var list []byte
	for i, id := range ids {
		if i > 0 {
			list = append(list, ',')
		}
		list = strconv.AppendUint(list, id, 10)
	}
	return string(list)
}

func decodeMembers(list string) ([]uint64, error) {
	if list == "" {
		return nil, nil
	}
	var ids []uint64
	for field := range strings.SplitSeq(list, ",") {
		id, err := strconv.ParseUint(strings.TrimSpace(field), 10, 64)
		if err != nil {
			return nil, err
		}
		ids = append(ids, id)
	}
	return ids, nil
}

// timeLayout is how every time in the store's tables is spelt, in UTC.
const timeLayout = "2006-01-02 15:04:05.000+00:00"

// timestamp is a SQL literal for a time in Unix milliseconds.
func timestamp(millis int64) string { return quote(fromMillis(millis).Format(timeLayout)) }

func fromMillis(millis int64) time.Time { return time.UnixMilli(millis).UTC() }

// insertRecords leaves out the policy columns if no record needs them, since parsing NULLs is not free.
func insertRecords(records []*Record) string {
	columns, withPolicy := "uuid, component_id, last_used, lifespan", slices.ContainsFunc(records, hasPolicy)
	if withPolicy {
		columns += ", deadline, user_ids, role_ids, single_use, group_name"
	}
	rows := tuples{sql: make([]byte, 0, 128*len(records))}
	for _, r := range records {
		rows.row().text(r.UUID).text(encodeID(r.ComponentId)).time(r.LastUsed).text(string(r.Lifespan))
		if withPolicy {
			rows.time(r.Deadline).text(encodeMembers(r.Users)).text(encodeMembers(r.Roles)).flag(r.SingleUse).text(r.Group)
		}
	}
	return "INSERT INTO component_ids (" + columns + ") VALUES " + rows.String()
}

func hasPolicy(r *Record) bool {
	return !r.Deadline.IsZero() || len(r.Users)+len(r.Roles) > 0 || r.SingleUse || r.Group != ""
}

func (d dialect) recordColumns() string {
	return "uuid, component_id, " + d.lastUsedMillis + ", lifespan, " + d.deadlineMillis +
		", user_ids, role_ids, single_use, group_name"
}

// scanRecord reads one row of recordColumns. Beside an error, the record has only its UUID.
func scanRecord(scan func(...any) error) (Record, error) {
	var row struct {
		uuid, id, lifespan  string
		lastUsed, deadline  sql.NullInt64
		users, roles, group sql.NullString
		singleUse           sql.NullBool
	}
	err := scan(&row.uuid, &row.id, &row.lastUsed, &row.lifespan, &row.deadline,
		&row.users, &row.roles, &row.singleUse, &row.group)
	if err != nil {
		return Record{UUID: row.uuid}, err
	}
	r := Record{
		UUID:        row.uuid,
		ComponentId: decodeID(row.id),
		Policy:      Policy{Lifespan: Lifespan(row.lifespan), SingleUse: row.singleUse.Bool, Group: row.group.String},
		LastUsed:    fromMillis(row.lastUsed.Int64),
	}
	if row.deadline.Valid {
		r.Deadline = fromMillis(row.deadline.Int64)
	}
	if r.Users, err = decodeMembers(row.users.String); err != nil {
		return Record{UUID: row.uuid}, fmt.Errorf("user_ids of %s: %w", r.UUID, err)
	}
	if r.Roles, err = decodeMembers(row.roles.String); err != nil {
		return Record{UUID: row.uuid}, fmt.Errorf("role_ids of %s: %w", r.UUID, err)
	}
	return r, nil
}
