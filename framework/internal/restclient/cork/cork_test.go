package cork_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"

	"golang.org/x/sync/errgroup"

	"github.com/buttonwood-go/buttonwood/framework/internal/restclient/cork"
)

func TestWritesThatWaitLeaveTogetherAndInOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, far := net.Pipe()
		conn := cork.New(near)
		for _, text := range []string{"a", "b", "c"} {
			if _, err := conn.Write([]byte(text)); err != nil {
				t.Fatal(err)
			}
			synctest.Wait()
		}
		for _, want := range []string{"a", "bc"} {
			got := make([]byte, 10)
			if n, err := far.Read(got); err != nil || string(got[:n]) != want {
				t.Errorf("read %q, %v; want %q", got[:n], err, want)
			}
		}
	})
}

func TestAStalledPeerBlocksWritesUntilTheConnectionCloses(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, _ := net.Pipe()
		conn, written := cork.New(near), 0
		var err error
		go func() {
			for ; err == nil && written < 1<<20; written += 1024 {
				_, err = conn.Write(make([]byte, 1024))
			}
		}()
		synctest.Wait()
		if written > 128<<10 || err != nil {
			t.Errorf("%d bytes were taken for a peer that reads nothing, with error %v", written, err)
		}
		_ = conn.Close()
		synctest.Wait()
		if !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("the blocked write ended with %v", err)
		}
	})
}

func TestConcurrentRequestsArriveWhole(t *testing.T) {
	for _, version := range []int{1, 2} {
		t.Run(fmt.Sprint("HTTP", version), func(t *testing.T) {
			server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body) // a short one fails the comparison
				_, _ = w.Write(body)
			}))
			server.EnableHTTP2 = version == 2
			server.StartTLS()
			defer server.Close()
			client := server.Client()
			client.Transport.(*http.Transport).DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
				conn, err := new(net.Dialer).DialContext(ctx, network, address)
				return cork.New(conn), err
			}
			var requests errgroup.Group
			for size := 1; size <= 4<<20; size *= 2 {
				requests.Go(func() error { return echo(t.Context(), client, server.URL, size, version) })
			}
			if err := requests.Wait(); err != nil {
				t.Error(err)
			}
		})
	}
}

func echo(ctx context.Context, client *http.Client, url string, size, version int) error {
	sent := make([]byte, size)
	rand.Read(sent)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(sent))
	if err != nil {
		return err
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	got, err := io.ReadAll(response.Body)
	if err == nil && (!bytes.Equal(got, sent) || response.ProtoMajor != version) {
		err = fmt.Errorf("%d bytes came back as %d others, over %s", size, len(got), response.Proto)
	}
	return err
}
