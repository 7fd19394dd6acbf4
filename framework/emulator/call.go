package emulator

import (
	"bytes"
	"cmp"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const (
	defaultFileLimit  = 20 << 20  // for each file
	maxMessageRequest = 25 << 20  // for Create Message alone
	maxRequestSize    = 501 << 20 // the largest file that anyone may send, and its message
)

// call is a REST request being served.
type call struct {
	request      *http.Request
	header       http.Header // of the response
	log          Request
	uploads      []upload
	bodyErr      error
	replyLost    bool // a fault may keep the answer from the bot
	interaction  *Interaction
	acknowledged *Interaction // whose Done waits for this call's answer to be sent
	handOver     bool         // and for the bot to have read it
	decoded      bool         // the handler has read the body
	queried      []string     // the query parameters that it has read
}

type upload struct {
	File
	key string // the n of files[n]
}

// readBody reports false if the sender went away. What is wrong with a body is told by decode.
func (c *call) readBody(contentType string, body io.Reader) bool {
	data, err := io.ReadAll(io.LimitReader(body, maxRequestSize+1))
	if err != nil {
		return false
	}
	mediaType, params, _ := mime.ParseMediaType(contentType) // a broken one is refused below
	switch {
	case len(data) == 0:
	case len(data) > maxRequestSize || len(data) > maxMessageRequest && c.log.Route == RouteCreateMessage:
		c.bodyErr = errTooLarge
	case mediaType == "application/json":
		c.log.Body = bytes.Clone(bytes.TrimSpace(data))
	case mediaType == "multipart/form-data":
		c.bodyErr = c.readParts(multipart.NewReader(bytes.NewReader(data), params["boundary"]))
	default:
		c.bodyErr = invalid("", "CONTENT_TYPE_INVALID", "Expected the Content-Type application/json or multipart/form-data.")
	}
	return true
}

func (c *call) readParts(parts *multipart.Reader) error {
	fields := object{}
	for {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF means that the body was cut short
			if c.log.Body == nil && len(fields) > 0 { // payload_json replaces all other fields
				c.log.Body = encode(fields)
			}
			return nil
		}
		var data []byte
		if err == nil {
			data, err = io.ReadAll(part)
		}
		switch {
		case err != nil:
			return invalid("", "MULTIPART_INVALID", err.Error())
		case part.FormName() == "payload_json":
			c.log.Body = bytes.TrimSpace(data)
		case part.FileName() == "":
			fields[part.FormName()] = string(data)
		default:
			key := strings.TrimSuffix(strings.TrimPrefix(part.FormName(), "files["), "]")
			c.uploads = append(c.uploads, upload{File{Name: part.FileName(), Data: data}, key})
		}
	}
}

func (c *call) decode(into any) error {
	c.decoded = true
	if c.bodyErr != nil || len(c.log.Body) == 0 {
		return c.bodyErr
	}
	return decode(c.log.Body, into)
}

// id reads a path parameter. What is no ID gives zero, which names nothing.
func (c *call) id(name string) ID {
	id, _ := ParseID(c.request.PathValue(name))
	return id
}

// query reads a query parameter. One that no handler reads is reported as uncovered.
func (c *call) query(name string) string {
	c.queried = append(c.queried, name)
	return c.request.URL.Query().Get(name)
}

func (c *call) flag(name string) bool {
	on, _ := strconv.ParseBool(c.query(name)) // absent is false
	return on
}

// ids reads a query parameter that may be given several times.
func (c *call) ids(f *form, name string) []ID {
	c.query(name)
	return mapped(c.request.URL.Query()[name], func(text string) ID {
		id, err := ParseID(text)
		f.require(err == nil, name, "NUMBER_TYPE_COERCE", "Value is not snowflake.")
		return id
	})
}

// number reads a query parameter. One that is absent or refused gives the usual value.
func (c *call) number(f *form, name string, usual, least, most int) int {
	text := c.query(name)
	if text == "" {
		return usual
	}
	n, err := strconv.Atoi(text)
	f.require(err == nil, name, "NUMBER_TYPE_COERCE", "Value is not int.")
	if f.number(name, n, least, most); n < least || n > most {
		return usual
	}
	return n
}

// cutoff pages by time. The zero value admits everything.
type cutoff time.Time

// admits compares at the precision of the timestamps that the bot has seen.
func (c cutoff) admits(t time.Time) bool {
	return time.Time(c).IsZero() || t.Truncate(time.Microsecond).Before(time.Time(c))
}

func (c *call) instant(f *form, name string) cutoff {
	text := c.query(name)
	t, err := time.Parse(time.RFC3339, text)
	f.require(err == nil || text == "", name, "DATE_TIME_TYPE_PARSE", "Could not parse the timestamp. Should be ISO8601.")
	return cutoff(t)
}

type page struct {
	limit                 int
	before, after, around ID
	forward               bool // "after" was given, if only as zero
}

func (c *call) page(usual, most int) (page, error) {
	var f form
	p := page{
		limit: c.number(&f, "limit", usual, 1, most), forward: c.query("after") != "",
		before: cmp.Or(c.ids(&f, "before")...), after: cmp.Or(c.ids(&f, "after")...), around: cmp.Or(c.ids(&f, "around")...),
	}
	return p, f.err()
}

// of pages upwards from the lowest ID, unless "before" was given.
func (p page) of(ids idSet) idSet {
	if p.before != 0 {
		return ids.before(p.before, p.limit)
	}
	return ids.after(p.after, p.limit)
}

// guildFor is the guild in the path, if the bot is in it and has the permissions.
func (d *Discord) guildFor(c *call, needed Permissions) (*guild, error) {
	g := d.guilds[c.id("guild")]
	switch {
	case g == nil || !d.botGuilds.has(g.id):
		return nil, errUnknownGuild
	case !g.permissions(d.bot.ID).Has(needed):
		return nil, errMissingPermissions
	}
	return g, d.secondFactor(g, needed)
}

// channelFor is the channel in the path, if the bot can see it and has the permissions.
func (d *Discord) channelFor(c *call, needed Permissions) (*channel, error) {
	ch := d.channels[c.id("channel")]
	if ch == nil {
		return nil, errUnknownChannel
	}
	switch held := d.permissionsIn(ch, d.bot.ID); {
	case held == 0:
		return nil, errMissingAccess
	case held.Has(needed):
		return ch, d.secondFactor(ch.guild, needed)
	case ch.guild == nil:
		return nil, errNotInDM
	}
	return nil, errMissingPermissions
}

// historyFor is channelFor for the routes that reach its messages.
func (d *Discord) historyFor(c *call, needed Permissions) (*channel, error) {
	if ch := d.channels[c.id("channel")]; ch != nil && !d.reads(ch, d.bot.ID) {
		return nil, errMissingAccess
	}
	return d.channelFor(c, needed)
}

// messageFor is the message in the path. Private messages do not exist for channel routes.
func (d *Discord) messageFor(c *call, needed Permissions) (*message, error) {
	ch, err := d.historyFor(c, needed)
	if err != nil {
		return nil, err
	}
	if !ch.public.has(c.id("message")) {
		return nil, errUnknownMessage
	}
	return d.messages[c.id("message")], nil
}
