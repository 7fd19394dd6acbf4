package emulator

import (
	"cmp"
	"slices"
	"strconv"
	"time"
)

var _ = covers(area{
	name: "Polls",
	routes: routes{
		"GET /channels/{channel}/polls/{message}/answers/{answer}": (*Discord).listVoters,
		"POST /channels/{channel}/polls/{message}/expire":          (*Discord).expirePoll,
	},
	events: []string{"MESSAGE_POLL_VOTE_ADD", "MESSAGE_POLL_VOTE_REMOVE"},
})

// The intents for votes in polls.
const (
	IntentPolls   Intents = 1 << 24
	IntentDMPolls Intents = 1 << 25
)

var (
	errPollExpired = &apiError{status: 400, code: 520001, message: "Poll expired"}
	errPollEdit    = &apiError{status: 400, code: 520003, message: "Cannot edit a poll message"}
	errNotPoll     = &apiError{status: 400, code: 520006, message: "Cannot expire a non-poll message"}
)

// Poll is one of Discord's own polls.
type Poll struct {
	Question string `json:"question"`
	// Answers have the IDs 1, 2, 3 and so on.
	Answers  []PollAnswer `json:"answers"`
	Multiple bool         `json:"allow_multiselect"`
	Expiry   time.Time    `json:"expiry"`
	Ended    bool         `json:"ended"`
}

// PollAnswer is one answer of a poll, and who has voted for it.
type PollAnswer struct {
	Text   string `json:"text"`
	Emoji  *Emoji `json:"emoji,omitempty"`
	Voters []ID   `json:"voters"`
}

type pollMedia struct {
	Text  string `json:"text"`
	Emoji *Emoji `json:"emoji"`
}

type pollAnswerBody struct {
	Media pollMedia `json:"poll_media"`
}

func (pollAnswerBody) ignoredFields() []string { return []string{"answer_id"} }

type pollBody struct {
	Question struct {
		Text string `json:"text"`
	} `json:"question"`
	Answers  []pollAnswerBody `json:"answers"`
	Hours    float64          `json:"duration"` // discord.py sends 24.0
	Multiple bool             `json:"allow_multiselect"`
	Layout   int              `json:"layout_type"`
}

func (b *pollBody) poll(f *form, now time.Time) *Poll {
	hours := int(cmp.Or(b.Hours, 24))
	f.text("poll.question.text", b.Question.Text, 1, 300)
	f.count("poll.answers", len(b.Answers), 1, 10)
	f.number("poll.duration", hours, 1, 768)
	f.number("poll.layout_type", b.Layout, 0, 1)
	p := &Poll{Question: b.Question.Text, Multiple: b.Multiple, Expiry: now.Add(time.Duration(hours) * time.Hour)}
	for i, answer := range b.Answers {
		f.text(index("poll.answers", i)+".poll_media.text", answer.Media.Text, 1, 55)
		p.Answers = append(p.Answers, PollAnswer{Text: answer.Media.Text, Emoji: answer.Media.Emoji})
	}
	return p
}

func (p *Poll) wire() object {
	answers, counts := []object{}, []object{}
	for i, answer := range p.Answers {
		media := object{"text": answer.Text}
		if answer.Emoji != nil {
			media["emoji"] = answer.Emoji.wire()
		}
		answers = append(answers, object{"answer_id": i + 1, "poll_media": media})
		if len(answer.Voters) > 0 {
			counts = append(counts, object{"id": i + 1, "count": len(answer.Voters), "me_voted": false})
		}
	}
	return object{
		"question": object{"text": p.Question}, "answers": answers, "expiry": timestamp(p.Expiry), "allow_multiselect": p.Multiple,
		"layout_type": 1, "results": object{"answer_counts": counts, "is_finalized": p.Ended},
	}
}

