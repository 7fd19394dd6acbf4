package emulator

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

var _ = covers(area{
	name: "Search",
	routes: routes{
		"GET /guilds/{guild}/messages/search":    (*Discord).searchMessages,
		"GET /channels/{channel}/threads/search": (*Discord).searchThreads,
	},
})

// search holds the parameters that both searches take. Results are ordered by ID.
type search struct {
	words         []string
	after, before ID
	offset, limit int
	ascending     bool
}

func (c *call) search(f *form, text, order string) search {
	if c.request.URL.Query().Get("sort_by") == order {
		c.query("sort_by") // any other order stays unread, and so uncovered
	}
	return search{
		words: words(c.query(text)), after: cmp.Or(c.ids(f, "min_id")...), before: cmp.Or(c.ids(f, "max_id")...),
		offset: c.number(f, "offset", 0, 0, 9975), limit: c.number(f, "limit", 25, 1, 25), ascending: c.query("sort_order") == "asc",
	}
}

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
}

func (s search) matches(id ID, text string) bool {
	if id <= s.after || s.before != 0 && id >= s.before {
		return false
	}
	held := words(text)
	return !slices.ContainsFunc(s.words, func(word string) bool { return !slices.Contains(held, word) })
}

// from orders what was found and skips the offset.
func (s search) from(found []ID) []ID {
	if slices.Sort(found); !s.ascending {
		slices.Reverse(found)
	}
	return found[min(s.offset, len(found)):]
}

// anyOf reports whether a filter is absent or holds one of the IDs.
func anyOf(filter []ID, ids ...ID) bool {
	return len(filter) == 0 || slices.ContainsFunc(ids, func(id ID) bool { return slices.Contains(filter, id) })
}

func (d *Discord) searchMessages(c *call) (any, error) {
	g, err := d.guildFor(c, 0)
	if err != nil {
		return nil, err
	}
	if d.config.DisallowedIntents.has(IntentMessageContent) {
		return nil, errMissingAccess
	}
	var f form
	s, pinned, nsfw := c.search(&f, "content", "timestamp"), c.query("pinned") != "", c.flag("include_nsfw")
	channels, authors, mentions := c.ids(&f, "channel_id"), c.ids(&f, "author_id"), c.ids(&f, "mentions")
	var found []ID
	for _, ch := range d.guildChannels(g, func(ch *channel) bool {
		return anyOf(channels, ch.ID) && (nsfw || !ch.NSFW) && d.permissionsIn(ch, d.bot.ID).Has(ReadMessageHistory)
	}) {
		for _, id := range ch.public {
			m := d.messages[id]
			if s.matches(id, m.Text()) && anyOf(authors, m.Author.ID) && (!pinned || m.Pinned == c.flag("pinned")) &&
				anyOf(mentions, mapped(m.Mentions, func(u User) ID { return u.ID })...) {
				found = append(found, id)
			}
		}
	}
	type hit struct {
		wireMessage
		Hit bool `json:"hit"`
	}
	rest := s.from(found)
	hits := mapped(rest[:min(s.limit, len(rest))], func(id ID) []hit {
		m := d.wireMessage(d.messages[id])
		m.Reactions = nil
		return []hit{{m, true}}
	})
	return object{"messages": hits, "total_results": len(found), "doing_deep_historical_index": false}, f.err()
}

func (d *Discord) searchThreads(c *call) (any, error) {
	threads, err := d.threadsFor(c, ReadMessageHistory)
	if err != nil {
		return nil, err
	}
	var f form
	s, tags, byState, all := c.search(&f, "name", "creation_time"), c.ids(&f, "tag"), c.query("archived") != "", c.query("tag_setting") == "match_all"
	var found []ID
	for _, ch := range threads {
		lacksOne := slices.ContainsFunc(tags, func(tag ID) bool { return !slices.Contains(ch.AppliedTags, tag) })
		if s.matches(ch.ID, ch.Name) && anyOf(tags, ch.AppliedTags...) && (!all || !lacksOne) && (!byState || ch.Archived == c.flag("archived")) {
			found = append(found, ch.ID)
		}
	}
	out := d.threadPage(mapped(s.from(found), func(id ID) *channel { return d.channels[id] }), s.limit)
	out["total_results"] = len(found)
	return out, f.err()
}
