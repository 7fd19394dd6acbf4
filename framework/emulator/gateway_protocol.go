package emulator

import "strconv"

const (
	opDispatch       = 0
	opHeartbeat      = 1
	opIdentify       = 2
	opPresence       = 3
	opVoiceState     = 4
	opResume         = 6
	opReconnect      = 7
	opRequestMembers = 8
	opInvalidSession = 9
	opHello          = 10
	opHeartbeatACK   = 11
	opRequestSounds  = 31
	opRequestChannel = 43
)

const (
	closeUnknownOpcode     = 4001
	closeDecodeError       = 4002
	closeNotAuthenticated  = 4003
	closeBadToken          = 4004
	closeAuthenticated     = 4005
	closeBadSequence       = 4007
	closeRateLimited       = 4008
	closeTimedOut          = 4009
	closeBadShard          = 4010
	closeShardingRequired  = 4011
	closeBadVersion        = 4012
	closeInvalidIntents    = 4013
	closeDisallowedIntents = 4014
)

var closeReasons = map[int]string{
	4000:                   "Unknown error.",
	closeUnknownOpcode:     "Unknown opcode.",
	closeDecodeError:       "Error while decoding payload.",
	closeNotAuthenticated:  "Not authenticated.",
	closeBadToken:          "Authentication failed.",
	closeAuthenticated:     "Already authenticated.",
	closeBadSequence:       "Invalid seq.",
	closeRateLimited:       "Rate limited.",
	closeTimedOut:          "Session timed out.",
	closeBadShard:          "Invalid shard.",
	closeShardingRequired:  "Sharding required.",
	closeBadVersion:        "Invalid API version.",
	closeInvalidIntents:    "Invalid intent(s).",
	closeDisallowedIntents: "Disallowed intent(s).",
}

func endsSession(code int) bool {
	return code == 1000 || code == 1001 || code == closeBadToken || code == closeBadSequence ||
		code >= closeTimedOut && code <= closeDisallowedIntents
}

// appendJSON wraps the data as it is, which spares every event a second pass through the encoder.
func (f frame) appendJSON(text []byte) []byte {
	if f.op == opDispatch {
		text = append(append(text, `{"t":`...), encode(f.event)...)
		text = strconv.AppendInt(append(text, `,"s":`...), int64(f.seq), 10)
	} else {
		text = append(text, `{"t":null,"s":null`...)
	}
	text = strconv.AppendInt(append(text, `,"op":`...), int64(f.op), 10)
	return append(append(append(text, `,"d":`...), f.data...), '}')
}

func control(op int, data any) frame { return frame{op: op, data: encode(data)} }
