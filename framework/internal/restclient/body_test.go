package restclient_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/restclient"
	"github.com/buttonwood-go/buttonwood/framework/internal/restclient/limits"
)

func withButton(content string) discord.MessageCreate {
	return discord.MessageCreate{Content: content}.AddActionRow(discord.NewPrimaryButton("Go", "id"))
}

func asEdit(m discord.MessageCreate) discord.MessageUpdate {
	return discord.MessageUpdate{Content: &m.Content, Components: &m.Components, AllowedMentions: m.AllowedMentions, Files: m.Files}
}

func asJSON(v any) json.RawMessage {
	data, _ := json.Marshal(v)
	return data
}

type way struct {
	name  string
	send  func(*testing.T, *harness, discord.MessageCreate) error
	reply string
	bound string
}

const (
	inChannel     = "0/5/77"
	callbackReply = `{"interaction":{"id":"9"},"resource":{"type":4,"message":` + aMessage + `}}`
)

// typedWays can carry files.
var typedWays = []way{
	{"channel", func(_ *testing.T, h *harness, m discord.MessageCreate) error {
		return only(h.api.CreateMessage(5, m))
	}, aMessage, inChannel},
	{"for an interaction", func(_ *testing.T, h *harness, m discord.MessageCreate) error {
		return h.DoFor(click, rest.CreateMessage.Compile(nil, 5), m, nil)
	}, aMessage, "3/5/77"},
	{"channel edit", func(_ *testing.T, h *harness, m discord.MessageCreate) error {
		return only(h.api.UpdateMessage(5, 77, asEdit(m)))
	}, aMessage, inChannel},
	{"pointer", func(_ *testing.T, h *harness, m discord.MessageCreate) error {
		return h.Do(rest.CreateMessage.Compile(nil, 5), &m, nil)
	}, aMessage, inChannel},
	{"webhook", func(_ *testing.T, h *harness, m discord.MessageCreate) error {
		create := discord.WebhookMessageCreate{Content: m.Content, Components: m.Components, AllowedMentions: m.AllowedMentions, Files: m.Files}
		return only(h.api.CreateWebhookMessage(8, pathToken, create, rest.CreateWebhookMessageParams{}))
	}, aMessage, inChannel},
	{"webhook edit", func(_ *testing.T, h *harness, m discord.MessageCreate) error {
		update := discord.WebhookMessageUpdate{Content: &m.Content, Components: &m.Components, AllowedMentions: m.AllowedMentions, Files: m.Files}
		return only(h.api.UpdateWebhookMessage(8, pathToken, 77, update, rest.UpdateWebhookMessageParams{}))
	}, aMessage, inChannel},
	{"follow-up", func(_ *testing.T, h *harness, m discord.MessageCreate) error {
		return only(h.api.CreateFollowupMessage(appID, pathToken, m))
	}, aMessage, inChannel + " with token"},
	{"original", func(_ *testing.T, h *harness, m discord.MessageCreate) error {
		return only(h.api.UpdateInteractionResponse(appID, pathToken, asEdit(m)))
	}, aMessage, inChannel + " with token"},
	{"forum post", func(_ *testing.T, h *harness, m discord.MessageCreate) error {
		return only(h.api.CreatePostInThreadChannel(4, discord.ThreadChannelPostCreate{Name: "n", Message: m}))
	}, `{"id":"5","type":11,"guild_id":"3","message":` + aMessage + `}`, "3/5/77"},
	{"disgo's callback", func(_ *testing.T, h *harness, m discord.MessageCreate) error {
		return h.api.CreateInteractionResponse(9, pathToken, discord.InteractionResponse{Type: 4, Data: m})
	}, callbackReply, inChannel + " with token"},
	{"callback", func(t *testing.T, h *harness, m discord.MessageCreate) error {
		return h.respond(t.Context(), discord.InteractionResponse{Type: 4, Data: &m})
	}, callbackReply, "3/5/77 with token"},
	{"update callback", func(t *testing.T, h *harness, m discord.MessageCreate) error {
		return h.respond(t.Context(), &discord.InteractionResponse{Type: 7, Data: asEdit(m)})
	}, callbackReply, "3/5/77 with token"},
}

