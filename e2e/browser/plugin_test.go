package browser_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"strings"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework"
)

// showcase is a bot that uses all that the page can draw, and says back what it was given.
type showcase struct {
	ids framework.ComponentIdGenerator
	// release lets /slow finish.
	release chan struct{}
}

func newShowcase() *showcase { return &showcase{release: make(chan struct{})} }

func (s *showcase) plugin() framework.Plugin {
	return framework.Plugin{Name: "showcase", Commands: []any{func() *showcase { return s }}}
}

func (s *showcase) Setup(ids framework.ComponentIdGenerator) []framework.Route {
	s.ids = ids
	return []framework.Route{
		framework.Group("shop", "The shop", framework.Slash("order", "Order some fruit", order, framework.Autocomplete("fruit", suggestFruit))),
		framework.Slash("upload", "Describe a file", upload),
		framework.Slash("selects", "Show every select", s.selects),
		framework.Slash("layout", "Show Components V2", s.layout),
		framework.Slash("echo", "Repeat text wherever text can go", s.echo),
		framework.Slash("ticket", "Open a ticket", openTicket),
		framework.Slash("slow", "Think for a while", s.slow),
		framework.Slash("fail", "Go wrong", fail).Require(discord.PermissionManageGuild),
		framework.UserCommand("Greet", func(ctx context.Context, e *framework.SlashEvent, user discord.User) error {
			return e.Say(ctx, "Hello, "+user.Mention())
		}),
		framework.MessageCommand("Shout", func(ctx context.Context, e *framework.SlashEvent, message discord.Message) error {
			return e.Say(ctx, strings.ToUpper(message.Content))
		}),
		framework.Button(func(ctx context.Context, e *framework.ComponentEvent, p pressed) error {
			return e.Finish(ctx, "Pressed "+p.Name)
		}),
		framework.Select(func(ctx context.Context, e *framework.ComponentEvent, _ flavours, values []string) error {
			return e.Say(ctx, "Chose "+strings.Join(values, "+"))
		}),
		framework.Select(func(ctx context.Context, e *framework.ComponentEvent, p entities, ids []snowflake.ID) error {
			return e.Say(ctx, fmt.Sprintf("%s: <%s%s>", p.Menu, p.Sigil, ids[0]))
		}),
		framework.Modal(fileTicket),
		framework.Modal(fileReport),
		framework.Slash("report", "Report a fault", func(ctx context.Context, e *framework.SlashEvent, _ struct{}) error {
			return e.OpenModal(ctx, "Report a fault", report{})
		}),
	}
}

type (
	pressed  struct{ Name string }
	flavours struct{}
	entities struct{ Menu, Sigil string }
)

func (pressed) Kind() string  { return "showcase.pressed" }
func (flavours) Kind() string { return "showcase.flavours" }
func (entities) Kind() string { return "showcase.entities" }
func (report) Kind() string   { return "showcase.report" }
func (ticket) Kind() string   { return "showcase.ticket" }

type orderOptions struct {
	Fruit   string                  `desc:"What to order"`
	Count   int                     `desc:"How many" min:"1" max:"10"`
	Size    string                  `desc:"Which size" choices:"s=Small,l=Large"`
	For     discord.User            `desc:"Who gets it"`
	Payer   discord.Role            `desc:"Who pays"`
	Where   discord.ResolvedChannel `desc:"Where to bring it"`
	Wrapped bool                    `desc:"Wrap it as a gift" default:"false"`
	Tip     float64                 `desc:"A tip" default:"0"`
}

func order(ctx context.Context, e *framework.SlashEvent, o orderOptions) error {
	return e.Say(ctx, fmt.Sprintf("%d %s %s for %s, paid by %s in %s, wrapped %t, tip %g",
		o.Count, o.Size, o.Fruit, o.For.Username, o.Payer.Name, o.Where.Name, o.Wrapped, o.Tip))
}

func suggestFruit(_ context.Context, e *framework.AutocompleteEvent, _ orderOptions) (found []framework.Choice[string], _ error) {
	for _, name := range []string{"Apple", "Apricot", "Banana"} {
		if value := strings.ToLower(name); strings.HasPrefix(value, e.Text()) {
			found = append(found, framework.Choice[string]{Name: name, Value: value})
		}
	}
	return found, nil
}

type uploadOptions struct {
	File discord.Attachment `desc:"Any file"`
}

func upload(ctx context.Context, e *framework.SlashEvent, o uploadOptions) error {
	return e.Reply(ctx, discord.MessageCreate{
		Content: fmt.Sprintf("%s has %d bytes", o.File.Filename, o.File.Size),
		Embeds:  []discord.Embed{{Image: &discord.EmbedResource{URL: o.File.URL}}},
	})
}

func (s *showcase) selects(ctx context.Context, e *framework.SlashEvent, _ struct{}) error {
	return e.Reply(ctx, discord.MessageCreate{}.
		AddActionRow(discord.NewStringSelectMenu(s.ids.Generate(flavours{}), "Flavours",
			discord.NewStringSelectMenuOption("Lemon", "lemon").WithDescription("Sharp").WithEmoji(discord.NewComponentEmoji("🍋")),
			discord.NewStringSelectMenuOption("Mint", "mint"),
			discord.NewStringSelectMenuOption("Cocoa", "cocoa")).WithMaxValues(2)).
		AddActionRow(discord.NewUserSelectMenu(s.ids.Generate(entities{"User", "@"}), "A user")).
		AddActionRow(discord.NewRoleSelectMenu(s.ids.Generate(entities{"Role", "@&"}), "A role")).
		AddActionRow(discord.NewMentionableSelectMenu(s.ids.Generate(entities{"Mentionable", "@&"}), "Anyone")).
		AddActionRow(discord.NewChannelSelectMenu(s.ids.Generate(entities{"Channel", "#"}), "A channel")))
}

