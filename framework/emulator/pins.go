package emulator

import (
	"slices"
	"time"
)

var _ = covers(area{
	name: "Pins",
	routes: routes{
		"GET /channels/{channel}/messages/pins":              (*Discord).listPins,
		"PUT /channels/{channel}/messages/pins/{message}":    pinning(true),
		"DELETE /channels/{channel}/messages/pins/{message}": pinning(false),
		"GET /channels/{channel}/pins":                       (*Discord).listPinnedMessages,
		"PUT /channels/{channel}/pins/{message}":             pinning(true),
		"DELETE /channels/{channel}/pins/{message}":          pinning(false),
	},
	events: []string{"CHANNEL_PINS_UPDATE"},
})

const (
	maxPins  = 250
	pinsPage = 50
)

var errTooManyPins = &apiError{status: 400, code: 30003, message: "Maximum number of pins reached (250)"}

type pin struct {
	message ID
	at      time.Time
}

func (ch *channel) lastPin() *string {
	if len(ch.pins) == 0 {
		return nil
	}
	return timestamp(ch.pins[len(ch.pins)-1].at)
}

func (ch *channel) removePin(message ID) {
	ch.pins = slices.DeleteFunc(ch.pins, func(p pin) bool { return p.message == message })
}

func (d *Discord) setPinned(m *message, by User, pinned bool, reason string) error {
	ch, action := m.channel, auditMessageUnpin
	switch {
	case !d.permissionsIn(ch, by.ID).Has(PinMessages):
		return errMissingPermissions
	case m.Type.isSystem():
		return errSystemMessage
	case ch.Archived:
		return errArchived
	case m.Pinned == pinned:
		return nil
	case !pinned:
		ch.removePin(m.ID)
	case len(ch.pins) == maxPins:
		return errTooManyPins
	default:
		at := d.Now()
		if n := len(ch.pins); n > 0 && at.Sub(ch.pins[n-1].at) < time.Microsecond { // paging needs them apart
			at = ch.pins[n-1].at.Add(time.Microsecond)
		}
		ch.pins, action = append(ch.pins, pin{m.ID, at}), auditMessagePin
	}
	m.Pinned = pinned
	d.messageEvent(m, "MESSAGE_UPDATE", nil)
	if payload := (object{"channel_id": ch.ID, "last_pin_timestamp": ch.lastPin()}); ch.guild == nil {
		d.messageActivity(ch, IntentMessages, "CHANNEL_PINS_UPDATE", payload)
	} else {
		d.messageActivity(ch, IntentGuilds, "CHANNEL_PINS_UPDATE", payload)
	}
	if pinned {
		d.systemMessage(ch, by, MessagePinned, "", m.pointer())
	}
	d.auditAs(by.ID, ch.guild, AuditEntry{
		Action: action, TargetID: m.Author.ID, Reason: reason, Options: map[string]string{"channel_id": ch.ID.String(), "message_id": m.ID.String()},
	})
	return nil
}

func pinning(pinned bool) handler {
	return func(d *Discord, c *call) (any, error) {
		m, err := d.messageFor(c, 0)
		if err != nil {
			return nil, err
		}
		return nil, d.setPinned(m, d.bot, pinned, c.log.Reason)
	}
}

// pinsFor is the pins that the bot may read in the channel in the path, newest first.
func (d *Discord) pinsFor(c *call, before cutoff) ([]pin, error) {
	ch, err := d.historyFor(c, 0)
	if err != nil || !d.permissionsIn(ch, d.bot.ID).Has(ReadMessageHistory) {
		return nil, err
	}
	pins := without(ch.pins, func(p pin) bool { return !before.admits(p.at) })
	slices.Reverse(pins)
	return pins, nil
}

func (d *Discord) listPins(c *call) (any, error) {
	var f form
	limit := c.number(&f, "limit", pinsPage, 1, pinsPage)
	pins, err := d.pinsFor(c, c.instant(&f, "before"))
	if err != nil {
		return nil, err
	}
	items := mapped(pins[:min(limit, len(pins))], func(p pin) object {
		return object{"pinned_at": timestamp(p.at), "message": d.readable(d.messages[p.message])}
	})
	return object{"items": items, "has_more": len(pins) > limit}, f.err()
}

func (d *Discord) listPinnedMessages(c *call) (any, error) {
	pins, err := d.pinsFor(c, cutoff{})
	return mapped(pins[:min(pinsPage, len(pins))], func(p pin) wireMessage { return d.readable(d.messages[p.message]) }), err
}
