package playground

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"
)

const (
	loopback    = "127.0.0.1"
	defaultPort = "8080"
)

// listen opens the page's port, on loopback only: whoever reaches the page acts as the bot's owner.
func listen(ctx context.Context, addr string) (net.Listener, error) {
	var sockets net.ListenConfig
	if addr = strings.TrimSpace(addr); addr == "" {
		if listener, err := sockets.Listen(ctx, "tcp", net.JoinHostPort(loopback, defaultPort)); err == nil {
			return listener, nil
		}
		addr = "0"
	}
	if _, err := strconv.Atoi(addr); err == nil {
		addr = ":" + addr
	}
	host, port, err := net.SplitHostPort(addr)
	if err != nil {
		return nil, fmt.Errorf("write the address as host:port, such as 127.0.0.1:8080: %w", err)
	}
	if host == "" || strings.EqualFold(host, "localhost") {
		host = loopback
	}
	if !isLoopback(host) {
		return nil, fmt.Errorf("%s is not a loopback address, and the playground has no login: use 127.0.0.1:%s", host, port)
	}
	return sockets.Listen(ctx, "tcp", net.JoinHostPort(host, port))
}

func isLoopback(host string) bool {
	ip, _ := netip.ParseAddr(host) // the zero address is not loopback
	return ip.IsLoopback() || strings.EqualFold(host, "localhost")
}
