package emulator

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// The routes that tests name most often, for a [Fault], a [RateLimit] or [Discord.RequestCount].
// [Routes] lists them all.
const (
	RouteCallback         = "POST /interactions/{interaction}/{token}/callback"
	RouteFollowUp         = "POST /webhooks/{application}/{token}"
	RouteEditReply        = "PATCH /webhooks/{application}/{token}/messages/{message}" // @original too
	RouteDeleteReply      = "DELETE /webhooks/{application}/{token}/messages/{message}"
	RouteListMessages     = "GET /channels/{channel}/messages"
	RouteCreateMessage    = "POST /channels/{channel}/messages"
	RouteEditMessage      = "PATCH /channels/{channel}/messages/{message}"
	RouteDeleteMessage    = "DELETE /channels/{channel}/messages/{message}"
	RouteAddReaction      = "PUT /channels/{channel}/messages/{message}/reactions/{emoji}/@me"
	RouteListReactions    = "GET /channels/{channel}/messages/{message}/reactions/{emoji}"
	RouteGetMember        = "GET /guilds/{guild}/members/{user}"
	RouteAddMemberRole    = "PUT /guilds/{guild}/members/{user}/roles/{role}"
	RouteRemoveMemberRole = "DELETE /guilds/{guild}/members/{user}/roles/{role}"
	RouteBan              = "PUT /guilds/{guild}/bans/{user}"
	RouteListCommands     = "GET /applications/{application}/commands"
	RouteSetCommands      = "PUT /applications/{application}/commands"
	RouteSetGuildCommands = "PUT /applications/{application}/guilds/{guild}/commands"
)

// area is one part of Discord's API: a row of the coverage table. Several files may add to one name.
type area struct {
	name   string
	routes routes
	events []string
}

// routes maps a method and pattern, such as [RouteCreateMessage], to what serves it.
type routes map[string]handler

var (
	areas     []area
	allRoutes = routes{}
	routeTree routeNode
)

// covers declares an area, in the file that implements it: var _ = covers(area{...}).
func covers(a area) struct{} { //nolint:unparam // a declaration needs a value
	areas = append(areas, a)
	for route, h := range a.routes {
		routeTree.add(route)
		allRoutes[route] = h
	}
	return struct{}{}
}

// Routes lists every REST route that the emulator covers.
func Routes() []string { return slices.Sorted(maps.Keys(allRoutes)) }

// Events lists every gateway event that the emulator fires.
func Events() []string {
	var events []string
	for _, a := range areas {
		events = append(events, a.events...)
	}
	slices.Sort(events)
	return slices.Compact(events)
}

func mustBeRoute(route string) {
	if allRoutes[route] == nil {
		panic(fmt.Sprintf("emulator: %q is no route; these are:\n%s", route, strings.Join(Routes(), "\n")))
	}
}
