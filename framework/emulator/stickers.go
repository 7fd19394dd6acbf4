package emulator

import (
	"bytes"
	"cmp"
	"net/http"
	"slices"
)

var _ = covers(area{
	name: "Stickers",
	routes: routes{
		"GET /stickers/{sticker}":                   (*Discord).getSticker,
		"GET /guilds/{guild}/stickers":              (*Discord).listStickers,
		"POST /guilds/{guild}/stickers":             (*Discord).postSticker,
		"GET /guilds/{guild}/stickers/{sticker}":    (*Discord).getGuildSticker,
		"PATCH /guilds/{guild}/stickers/{sticker}":  (*Discord).patchSticker,
		"DELETE /guilds/{guild}/stickers/{sticker}": (*Discord).deleteSticker,
	},
	events: []string{"GUILD_STICKERS_UPDATE"},
})

const (
	maxStickers    = 5
	maxStickerSize = 512 << 10
	stickerPNG     = 1
	stickerAPNG    = 2
	stickerGIF     = 4
)

var (
	errUnknownSticker  = &apiError{status: 404, code: 10060, message: "Unknown Sticker"}
	errTooManyStickers = &apiError{status: 400, code: 30039, message: "Maximum number of stickers reached (5)"}
	errStickerFile     = &apiError{status: 400, code: 50046, message: "Invalid file uploaded"}
	errStickerEdit     = &apiError{status: 400, code: 50080, message: "Cannot edit stickers within a message"}
	errInvalidSticker  = &apiError{status: 400, code: 50081, message: "Invalid sticker sent"}
)

// Sticker is a guild's sticker. Its picture is not kept.
type Sticker struct {
	ID          ID     `json:"id"`
	GuildID     ID     `json:"guild_id"`
	Name        string `json:"name"`
	Description string `json:"description"`
	Tags        string `json:"tags"`
	Format      int    `json:"format_type"`
	CreatorID   ID     `json:"creator_id"`
}

// AddSticker gives a guild a sticker, as its owner would.
func (d *Discord) AddSticker(guildID ID, name string) (sticker Sticker, err error) {
	err = d.changeGuild(guildID, func(g *guild) error {
		sticker = Sticker{ID: d.newID(), GuildID: g.id, Name: name, Tags: name, Format: stickerPNG, CreatorID: g.ownerID}
		d.setStickers(g, append(d.stickers, sticker))
		return nil
	})
	return sticker, err
}

func (d *Discord) sticker(id ID) (Sticker, bool) {
	return find(d.stickers, func(s Sticker) bool { return s.ID == id })
}

func (d *Discord) setStickers(g *guild, all []Sticker) {
	d.stickers = all
	d.guildEvent(g, IntentExpressions, "GUILD_STICKERS_UPDATE", object{"guild_id": g.id, "stickers": d.wireStickers(g)})
}

func (d *Discord) wireStickers(g *guild) []object {
	return mapped(without(d.stickers, func(s Sticker) bool { return s.GuildID != g.id }), d.wireSticker)
}

func (d *Discord) wireSticker(s Sticker) object {
	const ofGuild = 2
	out := object{"id": s.ID, "guild_id": s.GuildID, "type": ofGuild, "name": s.Name, "description": s.Description, "tags": s.Tags, "format_type": s.Format, "available": true}
	return d.credited(d.guilds[s.GuildID], out, s.CreatorID)
}

// stick puts stickers on a draft. A bot can use only those of the channel's guild.
func (d *Discord) stick(m *message, ids []ID) error {
	var f form
	f.count("sticker_ids", len(ids), 0, 3)
	for _, id := range ids {
		s, ok := d.sticker(id)
		if !ok || s.GuildID != m.GuildID && (m.Author.Bot || !d.permissionsIn(m.channel, m.Author.ID).Has(UseExternalStickers)) {
			return errInvalidSticker
		}
		m.Stickers = append(m.Stickers, s)
	}
	return f.err()
}

func (d *Discord) getSticker(c *call) (any, error) {
	s, ok := d.sticker(c.id("sticker"))
	if !ok {
		return nil, errUnknownSticker
	}
	return d.wireSticker(s), nil
}

