package emulator_test

import (
	"strings"
	"testing"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func TestAUsersLocaleIsTheDefaultOfTheirApp(t *testing.T) {
	f := start(t)
	must(f.AddCommand(0, emulator.Command{Type: emulator.SlashCommand, Name: "hello", Description: "Say hello"}))
	if err := f.client.SetLocale("german"); err == nil {
		t.Error("a locale that Discord lacks was taken")
	}
	if err := f.client.SetLocale("de"); err != nil {
		t.Fatal(err)
	}
	for own, want := range map[string]string{"": "de", "fr": "fr"} {
		client := f.client
		client.Locale = own
		if payload := string(must(client.Slash("hello", nil)).Payload()); !strings.Contains(payload, `"locale":"`+want+`"`) {
			t.Errorf("an app in %q sent %s, want the locale %s", own, payload, want)
		}
	}
}

func TestWithheldIsWhatCommandsLeavesOut(t *testing.T) {
	f := start(t)
	must(f.AddCommand(0, emulator.Command{Type: emulator.SlashCommand, Name: "hello", Description: "Say hello"}))
	must(f.AddCommand(0, emulator.Command{Type: emulator.SlashCommand, Name: "ban", Description: "Ban", DefaultMemberPermissions: new(emulator.BanMembers)}))
	if got := must(f.client.Withheld()); len(got) != 1 || got[0].Name != "ban" || !strings.Contains(got[0].Reason, "permissions") {
		t.Errorf("got %+v, want /ban for its permissions", got)
	}
}

func TestUnbanLetsAUserBackIn(t *testing.T) {
	f := start(t)
	if err := f.Unban(f.guild, f.ann.ID); err == nil {
		t.Error("a ban that does not exist was lifted")
	}
	for _, err := range []error{f.Ban(f.guild, f.ann.ID, "spam"), f.Unban(f.guild, f.ann.ID), f.client.JoinGuild()} {
		if err != nil {
			t.Fatal(err)
		}
	}
}
