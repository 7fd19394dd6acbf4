package libraries_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/bwmarrin/discordgo"
)

type transport func(*http.Request) (*http.Response, error)

func (t transport) RoundTrip(r *http.Request) (*http.Response, error) { return t(r) }

func TestDiscordgo(t *testing.T) {
	w := newWorld(t)
	api := must(url.Parse(w.URL()))
	s := must(discordgo.New("Bot " + w.Token()))
	s.Client.Transport = transport(func(r *http.Request) (*http.Response, error) {
		r = r.Clone(r.Context())
		r.URL.Scheme, r.URL.Host = api.Scheme, api.Host
		return http.DefaultTransport.RoundTrip(r)
	})
	s.Identify.Presence = discordgo.GatewayStatusUpdate{Status: "online"}
	listen(w, s, registerCommands)
	listen(w, s, answerInteraction)
	listen(w, s, notePost)
	listen(w, s, echo)
	listen(w, s, openRoom)
	w.ok(s.Open())
	defer s.Close()
	w.liveADay()
}

func listen[E any](w *world, s *discordgo.Session, handle func(*discordgo.Session, E) error) {
	s.AddHandler(func(s *discordgo.Session, event E) {
		if err := handle(s, event); err != nil && w.ctx.Err() == nil {
			w.t.Errorf("handling %T: %v", event, err)
			w.stop()
		}
	})
}

func registerCommands(s *discordgo.Session, _ *discordgo.GuildCreate) error {
	if err := s.UpdateGameStatus(0, "fair"); err != nil {
		return err
	}
	_, err := s.ApplicationCommandCreate(s.State.User.ID, "", &discordgo.ApplicationCommand{
		Name: "offer", Description: "Offer a role",
		Options: []*discordgo.ApplicationCommandOption{{Type: discordgo.ApplicationCommandOptionRole, Name: "role", Description: "Which", Required: true}},
	})
	return err
}

func answerInteraction(s *discordgo.Session, i *discordgo.InteractionCreate) error {
	respond := func(kind discordgo.InteractionResponseType, data discordgo.InteractionResponseData, inRow ...discordgo.MessageComponent) error {
		if inRow != nil {
			data.Components = []discordgo.MessageComponent{discordgo.ActionsRow{Components: inRow}}
		}
		return s.InteractionRespond(i.Interaction, &discordgo.InteractionResponse{Type: kind, Data: &data})
	}
	if i.Type == discordgo.InteractionApplicationCommand {
		data := i.ApplicationCommandData()
		role := data.Resolved.Roles[data.Options[0].RoleValue(nil, "").ID]
		return respond(discordgo.InteractionResponseChannelMessageWithSource, discordgo.InteractionResponseData{
			Content: role.Name + " is on offer in " + must(s.State.Guild(i.GuildID)).Name,
			Files:   []*discordgo.File{{Name: "terms.txt", Reader: strings.NewReader("Be kind.")}},
		}, discordgo.Button{Label: "Apply", CustomID: role.ID})
	}
	if i.Type == discordgo.InteractionMessageComponent {
		return respond(discordgo.InteractionResponseModal, discordgo.InteractionResponseData{CustomID: i.MessageComponentData().CustomID, Title: "Apply"},
			discordgo.TextInput{CustomID: "why", Label: "Why?", Style: discordgo.TextInputShort})
	}
	form := i.ModalSubmitData()
	if err := respond(discordgo.InteractionResponseDeferredChannelMessageWithSource, discordgo.InteractionResponseData{Flags: discordgo.MessageFlagsEphemeral}); err != nil {
		return err
	}
	if err := s.GuildMemberRoleAdd(i.GuildID, i.Member.User.ID, form.CustomID); err != nil {
		return err
	}
	if err := s.MessageReactionAdd(i.ChannelID, i.Message.ID, "✅"); err != nil {
		return err
	}
	why := form.Components[0].(*discordgo.ActionsRow).Components[0].(*discordgo.TextInput).Value
	_, err := s.InteractionResponseEdit(i.Interaction, &discordgo.WebhookEdit{Content: new("Granted: " + why)})
	return err
}

func notePost(s *discordgo.Session, post *discordgo.ThreadCreate) error {
	for _, tag := range must(s.State.Channel(post.ParentID)).AvailableTags {
		if post.NewlyCreated && tag.ID == post.AppliedTags[0] {
			_, err := s.ChannelMessageSend(post.ID, "Noted: "+post.Name+" ("+tag.Name+")")
			return err
		}
	}
	return nil
}

func echo(s *discordgo.Session, m *discordgo.MessageCreate) error {
	text, asked := strings.CutPrefix(m.Content, "echo ")
	if !asked {
		return nil
	}
	hook, err := s.WebhookCreate(m.ChannelID, "Echo", "")
	if err == nil {
		_, err = s.WebhookExecute(hook.ID, hook.Token, false, &discordgo.WebhookParams{Content: text, Username: "Echo of " + m.Author.Username})
	}
	return err
}

func openRoom(s *discordgo.Session, v *discordgo.VoiceStateUpdate) error {
	if v.ChannelID == "" || must(s.State.Channel(v.ChannelID)).Name != "lobby" {
		return nil
	}
	room, err := s.GuildChannelCreateComplex(v.GuildID, discordgo.GuildChannelCreateData{
		Name: v.Member.User.Username + "'s room", Type: discordgo.ChannelTypeGuildVoice, UserLimit: 2,
	})
	if err != nil {
		return err
	}
	return s.GuildMemberMove(v.GuildID, v.UserID, &room.ID)
}
