package cluster

import (
	"context"
	"slices"
)

// Leaders returns the names with the prefix that some process leads or keeps now. A name is listed from before its
// work begins until that has returned, or the process is dead. On SQLite, where there is no other process, none is.
func (c *Cluster) Leaders(ctx context.Context, prefix string) (names []string, err error) {
	if c.peers == nil {
		return nil, nil
	}
	if err := c.db.NewRaw("SELECT name FROM cluster_leaders WHERE starts_with(name, ?)", prefix).Scan(ctx, &names); err != nil {
		return nil, err
	}
	var held []int64
	err = c.db.NewRaw(`SELECT classid::bigint << 32 | objid::bigint FROM pg_locks WHERE locktype = 'advisory' AND granted AND objsubid = 1
		AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`).Scan(ctx, &held)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(names, func(name string) bool { return !slices.Contains(held, c.key("lead", name)) }), nil
}
