package emulator

import "slices"

var _ = covers(area{
	name: "Threads and forums",
	routes: routes{
		"GET /guilds/{guild}/threads/active":                         (*Discord).listActiveThreads,
		"GET /channels/{channel}/threads/archived/public":            listArchived(false, ReadMessageHistory),
		"GET /channels/{channel}/threads/archived/private":           listArchived(true, ReadMessageHistory|ManageThreads),
		"GET /channels/{channel}/users/@me/threads/archived/private": (*Discord).listJoinedArchived,
	},
})

func (d *Discord) activeThreads(g *guild) []*channel {
	return d.guildChannels(g, func(ch *channel) bool { return ch.Type.IsThread() && !ch.Archived && d.botSees(ch) })
}

// wireThreads lists threads, and the bot's membership of each that it has joined.
func (d *Discord) wireThreads(threads []*channel) object {
	joined := without(threads, func(ch *channel) bool { return !ch.members.has(d.bot.ID) })
	return object{
		"threads": mapped(threads, d.wireChannel),
		"members": mapped(joined, func(ch *channel) object { return ch.wireThreadMember(d.bot.ID) }),
	}
}

func (d *Discord) threadPage(threads []*channel, limit int) object {
	out := d.wireThreads(threads[:min(limit, len(threads))])
	out["has_more"] = len(threads) > limit
	return out
}

// threadsFor is the threads that the bot can see in the channel in the path, newest first.
func (d *Discord) threadsFor(c *call, needed Permissions) ([]*channel, error) {
	parent, err := d.channelFor(c, needed)
	if err != nil {
		return nil, err
	}
	if !parent.Type.holdsThreads() {
		return nil, errChannelType
	}
	threads := without(d.children(parent), func(ch *channel) bool { return !d.botSees(ch) })
	slices.Reverse(threads)
	return threads, nil
}

func (d *Discord) listActiveThreads(c *call) (any, error) {
	g, err := d.guildFor(c, 0)
	if err != nil {
		return nil, err
	}
	threads := d.activeThreads(g)
	slices.Reverse(threads)
	return d.threadPage(threads, len(threads)), nil
}

func listArchived(private bool, needed Permissions) handler {
	return func(d *Discord, c *call) (any, error) {
		threads, err := d.threadsFor(c, needed)
		if err != nil {
			return nil, err
		}
		var f form
		before, limit := c.instant(&f, "before"), c.number(&f, "limit", 50, 2, 100)
		threads = without(threads, func(ch *channel) bool {
			return !ch.Archived || (ch.Type == ChannelPrivateThread) != private || !before.admits(ch.archivedAt)
		})
		slices.SortStableFunc(threads, func(a, b *channel) int { return b.archivedAt.Compare(a.archivedAt) })
		return d.threadPage(threads, limit), f.err()
	}
}

func (d *Discord) listJoinedArchived(c *call) (any, error) {
	threads, err := d.threadsFor(c, ReadMessageHistory)
	if err != nil {
		return nil, err
	}
	p, err := c.page(50, 100)
	if err != nil {
		return nil, err
	}
	return d.threadPage(without(threads, func(ch *channel) bool {
		return !ch.Archived || ch.Type != ChannelPrivateThread || !ch.members.has(d.bot.ID) || p.before != 0 && ch.ID >= p.before
	}), p.limit), nil
}
