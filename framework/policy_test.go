package framework_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
)

func TestAnEmptyListAdmitsNobody(t *testing.T) {
	t.Parallel()
	for _, policy := range []framework.Policy{{OnlyUsers: []snowflake.ID{}}, {OnlyRoles: []snowflake.ID{}}} {
		b := bottest.New(t, buttonPlugin(always(policy), framework.Button(echoNote)))
		post := b.Owner().Slash("post")
		b.Restart()
		b.Owner().Click(post, "A").WantContains("isn't meant for you")
	}
}

func TestAClickThatComesTooLateCostsNoCooldown(t *testing.T) {
	inEachDeployment(t, func(t *testing.T, config bottest.Config) {
		b := config.New(t, buttonPlugin(always(framework.Policy{SingleUse: true}), framework.Button(echoNote).Cooldown(1, time.Hour, framework.PerUser)))
		ann, bob := b.User("ann"), b.User("bob")
		first, second, third := ann.Slash("post"), ann.Slash("post"), ann.Slash("post")
		ann.Click(first, "A").WantText("A")
		bob.Click(first, "A").WantContains("already been used")
		b.Skip(59 * time.Minute)
		bob.Click(second, "A").WantText("A")
		b.Skip(2 * time.Minute)
		bob.Click(third, "A").WantContains("Not so fast")
		ann.Click(third, "A").WantText("A")
	})
}

func TestWaitingForATurnLeavesTheLongestTimeoutWhole(t *testing.T) {
	t.Parallel()
	entered, release := make(chan none, 2), make(chan none)
	b := bottest.New(t, buttonPlugin(always(framework.Policy{}), framework.Button(func(ctx context.Context, e click, n note) error {
		entered <- none{}
		<-release
		return errors.Join(context.Cause(ctx), echoNote(ctx, e, n))
	}).OneAtATime().Timeout(14*time.Minute)))
	post := b.Owner().Slash("post")
	first := b.Owner().NoWait().Click(post, "A")
	<-entered
	second := b.Owner().NoWait().Click(post, "B")
	must(t, second.Interaction.Wait(t.Context()))
	close(release)
	b.Settle()
	first.WantText("A")
	second.WantText("B")
}