var allWays = slices.Concat(typedWays, []way{
	{"raw JSON on a plugin's endpoint", func(_ *testing.T, h *harness, m discord.MessageCreate) error {
		return h.Do(rest.NewEndpoint(http.MethodPost, "/channels/5/messages").Compile(nil), asJSON(m), nil)
	}, aMessage, inChannel},
	{"map with null mentions", func(_ *testing.T, h *harness, m discord.MessageCreate) error {
		body := map[string]any{"content": m.Content, "components": m.Components, "allowed_mentions": m.AllowedMentions}
		return h.Do(rest.UpdateMessage.Compile(nil, 5, 77), body, nil)
	}, aMessage, inChannel},
	{"raw callback", func(t *testing.T, h *harness, m discord.MessageCreate) error {
		return h.respond(t.Context(), asJSON(discord.InteractionResponse{Type: 4, Data: m}))
	}, callbackReply, "3/5/77 with token"},
})

func eachWay(t *testing.T, ways []way, test func(t *testing.T, h *harness, w way)) {
	for _, w := range ways {
		t.Run(w.name, func(t *testing.T) { test(t, start(t, reply(http.StatusOK, w.reply)), w) })
	}
}

func TestIDsAreCommittedBeforeAndBoundAfter(t *testing.T) {
	eachWay(t, allWays, func(t *testing.T, h *harness, w way) {
		must(t, w.send(t, h, withButton("hi")))
		sent := h.last()
		h.want(t, "commit [id]", sent.Method, "bind [id] to "+w.bound)
		if strings.Contains(w.name, "callback") && sent.URL.RawQuery != "with_response=true" || w.name == "webhook" && sent.URL.RawQuery != "wait=true" {
			t.Errorf("%s does not ask for the message", sent.URL)
		}
	})
}

func TestNothingIsSentIfTheCommitFails(t *testing.T) {
	eachWay(t, allWays, func(t *testing.T, h *harness, w way) {
		h.commitErr = errors.New("disk full")
		if err := w.send(t, h, withButton("hi")); !errors.Is(err, h.commitErr) {
			t.Errorf("got %v", err)
		}
		h.want(t, "commit [id]")
	})
}

func TestMentionsAreOffUnlessAskedFor(t *testing.T) {
	eachWay(t, allWays, func(t *testing.T, h *harness, w way) {
		sentWith := func(asked *discord.AllowedMentions) (got discord.AllowedMentions) {
			must(t, w.send(t, h, discord.MessageCreate{Content: "@everyone", AllowedMentions: asked}))
			message, _ := h.last().parts(t)
			must(t, json.Unmarshal(message["allowed_mentions"], &got))
			return got
		}
		if got := sentWith(nil); got.Parse == nil || len(got.Parse)+len(got.Users)+len(got.Roles) > 0 || got.RepliedUser {
			t.Errorf("by default: %+v", got)
		}
		if got := sentWith(&discord.AllowedMentions{Users: []snowflake.ID{6}}); !slices.Equal(got.Users, []snowflake.ID{6}) {
			t.Errorf("when asked: %+v", got)
		}
		if sent := h.last(); sent.URL.RawQuery != "" {
			t.Errorf("a message without IDs asks for %s", sent.URL.RawQuery)
		}
	})
}

func TestLimitsAreCheckedBeforeAnythingElse(t *testing.T) {
	eachWay(t, allWays, func(t *testing.T, h *harness, w way) {
		err := w.send(t, h, withButton(strings.Repeat("é", 2001)))
		if _, ok := errors.AsType[*limits.Error](err); !ok || err.Error() != "content is 2,001 characters; the limit is 2,000" {
			t.Errorf("got %v", err)
		}
		h.want(t)
	})
}

