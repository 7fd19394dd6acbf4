//go:build unix

package publisher_test

import (
	"bufio"
	"context"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/disgoorg/snowflake/v2"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/app"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
	"github.com/buttonwood-go/buttonwood/sharding/publisher"
)

// channelVariable makes the test binary a bot that publishes the lines of its input to that channel.
const channelVariable = "PUBLISHER_TEST_CHANNEL"

const acknowledgement = "published"

func TestMain(m *testing.M) {
	if os.Getenv(channelVariable) != "" {
		app.Main(publisher.Plugin, framework.Plugin{Name: "relay", Options: fx.Invoke(relay)})
	}
	m.Run()
}

func relay(p *publisher.Publisher, lifecycle fx.Lifecycle) {
	lifecycle.Append(fx.StartHook(func(ctx context.Context) error {
		err := p.SetChannels(ctx, testLog, snowflake.MustParse(os.Getenv(channelVariable)))
		go func() {
			for input := bufio.NewScanner(os.Stdin); input.Scan(); fmt.Println(acknowledgement) {
				if err := p.Publish(context.Background(), testLog, "s", publisher.Text(input.Text())); err != nil {
					panic(err)
				}
			}
		}()
		return err
	}))
}

// deployment is a Discord and a database for real processes.
type deployment struct {
	*emulator.Discord
	t        *testing.T
	database string
	channel  emulator.ID
	sent     []string
}

type process struct {
	*exec.Cmd
	input  io.Writer
	output *bufio.Scanner
}

func deploy(t *testing.T, database string) *deployment {
	d, err := emulator.Start(emulator.Config{})
	must(t, err)
	t.Cleanup(d.Close)
	guild, err := d.AddGuild(emulator.Guild{Name: "Test"})
	must(t, err)
	return &deployment{Discord: d, t: t, database: database, channel: guild.Channels[0].ID}
}

func (d *deployment) launch() *process {
	p := &process{Cmd: exec.Command(os.Args[0], "run")}
	var log strings.Builder
	p.Dir, p.Stderr = d.t.TempDir(), &log
	p.Env = []string{
		channelVariable + "=" + d.channel.String(), "DATABASE_URL=" + d.database, "DISCORD_TOKEN=" + d.Token(), "DISCORD_API_URL=" + d.URL(),
		"INTERACTIONS_ADDR=127.0.0.1:0", "DISCORD_PUBLIC_KEY=" + hex.EncodeToString(d.PublicKey()),
	}
	input, err := p.StdinPipe()
	must(d.t, err)
	output, err := p.StdoutPipe()
	must(d.t, err)
	p.input, p.output = input, bufio.NewScanner(output)
	must(d.t, p.Start())
	d.t.Cleanup(func() {
		if p.kill(); d.t.Failed() {
			d.t.Log(log.String())
		}
	})
	return p
}

func (p *process) kill() {
	_ = p.Process.Kill() // it may be dead already
	_ = p.Wait()
}

// publish has the process publish the next line, and returns when it says that it has.
func (d *deployment) publish(p *process) {
	d.t.Helper()
	d.sent = append(d.sent, fmt.Sprint("line ", len(d.sent)))
	_, err := fmt.Fprintln(p.input, d.sent[len(d.sent)-1])
	must(d.t, err)
	for p.output.Scan() {
		if p.output.Text() == acknowledgement {
			return
		}
	}
	d.t.Fatal("the process has ended")
}

// stall has the process publish a line whose message then hangs, before or after Discord has taken it.
func (d *deployment) stall(p *process, applied bool) *emulator.Injection {
	held := d.Inject(emulator.Fault{Route: emulator.RouteCreateMessage, Times: 1, Hold: true, Applied: applied})
	d.publish(p)
	struck(d.t, held)
	return held
}

func (d *deployment) wantAll() {
	d.t.Helper()
	awaitLines(d.t, d.Discord, len(d.sent), d.channel)
	equal(d.t, linesOf(botMessages(d.Discord, d.channel)), d.sent)
}

func TestAKilledBotNeitherLosesNorRepeats(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, url string) {
		d := deploy(t, url)
		p := d.launch()
		for _, applied := range []bool{true, false} {
			held := d.stall(p, applied)
			d.publish(p)
			p.kill()
			p = d.launch()
			d.publish(p)
			d.wantAll()
			held.Remove() // the dead process's request arrives at last
		}
		d.publish(p)
		d.wantAll()
	})
}

func TestAReplicaTakesOverFromADeadOrFrozenLeader(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGSTOP} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			d := deploy(t, dbtest.Postgres(t))
			leader := d.launch()
			d.publish(leader)
			d.wantAll()
			others := []*process{d.launch(), d.launch()}
			held := d.stall(others[0], true)
			d.publish(others[1])
			d.publish(leader)
			must(t, leader.Process.Signal(signal))
			d.publish(others[0])
			d.wantAll()

			held.Remove()
			if signal == syscall.SIGSTOP {
				must(t, leader.Process.Signal(syscall.SIGCONT))
				d.publish(leader)
			}
			d.publish(others[1])
			d.wantAll()
		})
	}
}
