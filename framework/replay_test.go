package framework

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/disgoorg/snowflake/v2"
)

func TestADriftingClockCondemnsNoClick(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const idle, drift = 48 * time.Hour, 5 * time.Second
		time.Sleep(20 * 365 * 24 * time.Hour) // to a time that an ID can hold
		var clock discordClock
		clock.observe(time.Now())
		time.Sleep(idle)
		if age := clock.age(snowflake.New(time.Now().Add(-drift)), time.Now()); age >= hopelessAfter {
			t.Errorf("a click that was just made counts as %v old", age)
		}
	})
}
