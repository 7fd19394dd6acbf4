package cluster_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log"
	"net"
	neturl "net/url"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/internal/cluster"
	"github.com/buttonwood-go/buttonwood/internal/database"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

// holdInChild holds a lock and leads until its input is closed.
func holdInChild(url string) {
	ctx := context.Background()
	db, err := database.Open(ctx, url)
	if err != nil {
		log.Fatal(err)
	}
	c, err := cluster.New(ctx, db, nil)
	if err == nil {
		_, err = c.Lock(ctx, "name")
	}
	if err != nil {
		log.Fatal(err)
	}
	go c.Lead(ctx, "post", func(ctx context.Context) {
		fmt.Println("leading")
		<-ctx.Done()
		fmt.Println("stopped")
	})
	_, _ = io.Copy(io.Discard, os.Stdin)
	os.Exit(0)
}

func TestAKilledOrFrozenHolderIsReplaced(t *testing.T) {
	t.Parallel()
	for _, signal := range []string{"KILL", "STOP"} {
		t.Run(signal, func(t *testing.T) {
			t.Parallel()
			url := dbtest.Postgres(t)
			survivor := join(t, url)
			child := exec.CommandContext(t.Context(), os.Args[0])
			child.Env = append(os.Environ(), "HOLDER_URL="+url)
			_, _ = child.StdinPipe()
			output, _ := child.StdoutPipe()
			must(t, child.Start())
			t.Cleanup(func() { _ = child.Wait() })
			send := func(signal string) {
				must(t, exec.Command("sh", "-c", "kill -s "+signal+" "+strconv.Itoa(child.Process.Pid)).Run())
			}
			lines := bufio.NewScanner(output)
			if !lines.Scan() || free(t, survivor, "name") {
				t.Fatal("the child holds nothing")
			}
			terms := lead(t.Context(), survivor)

			send(signal)
			start := time.Now()
			lock(t, survivor, "name")()
			t.Log("locked after", time.Since(start))
			receive(t, terms)
			t.Log("leading after", time.Since(start))
			if signal == "STOP" {
				if send("CONT"); !lines.Scan() || lines.Text() != "stopped" {
					t.Errorf("the thawed leader said %q", lines.Text())
				}
			}
		})
	}
}

// cuttable relays to the server of url. After cut, the server sees its connections close while the client hears nothing,
// which is the worst case: the locks are free at once and their holder does not know.
func cuttable(t *testing.T, url string) (relayed string, cut func()) {
	address, err := neturl.Parse(url)
	must(t, err)
	if address.Port() == "" {
		t.Skip("TEST_DATABASE_URL names no TCP port to relay")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	intact, cut := context.WithCancel(context.Background())
	t.Cleanup(cut)
	go func(target string) {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			context.AfterFunc(t.Context(), func() { _ = client.Close() })
			if server, err := new(net.Dialer).DialContext(intact, "tcp", target); err == nil {
				context.AfterFunc(intact, func() { _ = server.Close() })
				go func() { _, _ = io.Copy(server, client) }()
				go func() { _, _ = io.Copy(client, server) }()
			}
		}
	}(address.Host)
	address.Host = listener.Addr().String()
	return address.String(), cut
}

func TestALeaderThatIsCutOffStopsBeforeAnotherStarts(t *testing.T) {
	t.Parallel()
	url := dbtest.Postgres(t)
	relayed, cut := cuttable(t, url)
	first := receive(t, lead(t.Context(), join(t, relayed)))
	second := lead(t.Context(), join(t, url))
	cut()
	if receive(t, second); first.Err() == nil {
		t.Error("two lead at once")
	}
}

func TestAFrozenServer(t *testing.T) {
	t.Parallel()
	server := dbtest.NewCluster(t)
	c := join(t, server.URL())
	terms := lead(t.Context(), c)
	term := receive(t, terms)

	server.Freeze()
	if _, err := c.Lock(t.Context(), "name"); !database.Unavailable(err) {
		t.Errorf("got %v", err)
	}
	receive(t, term.Done())
	server.Thaw()
	receive(t, terms)
	lock(t, c, "name")()
}

func TestARestartedServer(t *testing.T) {
	t.Parallel()
	server := dbtest.NewCluster(t)
	a, b := pair(t, server.URL())
	calls, terms := watch(b, "topic"), lead(t.Context(), a)
	term := receive(t, terms)
	unlock := lock(t, a, "name")
	execute(t, dbtest.Open(t, server.URL()), "CHECKPOINT") // so that the crash loses no record

	server.Stop()
	if err := a.Signal(t.Context(), "topic"); !database.Unavailable(err) {
		t.Errorf("got %v", err)
	}
	receive(t, term.Done())
	server.Start()
	receive(t, calls)
	receive(t, terms)
	if free(t, b, "name") {
		t.Error("the lock was not taken back")
	}
	unlock()
	lock(t, b, "name")()
}

func BenchmarkLock(b *testing.B) {
	url := dbtest.Postgres(b)
	replicas := []*cluster.Cluster{join(b, url), join(b, url)}
	for _, load := range []struct {
		name    string
		callers int
		shared  bool
	}{{"alone", 1, false}, {"64 names", 64, false}, {"one name on two replicas", 2, true}} {
		b.Run(load.name, func(b *testing.B) {
			var done atomic.Int64
			var group sync.WaitGroup
			for caller := range load.callers {
				c, name := replicas[0], strconv.Itoa(caller)
				if load.shared {
					c, name = replicas[caller], "shared"
				}
				group.Go(func() {
					for done.Add(1) <= int64(b.N) {
						unlock, err := c.Lock(b.Context(), name)
						if err != nil {
							b.Error(err)
							return
						}
						unlock()
					}
				})
			}
			group.Wait()
		})
	}
}
