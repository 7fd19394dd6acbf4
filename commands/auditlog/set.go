package auditlog

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/sharding/publisher"
)

const maxChannels = 25

type setOptions struct {
	Channels string `desc:"One or more channels, such as #log-1 #log-2" max:"3000"`
}

func (c *command) set(ctx context.Context, e *framework.SlashEvent, o setOptions) error {
	channels, unreadable := parseChannels(o.Channels)
	switch {
	case unreadable != "":
		return framework.Refuse(e.T("auditlog.set.not_a_channel", framework.Args{"Text": quote(unreadable, 100)}))
	case len(channels) == 0:
		return framework.Refuse(e.T("auditlog.set.none"))
	case len(channels) > maxChannels:
		return framework.Refuse(e.T("auditlog.set.too_many", framework.Args{"Limit": maxChannels}))
	}
	guild, err := c.ranks.Guild(ctx, e.GuildID())
	if err != nil {
		return err
	}
	var obstacles, advice []string
	for _, channel := range channels {
		found, err := c.ranks.Posting(ctx, guild, channel)
		if err != nil {
			return err
		}
		say := func(key string, missing discord.Permissions) string {
			return e.T("auditlog.set."+key, framework.Args{"Channel": discord.ChannelMention(channel), "Permissions": framework.PermissionNames(missing)})
		}
		if found.Obstacle != "" {
			obstacles = append(obstacles, say(string(found.Obstacle), found.Missing))
		} else if missing := publisher.Permissions &^ discord.PermissionSendMessages &^ found.Held; missing != 0 {
			advice = append(advice, say("advice", missing))
		}
	}
	if len(obstacles) > 0 {
		return framework.Refuse(strings.Join(append(abridge(e, obstacles), e.T("auditlog.set.unchanged")), "\n"))
	}
	if err := c.publisher.SetChannels(ctx, logOf(e.GuildID()), channels...); err != nil {
		return err
	}
	return e.Say(ctx, strings.Join(append([]string{describeChannels(e, channels)}, abridge(e, advice)...), "\n"))
}

// channelWord matches a mention, a bare ID, or the link that Copy Link gives.
var channelWord = regexp.MustCompile(`^(?:<#(\d+)>|#?(\d+)|https://(?:\w+\.)?discord(?:app)?\.com/channels/\d+/(\d+)/?)$`)

// parseChannels reads a list of channels, without its repeats, or else returns the first word that is not one.
func parseChannels(text string) (channels []snowflake.ID, unreadable string) {
	separates := func(r rune) bool {
		return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) || strings.ContainsRune(",;，、", r)
	}
	apart := strings.NewReplacer("<", " <", ">", "> ").Replace(text)
	for word := range strings.FieldsFuncSeq(apart, separates) {
		id, err := strconv.ParseUint(channelWord.ReplaceAllString(word, "$1$2$3"), 10, 63)
		if err != nil || id == 0 {
			return nil, word
		}
		if !slices.Contains(channels, snowflake.ID(id)) {
			channels = append(channels, snowflake.ID(id))
		}
	}
	return channels, ""
}