// vote makes the answers with these IDs all that a user has voted for.
func (d *Discord) vote(m *message, user ID, answers []int) {
	poll, intent := *m.Poll, IntentPolls
	poll.Answers = slices.Clone(poll.Answers)
	m.Poll = &poll
	var removed, added []int
	for i, answer := range poll.Answers {
		voters := idSet(slices.Clone(answer.Voters))
		if wanted := slices.Contains(answers, i+1); wanted && voters.add(user) {
			added = append(added, i+1)
		} else if !wanted && voters.remove(user) {
			removed = append(removed, i+1)
		}
		poll.Answers[i].Voters = voters
	}
	if m.GuildID == 0 {
		intent = IntentDMPolls >> dmIntentShift
	}
	for _, id := range removed {
		d.messageActivity(m.channel, intent, "MESSAGE_POLL_VOTE_REMOVE", object{"user_id": user, "message_id": m.ID, "answer_id": id})
	}
	for _, id := range added {
		d.messageActivity(m.channel, intent, "MESSAGE_POLL_VOTE_ADD", object{"user_id": user, "message_id": m.ID, "answer_id": id})
	}
	d.messageChanged(m, MessageChanged)
}

// endDuePolls runs when time is skipped, and before anyone acts on a poll.
func (d *Discord) endDuePolls() {
	for _, id := range slices.Clone(d.openPolls) {
		if m := d.messages[id]; m == nil {
			d.openPolls.remove(id)
		} else if !m.Poll.Expiry.After(d.Now()) {
			d.endPoll(m, m.Poll.Expiry)
		}
	}
}

func (d *Discord) endPoll(m *message, at time.Time) {
	poll := *m.Poll
	poll.Ended, poll.Expiry = true, at
	m.Poll = &poll
	d.openPolls.remove(m.ID)
	d.messageEvent(m, "MESSAGE_UPDATE", nil)
	if m.Private() {
		return
	}
	result := draft(m.channel, m.Author)
	result.Type, result.reference, result.Embeds = MessagePollResult, m.pointer(), []Embed{{Type: "poll_result", Fields: poll.result()}}
	d.publish(result, nil)
}

func (p *Poll) result() []EmbedField {
	votes, total := mapped(p.Answers, func(a PollAnswer) int { return len(a.Voters) }), 0
	for _, n := range votes {
		total += n
	}
	most := slices.Max(votes)
	fields := []EmbedField{
		{Name: "poll_question_text", Value: p.Question},
		{Name: "victor_answer_votes", Value: strconv.Itoa(most)},
		{Name: "total_votes", Value: strconv.Itoa(total)},
	}
	if first := slices.Index(votes, most); most > 0 && !slices.Contains(votes[first+1:], most) {
		fields = append(fields, EmbedField{Name: "victor_answer_id", Value: strconv.Itoa(first + 1)}, EmbedField{Name: "victor_answer_text", Value: p.Answers[first].Text})
	}
	return fields
}

func (d *Discord) listVoters(c *call) (any, error) {
	m, err := d.messageFor(c, ReadMessageHistory)
	if err != nil {
		return nil, err
	}
	p, err := c.page(25, 100)
	answer := c.id("answer")
	switch {
	case err != nil:
		return nil, err
	case m.Poll == nil || answer < 1 || answer > ID(len(m.Poll.Answers)):
		return nil, invalid("answer_id", "POLL_ANSWER_INVALID", "The message has no such answer.")
	}
	voters := idSet(m.Poll.Answers[answer-1].Voters).after(p.after, p.limit)
	return object{"users": mapped(voters, func(id ID) wireUser { return d.users[id].wire() })}, nil
}

func (d *Discord) expirePoll(c *call) (any, error) {
	d.endDuePolls()
	m, err := d.messageFor(c, 0)
	switch {
	case err != nil:
		return nil, err
	case m.Poll == nil:
		return nil, errNotPoll
	case m.Author.ID != d.bot.ID:
		return nil, errNotAuthor
	case m.Poll.Ended:
		return nil, errPollExpired
	}
	d.endPoll(m, d.Now())
	return d.wireMessage(m), nil
}
