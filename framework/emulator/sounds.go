package emulator

import (
	"cmp"
	"net/http"
)

var _ = covers(area{
	name: "Soundboard",
	routes: routes{
		"GET /guilds/{guild}/soundboard-sounds":            (*Discord).listSounds,
		"POST /guilds/{guild}/soundboard-sounds":           (*Discord).postSound,
		"GET /guilds/{guild}/soundboard-sounds/{sound}":    (*Discord).getSound,
		"PATCH /guilds/{guild}/soundboard-sounds/{sound}":  (*Discord).patchSound,
		"DELETE /guilds/{guild}/soundboard-sounds/{sound}": (*Discord).removeSound,
		"POST /channels/{channel}/send-soundboard-sound":   (*Discord).playSound,
	},
	events: []string{
		"GUILD_SOUNDBOARD_SOUND_CREATE", "GUILD_SOUNDBOARD_SOUND_UPDATE", "GUILD_SOUNDBOARD_SOUND_DELETE",
		"SOUNDBOARD_SOUNDS", "VOICE_CHANNEL_EFFECT_SEND",
	},
})

var (
	errUnknownSound  = &apiError{status: 404, code: 10097, message: "Unknown Sound"}
	errTooManySounds = &apiError{status: 400, code: 30045, message: "Maximum number of soundboard sounds reached (8)"}
	errSilenced      = &apiError{status: 400, code: 50167, message: "Cannot send voice effect when user is server muted, deafened or suppressed"}
	errNotInChannel  = &apiError{status: 400, code: 50168, message: "User must be in voice channel to send voice channel effect"}
	auditedSound     = []string{"name", "volume", "emoji_id", "emoji_name"}
)

// sound is a sound on a guild's soundboard, without its audio. Only the bot makes them.
type sound struct {
	ID      ID      `json:"sound_id"`
	GuildID ID      `json:"guild_id"`
	Name    string  `json:"name"`
	Volume  float64 `json:"volume"`
	TagEmoji
}

func (s sound) wire() object {
	return object{"sound_id": s.ID, "guild_id": s.GuildID, "name": s.Name, "volume": s.Volume, "emoji_id": s.EmojiID, "emoji_name": s.EmojiName, "available": true}
}

func (g *guild) wireSounds() []object { return mapped(inOrder(g.sounds), sound.wire) }

type soundRequest struct {
	Guilds []ID `json:"guild_ids"`
}

func (d *Discord) sendSounds(r *receiver, request soundRequest) error {
	for _, id := range request.Guilds {
		g, err := d.guildOn(r, id)
		if err != nil {
			return err
		}
		if g != nil {
			r.send("SOUNDBOARD_SOUNDS", encode(object{"guild_id": id, "soundboard_sounds": g.wireSounds()}))
		}
	}
	return nil
}

func (d *Discord) listSounds(c *call) (any, error) {
	g, err := d.guildFor(c, 0)
	if err != nil {
		return nil, err
	}
	return object{"items": mapped(g.wireSounds(), func(s object) object { return d.credited(g, s, d.bot.ID) })}, nil
}

func (d *Discord) soundFor(c *call) (*guild, sound, error) {
	g, err := d.guildFor(c, 0)
	if err != nil {
		return nil, sound{}, err
	}
	s, ok := g.sounds[c.id("sound")]
	if !ok {
		return nil, s, errUnknownSound
	}
	return g, s, nil
}

func (d *Discord) getSound(c *call) (any, error) {
	g, s, err := d.soundFor(c)
	if err != nil {
		return nil, err
	}
	return d.credited(g, s.wire(), d.bot.ID), nil
}

type soundBody struct {
	Name      optional[string]  `json:"name"`
	Volume    *float64          `json:"volume"`
	EmojiID   optional[ID]      `json:"emoji_id"`
	EmojiName optional[*string] `json:"emoji_name"`
}