func TestFiles(t *testing.T) {
	eachWay(t, typedWays, func(t *testing.T, h *harness, w way) {
		m := withButton("hi")
		m.Files = []*discord.File{
			discord.NewFile(`a "b" é.txt`, "", strings.NewReader("one")),
			discord.NewFile("c.png", "a cat", strings.NewReader("two"), discord.FileFlagSpoiler),
		}
		must(t, w.send(t, h, m))
		if method := h.last().Method; method == http.MethodPatch {
			h.want(t, "commit [id]", "GET", method, "bind [id] to "+w.bound)
		} else {
			h.want(t, "commit [id]", method, "bind [id] to "+w.bound)
		}
		message, files := h.last().parts(t)
		if want := []string{`files[0] a "b" é.txt one`, "files[1] SPOILER_c.png two"}; !slices.Equal(files, want) {
			t.Errorf("files are %q", files)
		}
		for _, want := range []string{`{"filename":"a \"b\" é.txt","id":"0"}`, `{"description":"a cat","filename":"SPOILER_c.png","id":"1"}`} {
			if list := string(message["attachments"]); !strings.Contains(list, want) || strings.Count(list, `"id"`) != 2 {
				t.Errorf("attachments are %s, want %s among two", list, want)
			}
		}
		if !strings.Contains(string(message["allowed_mentions"]), `"parse":[]`) {
			t.Errorf("mentions are %s", message["allowed_mentions"])
		}

		for _, name := range []string{"a\r\nb.txt", "a\r\nX-Other: b", "a\r\n\r\nb"} {
			m.Files = []*discord.File{discord.NewFile(name, "", strings.NewReader("x"))}
			if err := w.send(t, h, m); err == nil || !strings.Contains(err.Error(), "line break") {
				t.Errorf("a file named %q: %v", name, err)
			}
		}
	})
}

func TestDisgosJSONIsMended(t *testing.T) {
	file := func() []*discord.File { return []*discord.File{discord.NewFile("a.txt", "", strings.NewReader("x"))} }
	keep := []discord.AttachmentUpdate{discord.AttachmentKeep{ID: 1234}}
	poll := discord.NewPollCreate("q", discord.PollMedia{Text: new("a")})
	for _, c := range []struct {
		kind      discord.InteractionResponseType
		data      discord.InteractionResponseData
		key, want string
	}{
		{7, discord.MessageUpdate{Components: new([]discord.LayoutComponent)}, "components", `[]`},
		{7, discord.MessageUpdate{Embeds: new([]discord.Embed), Files: file()}, "embeds", `[]`},
		{7, discord.MessageUpdate{Files: file()}, "attachments", ``},
		{7, discord.MessageUpdate{Files: file(), Attachments: &keep}, "attachments", `[{"id":"1234"},{"filename":"a.txt","id":"0"}]`},
		{7, discord.NewMessageUpdateV2(discord.NewTextDisplay("x")).ClearContent(), "content", `null`},
		{4, discord.MessageCreate{Poll: &poll}, "poll", `{"allow_multiselect":false,"answers":[{"poll_media":{"text":"a"}}],"question":{"text":"q"}}`},
		{8, discord.AutocompleteResult{}, "choices", `[]`},
		{5, discord.MessageCreate{Flags: discord.MessageFlagEphemeral}, "flags", `64`},
	} {
		h := start(t)
		response := discord.InteractionResponse{Type: c.kind, Data: c.data}
		check := func(err error) {
			must(t, err)
			if message, _ := h.last().parts(t); string(message[c.key]) != c.want {
				t.Errorf("%s is %s, want %s", c.key, message[c.key], c.want)
			}
		}
		check(h.respond(t.Context(), response))
		check(h.api.CreateInteractionResponse(9, pathToken, response))
	}
}

func TestFilesCanBePreparedTwice(t *testing.T) {
	h := start(t)
	m := discord.MessageCreate{Files: []*discord.File{
		discord.NewFile("a", "", bytes.NewBufferString("one")), discord.NewFile("b", "", strings.NewReader("two")),
	}}
	must(t, only(h.Prepare(t.Context(), discord.InteractionResponse{Type: 4, Data: m})))
	body, err := h.Prepare(t.Context(), asEdit(m))
	must(t, err)
	for range 2 {
		must(t, h.Do(rest.UpdateInteractionResponse.Compile(nil, appID, pathToken), body, nil))
		if _, files := h.last().parts(t); !slices.Equal(files, []string{"files[0] a one", "files[1] b two"}) {
			t.Errorf("files are %q", files)
		}
	}
}