func (d *Discord) listStickers(c *call) (any, error) {
	g, err := d.guildFor(c, 0)
	if err != nil {
		return nil, err
	}
	return d.wireStickers(g), nil
}

// stickerFor is the guild and sticker in the path, if the bot may read them or, with change, alter them.
func (d *Discord) stickerFor(c *call, change bool) (*guild, Sticker, error) {
	g, err := d.guildFor(c, 0)
	s, _ := d.sticker(c.id("sticker"))
	switch {
	case err != nil:
	case s.GuildID != g.id:
		err = errUnknownSticker
	case change:
		err = d.mayAlterExpression(g, s.CreatorID)
	}
	return g, s, err
}

func (d *Discord) getGuildSticker(c *call) (any, error) {
	_, s, err := d.stickerFor(c, false)
	if err != nil {
		return nil, err
	}
	return d.wireSticker(s), nil
}

// stickerFrom is s with the request's changes.
func stickerFrom(c *call, s Sticker) (Sticker, error) {
	var body struct {
		Name        optional[string] `json:"name"`
		Description optional[string] `json:"description"`
		Tags        optional[string] `json:"tags"`
	}
	if err := c.decode(&body); err != nil {
		return s, err
	}
	body.Name.assign(&s.Name)
	body.Description.assign(&s.Description)
	body.Tags.assign(&s.Tags)
	var f form
	f.text("name", s.Name, 2, 30)
	f.text("description", s.Description, 0, 100)
	f.text("tags", s.Tags, 1, 200)
	return s, f.err()
}

// stickerFormat is zero for what is no sticker. Lottie, which only partnered guilds may use, is among that.
func stickerFormat(uploads []upload) int {
	if len(uploads) != 1 || len(uploads[0].Data) > maxStickerSize {
		return 0
	}
	data := uploads[0].Data
	format := map[string]int{"image/png": stickerPNG, "image/gif": stickerGIF}[http.DetectContentType(data)]
	if format == stickerPNG && bytes.Contains(data, []byte("acTL")) { // the chunk that makes a PNG move
		return stickerAPNG
	}
	return format
}

func (d *Discord) postSticker(c *call) (any, error) {
	g, err := d.guildFor(c, CreateGuildExpressions)
	if err != nil {
		return nil, err
	}
	s, err := stickerFrom(c, Sticker{ID: d.newID(), GuildID: g.id, CreatorID: d.bot.ID, Format: stickerFormat(c.uploads)})
	switch {
	case err != nil:
		return nil, err
	case s.Format == 0:
		return nil, errStickerFile
	case len(d.wireStickers(g)) >= maxStickers:
		return nil, errTooManyStickers
	}
	d.setStickers(g, append(d.stickers, s))
	d.auditSticker(c, g, auditStickerCreate, nil, &s)
	return reply{http.StatusCreated, d.wireSticker(s)}, nil
}

func (d *Discord) patchSticker(c *call) (any, error) {
	g, old, err := d.stickerFor(c, true)
	if err != nil {
		return nil, err
	}
	s, err := stickerFrom(c, old)
	if err != nil {
		return nil, err
	}
	d.stickers[slices.Index(d.stickers, old)] = s
	d.setStickers(g, d.stickers)
	d.auditSticker(c, g, auditStickerUpdate, &old, &s)
	return d.wireSticker(s), nil
}

func (d *Discord) deleteSticker(c *call) (any, error) {
	g, s, err := d.stickerFor(c, true)
	if err == nil {
		d.setStickers(g, without(d.stickers, func(other Sticker) bool { return other == s }))
		d.auditSticker(c, g, auditStickerDelete, &s, nil)
	}
	return nil, err
}

func (d *Discord) auditSticker(c *call, g *guild, action AuditAction, before, after *Sticker) {
	d.audit(c, g, AuditEntry{Action: action, TargetID: cmp.Or(before, after).ID, Changes: changes(before, after, "name", "description", "tags", "format_type")})
}
