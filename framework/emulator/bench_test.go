package emulator_test

import (
	"testing"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func BenchmarkStart(b *testing.B) {
	for b.Loop() {
		d := must(emulator.Start(emulator.Config{SkipOpenAPI: true}))
		must(d.AddGuild(emulator.Guild{}))
		d.Close()
	}
}

func BenchmarkAttachTo2500Guilds(b *testing.B) {
	for b.Loop() {
		d := must(emulator.Start(emulator.Config{SkipOpenAPI: true}))
		for range 2500 {
			must(d.AddGuild(emulator.Guild{}))
		}
		d.Attach(emulator.IntentGuilds, func(string, []byte) {})
		d.Close()
	}
}

func BenchmarkClick(b *testing.B) {
	f := startWith(b, emulator.Config{SkipOpenAPI: true})
	m := f.post(withComponents(row(button("a"))))
	var size int
	f.Attach(0, func(_ string, data []byte) { size = len(data) })
	for b.Loop() {
		must(f.client.Click(m, "a"))
	}
	b.ReportMetric(float64(size), "payload-bytes")
}
