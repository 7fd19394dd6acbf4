package main

import (
	"strings"
	"testing"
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
