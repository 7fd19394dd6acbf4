// Package peer is what the Go bots of the benchmark have in common.
package peer

import (
	"context"
	"log"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/signal"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

// API returns DISCORD_API_URL. It exits unless that is on this machine, so that no library falls back on Discord's.
func API() string {
	api, err := url.Parse(os.Getenv("DISCORD_API_URL"))
	if err != nil || !net.ParseIP(api.Hostname()).IsLoopback() {
		log.Fatal("DISCORD_API_URL must name a loopback address")
	}
	return api.String()
}

// Has reports whether FEATURES names the feature. With "listener" a bot adds up the length of every message, and with
// "cache" it keeps its guilds. Its /tally gives that sum, plus the number of roles and channels that it knows in the guild.
func Has(feature string) bool {
	return slices.Contains(strings.Split(os.Getenv("FEATURES"), ","), feature)
}

// HTTPClient keeps as many idle connections as Buttonwood's does. The default of two would redial all the time.
func HTTPClient() *http.Client {
	return &http.Client{Timeout: 20 * time.Second, Transport: &http.Transport{MaxIdleConnsPerHost: 1024, DisableCompression: true}}
}

// Payloads maps custom IDs to texts, in memory.
type Payloads struct{ texts sync.Map }

// Put keeps a text.
func (p *Payloads) Put(customID, text string) { p.texts.Store(customID, text) }

// Text returns what a click on the custom ID is to be told.
func (p *Payloads) Text(customID string) string {
	if text, ok := p.texts.Load(customID); ok {
		return text.(string)
	}
	return "This button has expired."
}

// Check exits on an error.
func Check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Wait returns when the process is told to stop.
func Wait() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	<-ctx.Done()
}
