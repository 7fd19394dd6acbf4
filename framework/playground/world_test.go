package playground

import (
	"testing"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func TestASilencedRoleReadsAndCannotWrite(t *testing.T) {
	d, err := emulator.Start(emulator.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer d.Close()
	muted := []string{"Muted"}
	s := &server{discord: d, world: World{
		Roles:    []emulator.Role{{Name: "Muted"}},
		Users:    []User{{Name: "loud", Roles: muted}},
		Channels: []Channel{{Name: "general", Silenced: muted}, {Name: "corner", Silenced: muted, VisibleTo: muted}},
	}}
	s.folders.scratch = t.TempDir()
	if err := s.openWorld(); err != nil {
		t.Fatal(err)
	}
	if err := s.furnisher.furnish(s.world); err != nil {
		t.Fatal(err)
	}
	guild, _ := d.Guild(s.guildID)
	var writers []string
	for _, channel := range guild.Channels {
		for _, member := range d.Members(guild.ID) {
			name, may := member.User.Username, d.Permissions(member.User.ID, channel.ID)
			if name == "loud" && !may.Has(emulator.ViewChannel) {
				t.Errorf("loud cannot see #%s", channel.Name)
			}
			if (name == "loud" || name == "member") && may.Has(emulator.SendMessages) {
				writers = append(writers, name+" in "+channel.Name)
			}
		}
	}
	if len(writers) != 1 || writers[0] != "member in general" {
		t.Errorf("these can write: %q", writers)
	}
}
