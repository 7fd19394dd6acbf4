package botproc

import "testing"

func TestOnlyLoopbackIsAllowed(t *testing.T) {
	const local = "DISCORD_API_URL=http://127.0.0.1:1/api/v10"
	for _, test := range []struct {
		env     []string
		allowed bool
	}{
		{[]string{local}, true},
		{[]string{"DISCORD_API_URL=", "DISCORD_API_URL=http://[::1]:1/api/v10"}, true},
		{nil, false},
		{[]string{local, "DISCORD_API_URL="}, false}, // empty means Discord's
		{[]string{local, "DISCORD_API_URL=https://127.0.0.1.invalid/api/v10"}, false},
	} {
		if err := checkLoopback(test.env); (err == nil) != test.allowed {
			t.Errorf("%q: got %v, want allowed = %v", test.env, err, test.allowed)
		}
	}
}
