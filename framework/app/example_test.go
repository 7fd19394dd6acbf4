package app_test

import (
	"context"
	"errors"
	"log"
	"log/slog"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/buttonwood-go/buttonwood/commands/ping"
	"github.com/buttonwood-go/buttonwood/commands/spoiler"
	"github.com/buttonwood-go/buttonwood/framework/app"
)

// This is all of a bot's main function. Run the program with no arguments to see its commands.
func ExampleMain() {
	app.Main(ping.Plugin, spoiler.Plugin)
}

// A program that has a web server of its own mounts the bot in it.
func ExampleStart() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	bot, err := app.Start(ctx, ping.Plugin, spoiler.Plugin)
	if err != nil {
		log.Print(err)
		return
	}
	mux := http.NewServeMux()
	mux.Handle("POST /discord", bot.Handler())

	server := &http.Server{Addr: ":8080", Handler: mux, ReadTimeout: 10 * time.Second}
	served := make(chan error, 1)
	go func() { served <- server.ListenAndServe() }()
	select {
	case <-ctx.Done():
	case err := <-bot.Failed():
		log.Print(err)
	case err := <-served:
		log.Print(err)
	}

	grace, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	_ = server.Shutdown(grace) // first, so that the bot can still answer the requests under way
	if err := bot.Stop(grace); err != nil {
		log.Print(err)
	}
}

// A program with settings and a log of its own runs the bot on the gateway.
func ExampleConfig_Start() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	config := app.Config{Token: os.Getenv("MY_TOKEN"), Database: "postgres://localhost/shop", Log: slog.Default()}
	bot, err := config.Start(ctx, ping.Plugin, spoiler.Plugin)
	if err != nil {
		log.Print(err)
		return
	}
	select {
	case <-ctx.Done():
	case err = <-bot.Failed():
	}
	grace, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	log.Print(errors.Join(err, bot.Stop(grace)))
}
