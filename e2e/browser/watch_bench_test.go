package browser_test

import (
	"crypto/rand"
	"fmt"
	"testing"
)

// BenchmarkWatch times the way from saving a Go file to the new bot's start.
func BenchmarkWatch(b *testing.B) {
	for _, files := range []int{0, 100} {
		b.Run(fmt.Sprint(files+1, " files"), func(b *testing.B) { benchmarkWatch(b, files) })
	}
}

// handlerFile is a command that the bot does not register. It is in the edited package, and so compiled at each save.
const handlerFile = `package main

import ("context"; "fmt"; "github.com/buttonwood-go/buttonwood/framework")

type options%[1]d struct{ Count int; Text string }

var _ = framework.Slash("c%[1]d", "x", func(ctx context.Context, e *framework.SlashEvent, o options%[1]d) error {
	return e.Say(ctx, fmt.Sprint(o.Count, o.Text))
})
`

func benchmarkWatch(b *testing.B, files int) {
	p, _ := watchProject(b, func(p project) {
		for i := range files {
			p.write(fmt.Sprintf("command%d.go", i), fmt.Sprintf(handlerFile, i))
		}
	})
	save := func() {
		p.edit("old wave", rand.Text()) // which no build cache has seen
		p.printed("swapped in")
	}
	save()
	for b.Loop() {
		save()
	}
}
