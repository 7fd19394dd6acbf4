package framework

import (
	"context"
	"errors"
	"fmt"

	"github.com/disgoorg/snowflake/v2"
	"github.com/google/uuid"

	"github.com/buttonwood-go/buttonwood/componentstore"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
)

// Payload is what a component remembers. It is stored as JSON, of at most 64 KiB.
type Payload interface {
	// Kind names the payload in the database, and so picks its route. It must not depend on the value,
	// and should outlive renames in the code; see [Route.Formerly].
	Kind() string
}

// ComponentIdGenerator makes custom IDs, and revokes them. It is safe for concurrent use.
type ComponentIdGenerator struct {
	system   *CommandSystem
	plugin   string
	policy   componentstore.Policy
	lifespan Lifespan
}

// With returns a generator whose IDs carry the policy, in place of any earlier one. Call it once for each message.
func (g ComponentIdGenerator) With(policy Policy) ComponentIdGenerator {
	g.lifespan = policy.Lifespan
	g.policy = componentstore.Policy{Users: numbers(policy.OnlyUsers), Roles: numbers(policy.OnlyRoles), SingleUse: policy.SingleUse}
	if policy.OnlyUser != 0 || len(g.policy.Users) == 0 && (policy.OnlyUsers != nil || policy.OnlyRoles != nil) {
		// The store takes empty lists for no limit, and no user has the ID 0.
		g.policy.Users = append(g.policy.Users, uint64(policy.OnlyUser))
	}
	if policy.Lifespan.permanent {
		g.policy.Lifespan = componentstore.Permanent
	}
	switch {
	case policy.Group != "":
		g.policy.Group = g.group(policy.Group)
	case policy.SingleUse:
		g.policy.Group = uuid.NewString()
	}
	return g
}

// Generate returns a new custom ID for the payload. It cannot fail: sending the ID waits until it is
// committed, and fails without sending if it could not be.
func (g ComponentIdGenerator) Generate(payload Payload) string {
	kind, table := payload.Kind(), g.system.table.Load()
	switch {
	case table == nil: // such an ID would work until its first message went, and then be shown dead
		return g.refuse(errors.New("it was made in Setup; call Generate for each message instead"))
	case table.components[kind] == nil:
		return g.refuse(fmt.Errorf("no route handles the kind %q", kind))
	case table.components[kind].kind == modalRoute:
		return g.refuse(fmt.Errorf("%q is a modal; have a Button call OpenModal", kind))
	}
	return g.generate(kind, payload)
}

func (g ComponentIdGenerator) generate(kind string, state any) string {
	encoded, err := codec.MarshalStored(state)
	if err != nil {
		return g.refuse(fmt.Errorf("%s: %w", kind, err))
	}
	policy := g.policy
	if g.lifespan.limited {
		policy.Deadline = g.system.services.Now().Add(g.lifespan.limit)
	}
	id := componentstore.ComponentId{Kind: kind, Payload: string(encoded)}
	return g.system.services.Store.Queue(id, policy)
}

// refuse returns an ID that fails any send that contains it, with the cause.
func (g ComponentIdGenerator) refuse(cause error) string {
	return g.system.services.Store.Refuse(fmt.Errorf("generate custom ID: %w", cause))
}

// Revoke ends the custom IDs. Their components stay on show, and answer that they have expired.
func (g ComponentIdGenerator) Revoke(ctx context.Context, customIDs ...string) error {
	_, err := g.system.services.Store.Revoke(ctx, customIDs...)
	return err
}

// RevokeGroup ends all IDs with that [Policy.Group].
func (g ComponentIdGenerator) RevokeGroup(ctx context.Context, group string) error {
	_, err := g.system.services.Store.RevokeGroup(ctx, g.group(group))
	return err
}

// RevokeMessage ends all IDs that only this message shows.
func (g ComponentIdGenerator) RevokeMessage(ctx context.Context, message snowflake.ID) error {
	_, err := g.system.services.Store.RevokeMessages(ctx, uint64(message))
	return err
}

func (g ComponentIdGenerator) group(name string) string { return g.plugin + ":" + name }

func numbers(ids []snowflake.ID) []uint64 {
	var converted []uint64
	for _, id := range ids {
		converted = append(converted, uint64(id))
	}
	return converted
}
