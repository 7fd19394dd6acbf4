package componentstore_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/buttonwood-go/buttonwood/componentstore"
)

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

// temporaryFile names a SQLite file in a new folder.
func temporaryFile() (path string, remove func()) {
	folder, err := os.MkdirTemp("", "componentstore")
	check(err)
	return filepath.Join(folder, "ids.db"), func() { check(os.RemoveAll(folder)) }
}

func Example() {
	ctx := context.Background()
	path, remove := temporaryFile()
	defer remove()

	store, err := componentstore.Open(ctx, path, componentstore.Config{})
	check(err)
	defer func() { check(store.Close(ctx)) }()

	spoiler := componentstore.ComponentId{Kind: "spoiler", Payload: "It was the butler."}
	customID, err := store.Create(ctx, spoiler, componentstore.Policy{})
	check(err)

	// When the button is clicked, today or after a restart:
	switch record, err := store.Lookup(ctx, customID); {
	case err == nil:
		fmt.Println(record.Payload)
	case errors.Is(err, componentstore.ErrNotFound), errors.Is(err, componentstore.ErrExpired):
		fmt.Println("This button has expired.")
	default:
		fmt.Println("Please try again.")
	}
	// Output: It was the butler.
}

func ExampleStore_Claim() {
	ctx := context.Background()
	path, remove := temporaryFile()
	defer remove()
	store, err := componentstore.Open(ctx, path, componentstore.Config{})
	check(err)
	defer func() { check(store.Close(ctx)) }()

	dialog := componentstore.Policy{SingleUse: true, Group: "ban-1234"}
	confirm := store.Queue(componentstore.ComponentId{Kind: "ban", Payload: "yes"}, dialog)
	cancel := store.Queue(componentstore.ComponentId{Kind: "ban", Payload: "no"}, dialog)
	check(store.Commit(ctx, confirm, cancel)) // one write for both

	fmt.Println(store.Claim(ctx, confirm))
	fmt.Println(store.Claim(ctx, cancel))
	// Output:
	// <nil>
	// component ID has already been used
}

func ExampleStore_OnRemoval() {
	ctx := context.Background()
	path, remove := temporaryFile()
	defer remove()
	store, err := componentstore.Open(ctx, path, componentstore.Config{})
	check(err)
	defer func() { check(store.Close(ctx)) }()

	store.OnRemoval(func(r componentstore.Removal) { fmt.Printf("%s: %s\n", r.Payload, r.Reason) })

	role := componentstore.ComponentId{Kind: "role", Payload: "gardeners"}
	customID, err := store.Create(ctx, role, componentstore.Policy{Lifespan: componentstore.Permanent})
	check(err)
	store.Bind(componentstore.Message{GuildID: 1, ChannelID: 2, ID: 3}, customID)

	_, err = store.RevokeMessages(ctx, 3)
	check(err)
	check(store.Flush(ctx))
	// Output: gardeners: message deleted
}
