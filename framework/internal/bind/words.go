package bind

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/bind/words"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire/plain"
)

// The ways in which only typed words can fail, since for a slash command Discord's app rules them out.
const (
	Omitted   Reason = "omitted"
	Surplus   Reason = "surplus"
	Unclosed  Reason = "unclosed"
	NotFound  Reason = "not_found"
	Ambiguous Reason = "ambiguous"
	NotBool   Reason = "not_bool"
	WrongFile Reason = "wrong_file"
)

const (
	shortestID    = 15 // digits; a shorter number may be a name
	durationWords = 8
	longestEcho   = 50 // characters of a user's word that an explanation repeats
)

// Query asks for a user, a role or a channel, by its ID or else by its name.
type Query struct {
	// Mark is one of those in package words.
	Mark         string
	ID           snowflake.ID
	Name         string
	ChannelTypes []int
}

// A Finder returns the IDs that fit a query, and adds their objects to the interaction's resolved data.
type Finder func(Query) ([]snowflake.ID, error)

var marksOf = map[optionType][]string{
	typeUser: {words.User}, typeRole: {words.Role}, typeChannel: {words.Channel}, typeMentionable: {words.Role, words.User},
}

var bools = map[string]string{
	"yes": "true", "y": "true", "on": "true", "true": "true", "1": "true",
	"no": "false", "n": "false", "off": "false", "false": "false", "0": "false",
}

// ReadWords gives in the options that Discord would have sent, had the text and files been a slash command's.
// Words fill the options in order, and the last takes the rest. A word that an optional one cannot read goes to the next.
// What the user must mend is a *Problem.
func (o *Options) ReadWords(text string, files []json.RawMessage, find Finder, in *wire.Interaction) error {
	var typed []*field
	for _, f := range o.fields {
		if f.option != typeAttachment {
			typed = append(typed, f)
		}
	}
	var passed *Problem // why the word at hand did not fit an optional field
	text = words.Trim(text)
	for at, f := range typed {
		if text == "" && f.required() {
			return &Problem{Input: f.name, Reason: Omitted}
		} else if text == "" {
			break
		}
		last := at == len(typed)-1
		if !last && words.Unclosed(text) {
			return &Problem{Input: f.name, Reason: Unclosed}
		}
		word, rest := f.cut(text, last)
		value, problem, err := f.read(word, find)
		switch {
		case err != nil:
			return err
		case problem == nil:
			in.Data.Options, text, passed = append(in.Data.Options, f.submitted(value)), rest, nil
			continue
		}
		problem.Input = f.name
		if f.required() || problem.Reason == Ambiguous || f.misses(word) {
			return problem
		}
		passed = cmp.Or(passed, problem)
	}
	if text != "" {
		return cmp.Or(passed, &Problem{Reason: Surplus, Detail: echo(text)})
	}
	return o.readFiles(files, in)
}

func echo(text string) string {
	return plain.Escape(plain.Shorten(strings.Join(strings.Fields(text), " "), longestEcho))
}

// cut takes the field's value off the text.
func (f *field) cut(text string, last bool) (word, rest string) {
	_, mentioned, _ := words.Mention(text)
	if last && (f.option == typeString || f.choices != nil || marksOf[f.option] != nil && mentioned == 0) {
		return words.Rest(text), ""
	}
	word, rest = words.Next(text)
	if !f.duration() {
		return word, rest
	}
	for phrase, left, count := word, rest, 1; left != "" && count < durationWords; count++ { // as in "1 hour 30 min"
		var next string
		next, left = words.Bare(left)
		phrase += " " + next
		if _, err := ParseDuration(phrase); err == nil {
			word, rest = phrase, left
		}
	}
	return word, rest
}

// read returns what Discord would have submitted for the word. Ranges and lengths are left to Decode.
func (f *field) read(word string, find Finder) (value string, _ *Problem, _ error) {
	switch {
	case marksOf[f.option] != nil:
		return f.identify(word, find)
	case f.option == typeBoolean:
		if value, ok := bools[plain.Fold(word)]; ok {
			return value, nil, nil
		}
		return "", &Problem{Reason: NotBool}, nil
	case f.choices != nil:
		value, problem := f.chosen(word)
		return value, problem, nil
	case f.element == reflect.TypeFor[snowflake.ID]():
		if _, id, rest := words.Mention(word); id != 0 && rest == "" {
			word = id.String()
		}
	}
	return word, f.set(reflect.New(f.element).Elem(), word, nil), nil
}

