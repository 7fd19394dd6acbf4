package redact

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"regexp"
)

var secretKey = regexp.MustCompile(`(?i)(?:` + secretName + `|authorization)$`)

// Handler returns a handler that applies [String] to each record's message and
// values before next sees them. Values with no secret keep their type.
func Handler(next slog.Handler, secrets ...string) slog.Handler {
	return &handler{next: next, secrets: secrets}
}

type handler struct {
	next    slog.Handler
	secrets []string
}

func (h *handler) Enabled(ctx context.Context, level slog.Level) bool {
	return h.next.Enabled(ctx, level)
}

func (h *handler) Handle(ctx context.Context, record slog.Record) error {
	clean := slog.NewRecord(record.Time, record.Level, String(record.Message, h.secrets...), record.PC)
	record.Attrs(func(attr slog.Attr) bool {
		clean.AddAttrs(h.attr(attr))
		return true
	})
	return h.next.Handle(ctx, clean)
}

func (h *handler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return Handler(h.next.WithAttrs(h.attrs(attrs)), h.secrets...)
}

func (h *handler) WithGroup(name string) slog.Handler {
	return Handler(h.next.WithGroup(name), h.secrets...)
}

func (h *handler) attrs(attrs []slog.Attr) []slog.Attr {
	clean := make([]slog.Attr, len(attrs))
	for i, attr := range attrs {
		clean[i] = h.attr(attr)
	}
	return clean
}

func (h *handler) attr(attr slog.Attr) slog.Attr {
	value := attr.Value.Resolve()
	switch kind := value.Kind(); {
	case kind == slog.KindGroup:
		value = slog.GroupValue(h.attrs(value.Group())...)
	case kind != slog.KindString && kind != slog.KindAny:
	case secretKey.MatchString(attr.Key):
		value = slog.StringValue(Mask)
	default:
		for _, text := range renderings(value) {
			if clean := String(text, h.secrets...); clean != text {
				return slog.String(attr.Key, clean)
			}
		}
	}
	return slog.Attr{Key: attr.Key, Value: value}
}

// renderings lists the ways in which a handler may print value. JSON follows
// pointers that fmt does not, and fmt shows fields that JSON does not.
func renderings(value slog.Value) []string {
	switch v := value.Any().(type) {
	case string:
		return []string{v}
	case []byte:
		return []string{string(v)}
	case error:
		return []string{fmt.Sprintf("%+v", v)}
	default:
		encoded, _ := json.Marshal(v) // what cannot be encoded cannot leak that way
		return []string{string(encoded), fmt.Sprintf("%+v", v)}
	}
}
