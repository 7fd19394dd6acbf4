// Command discordgo is /ping, /spoiler and /tally on discordgo, with payloads in memory.
package main

import (
	"log"
	"os"
	"strconv"
	"sync/atomic"

	"github.com/bwmarrin/discordgo"
	"github.com/google/uuid"

	"github.com/buttonwood-go/buttonwood/bench/internal/peer"
)

var heard atomic.Int64

func main() {
	// These are the only two that this bot's requests are built from.
	discordgo.EndpointAPI = peer.API() + "/"
	discordgo.EndpointGateway = discordgo.EndpointAPI + "gateway"
	session, err := discordgo.New("Bot " + os.Getenv("DISCORD_TOKEN"))
	peer.Check(err)
	session.Client, session.StateEnabled, session.Compress = peer.HTTPClient(), peer.Has("cache"), false
	session.Identify.Intents = discordgo.IntentsNone
	if peer.Has("cache") {
		session.Identify.Intents |= discordgo.IntentGuilds
	}
	if peer.Has("listener") {
		session.Identify.Intents |= discordgo.IntentGuildMessages | discordgo.IntentMessageContent
		session.AddHandler(func(_ *discordgo.Session, m *discordgo.MessageCreate) { heard.Add(int64(len(m.Content))) })
	}

	var payloads peer.Payloads
	session.AddHandler(func(s *discordgo.Session, i *discordgo.InteractionCreate) {
		message := answer(s, &payloads, i)
		message.AllowedMentions = &discordgo.MessageAllowedMentions{Parse: []discordgo.AllowedMentionType{}}
		response := &discordgo.InteractionResponse{Type: discordgo.InteractionResponseChannelMessageWithSource, Data: message}
		if err := s.InteractionRespond(i.Interaction, response); err != nil {
			log.Print(err)
		}
	})
	peer.Check(session.Open())
	peer.Wait()
}

func answer(s *discordgo.Session, payloads *peer.Payloads, i *discordgo.InteractionCreate) *discordgo.InteractionResponseData {
	if i.Type == discordgo.InteractionMessageComponent {
		return &discordgo.InteractionResponseData{Content: payloads.Text(i.MessageComponentData().CustomID), Flags: discordgo.MessageFlagsEphemeral}
	}
	data := i.ApplicationCommandData()
	switch data.Name {
	case "ping":
		return &discordgo.InteractionResponseData{Content: "Pong!"}
	case "tally":
		tally := int(heard.Load())
		if guild, err := s.State.Guild(i.GuildID); err == nil {
			tally += len(guild.Roles) + len(guild.Channels)
		}
		return &discordgo.InteractionResponseData{Content: strconv.Itoa(tally)}
	}
	id := uuid.Must(uuid.NewV7()).String()
	payloads.Put(id, data.Options[0].StringValue())
	reveal := discordgo.Button{Label: "Reveal", Style: discordgo.PrimaryButton, CustomID: id}
	return &discordgo.InteractionResponseData{
		Content:    i.Member.User.Mention() + " posted a spoiler.",
		Components: []discordgo.MessageComponent{discordgo.ActionsRow{Components: []discordgo.MessageComponent{reveal}}},
	}
}