func (b soundBody) apply(f *form, s sound) sound {
	b.Name.assign(&s.Name)
	b.EmojiID.assign(&s.EmojiID)
	b.EmojiName.assign(&s.EmojiName)
	s.Volume = valueOr(b.Volume, s.Volume)
	f.text("name", s.Name, 2, 32)
	f.require(s.Volume >= 0 && s.Volume <= 1, "volume", "NUMBER_TYPE_MAX", "Must be from 0 to 1.")
	return s
}

func (d *Discord) postSound(c *call) (any, error) {
	var body struct {
		soundBody
		Sound string `json:"sound"`
	}
	g, err := d.guildWithBody(c, CreateGuildExpressions, &body)
	if err != nil {
		return nil, err
	}
	var f form
	f.data("sound", body.Sound, 512<<10)
	s := body.apply(&f, sound{GuildID: g.id, Volume: 1})
	switch {
	case len(f) > 0:
		return nil, f.err()
	case len(g.sounds) >= 8:
		return nil, errTooManySounds
	}
	s.ID = d.newID()
	g.sounds[s.ID] = s
	d.guildEvent(g, IntentExpressions, "GUILD_SOUNDBOARD_SOUND_CREATE", s.wire())
	d.audit(c, g, AuditEntry{Action: auditSoundCreate, TargetID: s.ID, Changes: changes(nil, s, auditedSound...)})
	return reply{http.StatusCreated, d.credited(g, s.wire(), d.bot.ID)}, nil
}

func (d *Discord) patchSound(c *call) (any, error) {
	var body soundBody
	g, old, err := d.soundFor(c)
	if err == nil {
		err = cmp.Or(d.mayAlterExpression(g, d.bot.ID), c.decode(&body))
	}
	var f form
	s := body.apply(&f, old)
	if err := cmp.Or(err, f.err()); err != nil {
		return nil, err
	}
	g.sounds[s.ID] = s
	d.guildEvent(g, IntentExpressions, "GUILD_SOUNDBOARD_SOUND_UPDATE", s.wire())
	d.audit(c, g, AuditEntry{Action: auditSoundUpdate, TargetID: s.ID, Changes: changes(old, s, auditedSound...)})
	return d.credited(g, s.wire(), d.bot.ID), nil
}

func (d *Discord) removeSound(c *call) (any, error) {
	g, s, err := d.soundFor(c)
	if err == nil {
		err = d.mayAlterExpression(g, d.bot.ID)
	}
	if err != nil {
		return nil, err
	}
	delete(g.sounds, s.ID)
	d.guildEvent(g, IntentExpressions, "GUILD_SOUNDBOARD_SOUND_DELETE", object{"guild_id": g.id, "sound_id": s.ID})
	d.audit(c, g, AuditEntry{Action: auditSoundDelete, TargetID: s.ID, Changes: changes(s, nil, auditedSound...)})
	return nil, nil
}

func (d *Discord) playSound(c *call) (any, error) {
	var body struct {
		Sound  ID `json:"sound_id"`
		Source ID `json:"source_guild_id"`
	}
	ch, err := d.channelFor(c, Speak|UseSoundboard)
	if err := cmp.Or(err, c.decode(&body)); err != nil {
		return nil, err
	}
	g, source := ch.guild, ch.guild
	if d.botGuilds.has(body.Source) {
		source = d.guilds[body.Source]
	}
	s, known := source.sounds[body.Sound]
	switch state, member := g.voice[d.bot.ID], g.members[d.bot.ID]; {
	case !known:
		return nil, errUnknownSound
	case source != g && !d.botMay(ch.ID, UseExternalSounds):
		return nil, errMissingPermissions
	case state.ChannelID != ch.ID:
		return nil, errNotInChannel
	case state.SelfDeaf || state.Suppress || member.Mute || member.Deaf:
		return nil, errSilenced
	}
	d.guildEvent(g, IntentVoiceStates, "VOICE_CHANNEL_EFFECT_SEND", object{
		"guild_id": g.id, "channel_id": ch.ID, "user_id": d.bot.ID, "sound_id": s.ID, "sound_volume": s.Volume,
	})
	return nil, nil
}