func (f *field) chosen(word string) (value string, _ *Problem) {
	readable, folded := f.set(reflect.New(f.element).Elem(), word, nil) == nil, plain.Fold(word)
	at := slices.IndexFunc(f.choices, func(c choice) bool { return readable && f.same(c.value, word) })
	if at < 0 {
		at = slices.IndexFunc(f.choices, func(c choice) bool { return plain.Fold(c.value) == folded || plain.Fold(c.label) == folded })
	}
	if at < 0 {
		return "", &Problem{Reason: NotOffered}
	}
	return f.choices[at].value, nil
}

// reference returns the ID that a word gives, if any, with the mark of its mention.
func reference(word string) (mark string, id snowflake.ID) {
	if mark, id, rest := words.Mention(word); id != 0 && rest == "" {
		return mark, id
	}
	if id, err := parseID(word); err == nil && len(word) >= shortestID {
		return "", id
	}
	return "", 0
}

// misses reports whether an unreadable word was plainly meant for this field, and so for no later one.
func (f *field) misses(word string) bool {
	mark, id := reference(word)
	return id != 0 && slices.Contains(marksOf[f.option], mark)
}

func (f *field) identify(word string, find Finder) (id string, _ *Problem, _ error) {
	mentioned, byID := reference(word)
	var found []snowflake.ID
	for _, mark := range marksOf[f.option] {
		query := Query{Mark: mark, ID: byID, Name: words.Trim(strings.TrimPrefix(word, mark[:1])), ChannelTypes: f.channelTypes}
		if mentioned != "" && mentioned != mark || query.Name == "" || byID != 0 && len(found) > 0 {
			continue
		}
		more, err := find(query)
		if err != nil {
			return "", nil, err
		}
		found = append(found, more...)
	}
	switch len(found) {
	case 0:
		return "", &Problem{Reason: NotFound, Detail: echo(word)}, nil
	case 1:
		return found[0].String(), nil, nil
	}
	return "", &Problem{Reason: Ambiguous, Detail: echo(word)}, nil
}

func (f *field) submitted(value string) wire.Option {
	option := wire.Option{Name: f.name, Type: f.option, Value: json.RawMessage(value)}
	if f.option != typeInteger && f.option != typeNumber && f.option != typeBoolean {
		option.Value, _ = codec.Marshal(value) // a string always encodes
	}
	return option
}

func (o *Options) readFiles(files []json.RawMessage, in *wire.Interaction) error {
	in.Data.Resolved.Attachments = map[string]json.RawMessage{}
	for _, f := range o.fields {
		if f.option != typeAttachment || len(files) == 0 && !f.required() {
			continue
		}
		if len(files) == 0 {
			return &Problem{Input: f.name, Reason: Omitted}
		}
		var file discord.Attachment
		if err := codec.Unmarshal(files[0], &file); err != nil {
			return err
		}
		if f.fileTypes != nil && !slices.ContainsFunc(f.fileTypes, func(kind string) bool { return isOfKind(file, strings.ToLower(kind)) }) {
			return &Problem{Input: f.name, Reason: WrongFile, Detail: strings.Join(f.fileTypes, ", ")}
		}
		in.Data.Resolved.Attachments[file.ID.String()], files = files[0], files[1:]
		in.Data.Options = append(in.Data.Options, f.submitted(file.ID.String()))
	}
	return nil
}

// isOfKind takes an extension, or a family of types such as "image".
func isOfKind(file discord.Attachment, kind string) bool {
	if strings.HasPrefix(kind, ".") {
		return strings.HasSuffix(strings.ToLower(file.Filename), kind)
	}
	return file.ContentType != nil && strings.HasPrefix(*file.ContentType, kind+"/")
}

// Usage lists the options as they are typed, each after a space: " <name> [size: small|large]".
func (o *Options) Usage() string {
	var usage strings.Builder
	for _, f := range o.fields {
		name, values := f.name, []string(nil)
		for _, c := range f.choices {
			values = append(values, c.value)
		}
		if listed := strings.Join(values, "|"); listed != "" && len(listed) <= longestEcho {
			name += ": " + listed
		} else if f.option == typeAttachment {
			name += " 📎"
		}
		if f.required() {
			usage.WriteString(" <" + name + ">")
		} else {
			usage.WriteString(" [" + name + "]")
		}
	}
	return usage.String()
}
