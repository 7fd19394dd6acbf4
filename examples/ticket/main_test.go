package main

import (
	"testing"
	"time"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework/bottest"
)

func TestATicketAYearLaterWithARestartMidForm(t *testing.T) {
	b := bottest.New(t, plugin)
	inbox, ann, staff := b.Channel("inbox"), b.User("ann"), b.User("staff", discord.PermissionManageMessages)
	panel := b.Owner().Slash("tickets", bottest.Options{"inbox": inbox})
	b.Skip(365 * 24 * time.Hour)

	form := ann.Click(panel, "Open a ticket")
	b.Restart()
	ann.Submit(form, bottest.Options{"subject": "Printer", "details": "It is on fire.", "urgent": true}).WantPrivate().WantContains("Thank you")

	ticket := b.LastMessage(inbox.ID).WantContains(ann.String(), "(urgent)", "Printer", "It is on fire.")
	ann.In(inbox.ID).Click(ticket, "Close").WantContains("Manage Messages")
	staff.In(inbox.ID).Click(ticket, "Close").WantContains("closed by", "Printer")
}
