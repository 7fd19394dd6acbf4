package emulator

import (
	"net/http"
	"net/url"
	"strings"
)

// routeNode is a tree of routes by method, then by path segment. [http.ServeMux] cannot hold Discord's routes:
// its wildcards match any word, so messages/pins/{message} and messages/{message}/reactions would conflict.
type routeNode struct {
	route    string
	children map[string]*routeNode // by literal segment, anyID or anyText
}

const (
	anyID   = "{id}"
	anyText = "{text}"
)

func segments(method, path string) []string { return strings.Split(method+path, "/") }

func (n *routeNode) add(route string) {
	method, path, _ := strings.Cut(route, " ")
	for _, key := range segments(method, path) {
		switch {
		case key == "{token}" || key == "{emoji}" || key == "{code}":
			key = anyText
		case strings.HasPrefix(key, "{"):
			key = anyID
		}
		if n.children == nil {
			n.children = map[string]*routeNode{}
		}
		if n.children[key] == nil {
			n.children[key] = new(routeNode)
		}
		n = n.children[key]
	}
	if n.route != "" {
		panic("emulator: " + route + " and " + n.route + " are one route")
	}
	n.route = route
}

func (n *routeNode) find(path []string) string {
	if n == nil {
		return ""
	}
	if len(path) == 0 {
		return n.route
	}
	next, rest := path[0], path[1:]
	if route := n.children[next].find(rest); route != "" && !strings.HasPrefix(next, "{") {
		return route
	}
	if _, err := ParseID(next); err == nil || next == "@original" {
		if route := n.children[anyID].find(rest); route != "" {
			return route
		}
	}
	return n.children[anyText].find(rest)
}

// matchRoute names the route for an escaped path below the API's prefix, and sets the request's path values.
// It returns "" if there is none.
func matchRoute(r *http.Request, path string) string {
	given := mapped(segments(r.Method, strings.TrimSuffix(path, "/")), func(segment string) string {
		text, _ := url.PathUnescape(segment) // net/http has checked the escapes
		return text
	})
	route := routeTree.find(given)
	for i, segment := range strings.Split(route, "/") {
		if name, ok := strings.CutPrefix(segment, "{"); ok {
			r.SetPathValue(strings.TrimSuffix(name, "}"), given[i])
		}
	}
	return route
}
