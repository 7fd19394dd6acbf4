package openapi_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/buttonwood-go/buttonwood/framework/emulator/internal/openapi"
)

const description = `{
	"paths": {"/things/{thing_id}": {"put": {
		"requestBody": {"content": {"application/json": {"schema": {"$ref": "#/components/schemas/Thing"}}}},
		"responses": {"204": {}, "200": {"content": {"application/json": {"schema": {"required": ["id"]}}}}}
	}}},
	"components": {"schemas": {"Thing": {"properties": {"permissions": {"type": ["integer", "null"]}}}}}
}`

func load(t *testing.T, text string) (*openapi.Spec, error) {
	file := filepath.Join(t.TempDir(), "openapi.json")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return openapi.Load(file)
}

func TestBodiesAreChecked(t *testing.T) {
	spec, err := load(t, description)
	if err != nil {
		t.Fatal(err)
	}
	const route = "PUT /things/{thing}"
	for _, c := range []struct {
		err  error
		want string
	}{
		{spec.CheckRequest(route, []byte(`{"permissions":"8"}`)), ""},
		{spec.CheckRequest(route, []byte(`{"permissions":"all"}`)), "/permissions"},
		{spec.CheckResponse(route, 200, []byte(`{"id":1}`)), ""},
		{spec.CheckResponse(route, 200, []byte(`{}`)), "'id'"},
		{spec.CheckResponse(route, 204, nil), ""},
		{spec.CheckResponse(route, 201, nil), "201 is not described"},
	} {
		if (c.err == nil) != (c.want == "") || c.err != nil && !strings.Contains(c.err.Error(), c.want) {
			t.Errorf("got %v, want %q", c.err, c.want)
		}
	}
}

func TestAnotherFileIsRefused(t *testing.T) {
	if _, err := load(t, `{}`); err == nil {
		t.Error("a file with no paths would let every body pass")
	}
}
