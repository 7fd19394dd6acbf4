package emulator_test

import (
	"fmt"
	"log"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func Example() {
	d, err := emulator.Start(emulator.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer d.Close()
	guild := must(d.AddGuild(emulator.Guild{Name: "Garden"}))

	// A bot would dial d.URL() with d.Token(). This one is attached in process.
	detach := d.Attach(emulator.IntentMessages, func(event string, _ []byte) { fmt.Println(event) })
	defer detach()

	owner := d.As(guild.OwnerID, guild.Channels[0].ID)
	must(owner.Post("Hello"))
	_, err = owner.Slash("ping", nil)
	fmt.Println(err)
	// Output:
	// READY
	// MESSAGE_CREATE
	// owner is not offered "ping": no such command is registered here
}
