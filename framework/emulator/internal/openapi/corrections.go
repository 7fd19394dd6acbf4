package openapi

// followDocs loosens the description where it refuses what Discord's documentation allows.
// Discord says that the documentation is right where the two differ.
func (s *Spec) followDocs() {
	for name := range s.object("components", "schemas") {
		// Permission sets are strings in API v10; several request schemas still say integer.
		for _, field := range []string{"default_member_permissions", "permissions", "allow", "deny"} {
			allowString(s.object("components", "schemas", name, "properties", field))
		}
	}
	for path := range s.object("paths") {
		for _, method := range []string{"post", "put", "patch"} {
			for _, field := range []string{"permissions", "allow", "deny"} {
				allowString(s.object("paths", path, method, "requestBody", "content", "application/json", "schema", "properties", field))
			}
		}
	}
	// An application's description is text, and a bot may change its avatar without repeating its name.
	if form := s.object("components", "schemas", "ApplicationFormPartial", "properties"); form != nil {
		form["description"] = map[string]any{"type": []any{"string", "null"}}
	}
	delete(s.object("components", "schemas", "BotAccountPatchRequest"), "required")
	// discord.py has always sent this flag as a word.
	if prune := s.object("components", "schemas", "PruneGuildRequest", "properties"); prune != nil {
		prune["compute_prune_count"] = map[string]any{"enum": []any{true, false, nil, "true", "false"}}
	}
	// The codes within a 50035 are words, such as BASE_TYPE_REQUIRED.
	if inner := s.object("components", "schemas", "InnerErrors", "properties", "_errors"); inner != nil {
		inner["items"] = map[string]any{"type": "object", "required": []any{"code", "message"}}
	}
	// The description lacks the type of reference that forwards a message.
	if kind := s.object("components", "schemas", "MessageReferenceType"); kind != nil {
		kind["oneOf"] = []any{map[string]any{"enum": []any{0, 1}}}
	}
	// Discord takes an ID as a number too, which is how discord.py sends many.
	if snowflake := s.object("components", "schemas", "SnowflakeType"); snowflake != nil {
		snowflake["type"] = []any{"string", "integer"}
	}
}

const digits = "^(0|[1-9][0-9]*)$"

func allowString(schema map[string]any) {
	if types, ok := schema["type"].([]any); ok && len(types) > 0 && types[0] == "integer" {
		schema["type"], schema["pattern"] = append(types, "string"), digits
	}
}
