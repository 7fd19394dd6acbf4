// Package openapi checks JSON bodies against Discord's OpenAPI description.
package openapi

import (
	"bytes"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

const resource = "urn:discord:openapi"

// Spec is a loaded description. It compiles each schema when it is first needed.
type Spec struct {
	document any
	paths    map[string]string // by their shape

	mu       sync.Mutex
	compiler *jsonschema.Compiler
	schemas  map[string]*jsonschema.Schema
}

var loaded sync.Map // file name to func() (*Spec, error)

// Load reads a description, once per process.
func Load(file string) (*Spec, error) {
	entry, _ := loaded.LoadOrStore(file, sync.OnceValues(func() (*Spec, error) { return read(file) }))
	return entry.(func() (*Spec, error))()
}

func read(file string) (*Spec, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	s := &Spec{document: document, paths: map[string]string{}, compiler: jsonschema.NewCompiler(), schemas: map[string]*jsonschema.Schema{}}
	for path := range s.object("paths") {
		s.paths[shape(path)] = path
	}
	if len(s.paths) == 0 {
		return nil, fmt.Errorf("%s describes no paths", file)
	}
	s.followDocs()
	return s, s.compiler.AddResource(resource, document)
}

var parameter = regexp.MustCompile(`\{\w+\}`)

func shape(path string) string { return parameter.ReplaceAllString(path, "{}") }

// object walks down the document. It returns nil if there is no object there.
func (s *Spec) object(keys ...string) map[string]any {
	node, _ := s.document.(map[string]any)
	for _, key := range keys {
		node, _ = node[key].(map[string]any)
	}
	return node
}

// CheckRequest validates a body sent to a route such as "POST /channels/{channel}/messages".
// A route for which the description has no JSON body passes.
func (s *Spec) CheckRequest(route string, body []byte) error {
	keys := append(s.operation(route), "requestBody", "content", "application/json", "schema")
	if s.object(keys...) == nil {
		return nil
	}
	return s.check(keys, body)
}

// CheckResponse validates an answer, whose status must be one that the description lists.
func (s *Spec) CheckResponse(route string, status int, body []byte) error {
	keys := append(s.operation(route), "responses", strconv.Itoa(status))
	switch {
	case s.object(s.operation(route)...) == nil: // one that only the documentation has
		return nil
	case status == 429:
		keys = []string{"components", "responses", "ClientRatelimitedResponse"}
	case status/100 == 4:
		keys = []string{"components", "responses", "ClientErrorResponse"}
	case s.object(keys...) == nil:
		return fmt.Errorf("the status %d is not described", status)
	}
	keys = append(keys, "content", "application/json", "schema")
	if s.object(keys...) == nil && len(body) == 0 {
		return nil
	}
	return s.check(keys, body)
}

func (s *Spec) operation(route string) []string {
	method, path, _ := strings.Cut(route, " ")
	return []string{"paths", s.paths[shape(path)], strings.ToLower(method)}
}

func (s *Spec) check(keys []string, body []byte) error {
	schema, err := s.compile(keys)
	if err != nil {
		return err
	}
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(body))
	if err != nil {
		return err
	}
	if err := schema.Validate(value); err != nil {
		// A failed union lists every alternative, which can run to pages.
		return fmt.Errorf("%.3000s", err.Error())
	}
	return nil
}

func (s *Spec) compile(keys []string) (*jsonschema.Schema, error) {
	location := resource + "#"
	for _, key := range keys {
		location += "/" + url.PathEscape(strings.ReplaceAll(key, "/", "~1"))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.schemas[location] == nil {
		schema, err := s.compiler.Compile(location)
		if err != nil {
			return nil, err
		}
		s.schemas[location] = schema
	}
	return s.schemas[location], nil
}