const (
	pictureWidth = 240
	// remote stands for another site. Nothing is served there, and the page must not ask.
	remote = "https://pictures.invalid/cat.png"
)

func picture() []byte {
	canvas := image.NewRGBA(image.Rect(0, 0, pictureWidth, 120))
	for i := range pictureWidth * 120 {
		canvas.Set(i%pictureWidth, i/pictureWidth, color.RGBA{uint8(i % pictureWidth), uint8(i / pictureWidth * 2), 200, 255})
	}
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, canvas) // a buffer cannot fail
	return encoded.Bytes()
}

func (s *showcase) layout(ctx context.Context, e *framework.SlashEvent, _ struct{}) error {
	container := discord.NewContainer(
		discord.NewSection(discord.NewTextDisplay("## Release notes\nVersion **2** is out.")).WithAccessory(discord.NewThumbnail("attachment://sky.png")),
		discord.NewLargeSeparator(),
		discord.NewMediaGallery(
			discord.MediaGalleryItem{Media: discord.UnfurledMediaItem{URL: "attachment://sky.png"}, Description: "The sky"},
			discord.MediaGalleryItem{Media: discord.UnfurledMediaItem{URL: "attachment://sky.png"}, Spoiler: true},
			discord.MediaGalleryItem{Media: discord.UnfurledMediaItem{URL: remote}, Description: "A cat"}),
		discord.NewFileComponent("attachment://notes.txt"),
		discord.NewSection(discord.NewTextDisplay("-# Read it all?")).WithAccessory(discord.NewSuccessButton("Agree", s.ids.Generate(pressed{"Agree"}))),
		discord.NewActionRow(discord.NewDangerButton("Refuse", s.ids.Generate(pressed{"Refuse"})).AsDisabled(), discord.NewLinkButton("Website", remote)),
	).WithAccentColor(0x57d98a)
	return e.Reply(ctx, discord.MessageCreate{
		Flags:      discord.MessageFlagIsComponentsV2,
		Components: []discord.LayoutComponent{container},
		Files:      []*discord.File{discord.NewFile("sky.png", "", bytes.NewReader(picture())), discord.NewFile("notes.txt", "", strings.NewReader("notes"))},
	})
}

type echoOptions struct {
	Text string `desc:"<b>What</b> to repeat"`
}

func (s *showcase) echo(ctx context.Context, e *framework.SlashEvent, o echoOptions) error {
	text := o.Text
	return e.Reply(ctx, discord.MessageCreate{
		Content: text,
		Files:   []*discord.File{discord.NewFile("page.html", "", strings.NewReader(text))},
		Embeds: []discord.Embed{{
			Title: text, Description: text, Color: 0xf5c451,
			Author:    &discord.EmbedAuthor{Name: text, IconURL: remote},
			Footer:    &discord.EmbedFooter{Text: text},
			Thumbnail: &discord.EmbedResource{URL: remote},
			Fields:    []discord.EmbedField{{Name: text, Value: text, Inline: new(true)}, {Name: "Second", Value: "field", Inline: new(true)}},
		}},
	}.
		AddActionRow(discord.NewSecondaryButton(text, s.ids.Generate(pressed{text}))).
		AddActionRow(discord.NewStringSelectMenu(s.ids.Generate(flavours{}), text, discord.NewStringSelectMenuOption(text, "only").WithDescription(text))))
}

type ticket struct {
	Subject  string       `label:"Subject" min:"3" max:"80" placeholder:"In a few words"`
	Details  *string      `label:"Details" style:"paragraph"`
	Assignee discord.User `label:"Assignee"`
	Priority string       `label:"Priority" style:"radio" choices:"low=Low,high=High"`
	Urgent   bool         `label:"Is it urgent?"`
}

type report struct {
	Intro    struct{}           `note:"Tell us **where** it broke."`
	Areas    []string           `label:"Areas" style:"checkboxes" choices:"bot=Bot,site=Site,docs=Docs"`
	Evidence discord.Attachment `label:"Evidence"`
}

func fileReport(ctx context.Context, e *framework.ModalEvent, r report) error {
	return e.Say(ctx, fmt.Sprintf("Broken: %s, see %s", strings.Join(r.Areas, "+"), r.Evidence.Filename))
}

func openTicket(ctx context.Context, e *framework.SlashEvent, _ struct{}) error {
	return e.OpenModal(ctx, "New ticket", ticket{})
}

func fileTicket(ctx context.Context, e *framework.ModalEvent, t ticket) error {
	return e.Say(ctx, fmt.Sprintf("%s for %s: details %t, %s priority, urgent %t", t.Subject, t.Assignee.Username, t.Details != nil, t.Priority, t.Urgent))
}

func (s *showcase) slow(ctx context.Context, e *framework.SlashEvent, _ struct{}) error {
	if err := e.Defer(ctx); err != nil {
		return err
	}
	select {
	case <-s.release:
		return e.Say(ctx, "Done thinking")
	case <-ctx.Done():
		return ctx.Err()
	}
}

func fail(context.Context, *framework.SlashEvent, struct{}) error {
	return errors.New("the oven is cold")
}
