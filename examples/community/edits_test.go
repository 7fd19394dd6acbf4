package main

import (
	"strings"
	"testing"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func TestTheLogHasTheOldText(t *testing.T) {
	b := start(t)
	log, ann := b.Channel("log"), b.User("ann")
	b.Set("edits", options{"log": log})
	m := ann.Post(loud + "\n# two")
	ann.Edit(m, "better")
	b.LastMessage(log.ID).WantContains("from\n> " + quiet + "\n> \\# two\nto\n> better").WantNotified()
	b.Owner().Pin(m)
	want(t, "entries after a pin", len(b.Messages(log.ID)), 1)
	ann.Delete(m)
	b.LastMessage(log.ID).WantContains("A message of <@"+ann.String()+"> was deleted", "> better").WantNotified()

	must(t, b.Discord.DeleteMessages(ann.Post("first").ID(), ann.Post("second").ID()))
	b.Settle()
	if text := read(b, log.ID); !strings.Contains(text, "> first") || !strings.Contains(text, "> second") {
		t.Errorf("after a purge the log reads %q", text)
	}

	ann.Delete(ann.Post(strings.Repeat("*", 2000)))
	want(t, "files for a long text", len(b.LastMessage(log.ID).Now().Attachments), 1)
}

func TestTheLogSaysWhatItDoesNotKnow(t *testing.T) {
	b := start(t)
	log, ann := b.Channel("log"), b.User("ann")
	b.Set("edits", options{"log": log})
	b.Stop()
	edited, deleted := ann.Post("unseen"), ann.Post("unseen")
	b.Start()
	ann.Edit(edited, "seen")
	b.LastMessage(log.ID).WantContains("I don't have the old text", "> seen")
	ann.Delete(deleted)
	b.LastMessage(log.ID).WantContains("1 whose text I don't have")
}

func TestLogsShowNoTextToThoseWhoCouldNotReadIt(t *testing.T) {
	b := start(t)
	ann, staff := b.User("ann"), b.Role("Staff")
	must(t, b.Discord.GrantRole(b.GuildID, ann.ID, staff.ID))
	forStaff := func(name string) emulator.Channel {
		return b.AddChannel(emulator.Channel{Name: name, Overwrites: []emulator.Overwrite{
			{ID: b.GuildID, Deny: emulator.ViewChannel}, {ID: staff.ID, Allow: emulator.ViewChannel}, {ID: b.Discord.Bot().ID, Allow: emulator.ViewChannel},
		}})
	}
	private := forStaff("staff")
	logged := func(from emulator.ID, log emulator.Channel) string {
		b.Set("edits", options{"log": log})
		b.Set("scams", options{"log": log, "phrases": []string{"nitro"}})
		writer := ann.In(from)
		m := writer.Post("secret 1")
		writer.Edit(m, "secret 2")
		writer.Delete(m)
		must(t, b.Discord.DeleteMessages(writer.Post("secret 3").ID(), writer.Post("secret 4").ID()))
		writer.Post("secret nitro")
		return read(b, log.ID)
	}
	for name, from := range map[string]emulator.ID{
		"channel": private.ID, "thread": ann.In(private.ID).StartThread(nil, "aside").ID, "private-thread": ann.StartPrivateThread("plans").ID,
	} {
		text := logged(from, b.Channel(name))
		want(t, "secrets from a "+name, strings.Count(text, "secret"), 0)
		want(t, "entries about a "+name, strings.Count(text, withheld), 6)
	}
	want(t, "secrets in a log with the same readers", strings.Count(logged(private.ID, forStaff("staff-log")), "secret"), 7)
}
