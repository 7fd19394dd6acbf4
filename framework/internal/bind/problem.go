// Package bind turns one Go declaration into both Discord's definition of an input and its decoder:
// slash command options, modal fields and select menu values.
package bind

// Reason says how submitted input fails its declaration. It ends the key of the reply that explains it.
type Reason string

// The ways in which input can fail its declaration.
const (
	Missing     Reason = "missing"
	Unexpected  Reason = "unexpected"
	WrongType   Reason = "wrong_type"
	NotOffered  Reason = "not_offered"
	OutOfRange  Reason = "out_of_range"
	BadLength   Reason = "bad_length"
	BadCount    Reason = "bad_count"
	NotMember   Reason = "not_member"
	Unparsable  Reason = "unparsable"
	Blank       Reason = "blank"
	Negative    Reason = "negative"
	NotDuration Reason = "not_duration"
	NotInteger  Reason = "not_integer"
	NotNumber   Reason = "not_number"
	NotID       Reason = "not_id"
)

// Problem is submitted input that does not fit its declaration.
type Problem struct {
	Input  string
	Reason Reason
	Detail string
}

func (p *Problem) Error() string {
	return "input " + p.Input + ": " + string(p.Reason) + " " + p.Detail
}
