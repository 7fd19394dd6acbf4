package emulator

import (
	"encoding/json"
	"errors"
	"fmt"
)

// errMalformed is a command that Discord would close the connection for, with 4002.
var errMalformed = errors.New("malformed")

// gatewayCommands are what a client may send once it has a session. An error is a misuse of the gateway.
var gatewayCommands = map[int]func(*Discord, *receiver, []byte) error{
	opPresence:       command((*Discord).updatePresence),
	opVoiceState:     command((*Discord).updateOwnVoice),
	opRequestMembers: command((*Discord).sendMembers),
	opRequestSounds:  command((*Discord).sendSounds),
}

func command[T any](obey func(*Discord, *receiver, T) error) func(*Discord, *receiver, []byte) error {
	return func(d *Discord, r *receiver, data []byte) error {
		var body T
		if err := json.Unmarshal(data, &body); err != nil {
			return fmt.Errorf("%w: %w", errMalformed, err)
		}
		return obey(d, r, body)
	}
}

// Command sends a gateway command for a bot that is connected by [Discord.Attach]: opcode 3 (presence),
// 4 (voice state), 8 (request members) or 31 (request sounds), with data as the frame's "d". All attachments
// count as one session, and have the answer before Command returns. A misuse is both an error and a [Violation].
func (d *Discord) Command(op int, data []byte) error {
	d.mu.Lock()
	defer d.unlock()
	attached := d.attached()
	if len(attached) == 0 {
		return errors.New("no bot is attached")
	}
	all := &receiver{sessionID: attachedSession, shards: 1, send: func(name string, data []byte) {
		for _, r := range attached {
			r.send(name, data)
		}
	}}
	for _, r := range attached {
		all.intents |= r.intents
	}
	return d.obey(all, op, data)
}

func (d *Discord) obey(r *receiver, op int, data []byte) error {
	run := gatewayCommands[op]
	if run == nil {
		d.violate(Uncovered, fmt.Sprintf("gateway opcode %d", op))
		return fmt.Errorf("the emulator does not cover gateway opcode %d", op)
	}
	err := run(d, r, data)
	if err != nil {
		err = fmt.Errorf("opcode %d: %w", op, err)
		d.violate(GatewayMisuse, err.Error())
	}
	return err
}

// guildOn is the guild that a command names. One that the bot has left, or that is out, gives nil and no error,
// since a correct bot can name it.
func (d *Discord) guildOn(r *receiver, id ID) (*guild, error) {
	switch {
	case !r.covers(id):
		return nil, fmt.Errorf("the guild %s is not on shard %d", id, r.shard)
	case !d.botGuilds.has(id) || d.guilds[id].unavailable:
		return nil, nil
	}
	return d.guilds[id], nil
}

func (d *Discord) updatePresence(from *receiver, p sentPresence) error {
	if err := p.check(); err != nil {
		return fmt.Errorf("%w: %w", errMalformed, err)
	}
	for r := range d.receivers {
		if r.sessionID == from.sessionID {
			d.setBotPresence(r, p.Presence)
		}
	}
	d.presenceChanged(d.bot.ID, d.guildsOf(from))
	return nil
}
