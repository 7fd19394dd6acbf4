package emulator_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func TestAnIdleThreadIsArchived(t *testing.T) {
	f := start(t)
	forum := f.addChannel(emulator.Channel{Name: "help", Type: emulator.ChannelForum, DefaultAutoArchive: 60})
	open := func() emulator.ID {
		return must(f.As(f.ann.ID, forum.ID).StartPost(emulator.ForumPost{Title: "a", Content: "b"})).ID
	}
	idle, busy, pinned := open(), open(), open()
	archived := func() (each []bool) {
		for _, id := range []emulator.ID{idle, busy, pinned} {
			post, _ := f.Channel(id)
			each = append(each, post.Archived)
		}
		return each
	}
	f.call(`PATCH /channels/%s {"flags":2}`, pinned).ok()
	f.Skip(40 * time.Minute)
	must(f.As(f.ann.ID, busy).Post("still here"))
	events := f.listen(emulator.IntentGuilds)
	f.Skip(40 * time.Minute)
	f.heard(events, "THREAD_UPDATE", "id", idle, "thread_metadata.archived", true)
	f.equal(archived(), []bool{true, false, false})
	f.Skip(40 * time.Minute)
	f.equal(archived(), []bool{true, true, false})
}

func TestTheVerificationLevelMakesNewcomersWait(t *testing.T) {
	f := start(t)
	f.ok(f.UpdateGuild(f.guild, func(g *emulator.Guild) { g.VerificationLevel = 3 }))
	welcome := f.post(`{"content":"Welcome"}`)
	f.refused(errOf(f.client.Post("hi")), "5 minutes old")
	f.refused(f.client.React(welcome, "👍"), "5 minutes old")
	must(f.As(f.member("bob", f.role(emulator.Role{Name: "Known"})).ID, f.general).Post("a role exempts me"))
	f.Skip(6 * time.Minute)
	f.refused(errOf(f.client.StartThread(welcome, "hi")), "10 minutes as a member")
	f.refused(f.client.JoinVoice(f.room(emulator.ChannelVoice, 0)), "10 minutes as a member")
	f.Skip(5 * time.Minute)
	must(f.client.Post("hi"))
}

func TestVersion9TakesAReasonFromTheQuery(t *testing.T) {
	f := start(t)
	path := fmt.Sprintf("%s/guilds/%s/members/%s?reason=too+loud", strings.Replace(f.URL(), "v10", "v9", 1), f.guild, f.ann.ID)
	kick := must(http.NewRequestWithContext(f.ctx, http.MethodDelete, path, nil))
	kick.Header.Set("Authorization", "Bot "+f.Token())
	kicked, err := f.http.Do(kick)
	f.ok(err)
	f.ok(kicked.Body.Close())
	f.allow(emulator.ViewAuditLog)
	f.call("GET $g/audit-logs?action_type=20").ok("audit_log_entries.0.reason", "too loud")
}

func TestAnUploadIsLimitedByWhoAsked(t *testing.T) {
	f := start(t)
	const limit = 1 << 10
	f.client.UploadLimit = limit
	must(f.client.Post("", emulator.File{Name: "a", Data: make([]byte, limit)}, emulator.File{Name: "b", Data: make([]byte, limit)}))
	if _, err := f.client.Post("", emulator.File{Name: "a", Data: make([]byte, limit+1)}); err == nil {
		t.Error("a user could post a file that is over their limit")
	}

	i := f.ping()
	f.respond(i, `{"type":5}`).ok()
	original := fmt.Sprintf("/webhooks/%s/%s/messages/@original", f.Bot().ID, token(i))
	f.uploadTo("PATCH", original, `{}`, "a", make([]byte, limit)).ok("attachments.#", 1)
	f.uploadTo("PATCH", original, `{}`, "b", make([]byte, limit+1)).fails(413, 40005)
	f.violated(emulator.InvalidBody, "too large")

	f.do("POST", "/channels/"+f.general.String()+"/messages", "multipart/form-data; boundary=b", make([]byte, 25<<20+1)).fails(413, 40005)
}