type endless struct{ io.Reader }

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestBadBodiesAreExplained(t *testing.T) {
	h := start(t)
	for want, body := range map[string]any{
		"the limit is 100 MiB":            discord.MessageCreate{Files: []*discord.File{discord.NewFile("a", "", endless{})}},
		"files[0] has nothing to read":    discord.MessageCreate{Files: []*discord.File{{Name: "a"}}},
		"the message is empty":            discord.InteractionResponse{Type: 4},
		"not a message as Discord define": json.RawMessage(`{"content":`),
		"title is empty":                  discord.InteractionResponse{Type: 9, Data: discord.ModalCreate{CustomID: "m"}},
	} {
		if _, err := h.Prepare(t.Context(), body); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestModalIsCommittedButNotBound(t *testing.T) {
	h := start(t)
	modal := discord.ModalCreate{CustomID: "form", Title: "t", Components: []discord.LayoutComponent{
		discord.NewLabel("Name", discord.NewShortTextInput("name")),
	}}
	must(t, h.respond(t.Context(), discord.InteractionResponse{Type: 9, Data: modal}))
	h.want(t, "commit [name form]", "POST")
}

func TestDeletedMessagesAreRevoked(t *testing.T) {
	done := reply(http.StatusNoContent, "")
	h := start(t, done, done, done, reply(http.StatusOK, aMessage), done, done, reply(http.StatusForbidden, `{"code":50013}`))
	must(t, h.api.DeleteMessage(5, 70))
	must(t, h.api.BulkDeleteMessages(5, []snowflake.ID{71, 72}))
	must(t, h.api.DeleteFollowupMessage(appID, pathToken, 73))
	must(t, h.api.DeleteInteractionResponse(appID, pathToken))
	must(t, h.api.UnpinMessage(5, 74))
	if h.api.DeleteMessage(5, 75) == nil {
		t.Error("a refused deletion succeeded")
	}
	h.want(t, "DELETE", "revoke [70]", "POST", "revoke [71 72]", "DELETE", "revoke [73]", "GET", "DELETE", "revoke [77]", "DELETE", "DELETE")
}

func FuzzPrepare(f *testing.F) {
	f.Add([]byte(asJSON(withButton("hi"))))
	f.Add([]byte(`{"type":7,"data":{"flags":32768,"content":"","allowed_mentions":null,"poll":{"duration":0}}}`))
	f.Add([]byte(`{"message":{"embeds":[{"fields":[{}]}],"components":[{"type":9,"accessory":{"type":99}}]}}`))
	client, err := restclient.New(restclient.Config{Token: botToken, URL: "http://127.0.0.1"})
	must(f, err)
	f.Fuzz(func(t *testing.T, data []byte) {
		body, err := client.Prepare(t.Context(), json.RawMessage(data))
		if err != nil {
			return
		}
		again, err := client.Prepare(t.Context(), json.RawMessage(body.Bytes))
		if err != nil || !slices.Equal(again.CustomIDs, body.CustomIDs) {
			t.Errorf("%s was prepared as %s, which is not accepted alike: %v", data, body.Bytes, err)
		}
	})
}

func TestAnEditKeepsTheFilesInEmbedsAndComponentsButNotAnotherMessages(t *testing.T) {
	const cdn = "https://cdn.discordapp.com/attachments/5/"
	h := start(t,
		reply(http.StatusOK, `{"attachments":[{"id":"11"}],"embeds":[{"image":{"url":"`+cdn+`12/a.png?ex=1"}},{"footer":{"icon_url":"`+cdn+`13/b.png"}}],
			"components":[{"type":13,"file":{"url":"`+cdn+`14/c.txt"}}]}`),
		reply(http.StatusBadRequest, `{"code":50035,"errors":{"attachments":{"2":{"_errors":[{"code":"ATTACHMENT_NOT_FOUND"}]}}}}`),
		fine)
	must(t, only(h.api.UpdateMessage(5, 77, discord.MessageUpdate{Files: []*discord.File{discord.NewFile("d", "alt", strings.NewReader("d"))}})))
	h.want(t, "GET", "PATCH", "PATCH")
	message, files := h.last().parts(t)
	if want := `[{"id":"11"},{"id":"12"},{"id":"14"},{"description":"alt","filename":"d","id":"0"}]`; string(message["attachments"]) != want || len(files) != 1 {
		t.Errorf("sent %s with %q", message["attachments"], files)
	}
}
