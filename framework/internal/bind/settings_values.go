package bind

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/wire"
)

// Stored is what a server has chosen, by the setting's name. What no setting takes is kept, for a field may come back.
type Stored map[string]Chosen

// Chosen is the value of one setting, as the texts that Discord would submit.
type Chosen struct {
	Kind   Kind     `json:"kind,omitempty"`
	Values []string `json:"values"`
	// Deleted counts the channels or roles that were chosen, and are gone.
	Deleted int `json:"deleted,omitempty"`
	// Withheld are the roles that have become too powerful. A setting that hands roles out leaves them out of its values.
	Withheld []string `json:"withheld,omitempty"`
}

// Ref is a channel or a role.
type Ref struct {
	Kind Kind
	ID   snowflake.ID
}

// Forget notes that a channel or a role has been deleted.
func (s Stored) Forget(gone Ref) {
	for name, c := range s {
		if at := slices.Index(c.Values, gone.ID.String()); at >= 0 && c.Kind == gone.Kind {
			s[name] = Chosen{c.Kind, slices.Delete(c.Values, at, at+1), c.Deleted + 1, c.Withheld}
		}
	}
}

// Withhold notes whether a role is too powerful to hand out.
func (s Stored) Withhold(role snowflake.ID, powerful bool) {
	for name, c := range s {
		c.Withheld = slices.DeleteFunc(c.Withheld, func(id string) bool { return id == role.String() })
		if powerful && c.Kind == RoleKind && slices.Contains(c.Values, role.String()) {
			c.Withheld = append(c.Withheld, role.String())
		}
		s[name] = c
	}
}

func setRef(into reflect.Value, text string, _ *wire.Interaction) *Problem {
	id, err := parseID(text)
	if err != nil {
		return &Problem{Reason: NotID}
	}
	into.Field(0).SetUint(uint64(id))
	return nil
}

// Check returns the texts in the spelling in which they are stored, or why they do not fit.
func (s *Setting) Check(texts []string) ([]string, *Problem) {
	f := s.f
	if utf16Length(strings.Join(texts, "\n")) > longestInput { // or no form could show it again
		return nil, &Problem{Reason: BadLength, Detail: "≤ " + strconv.Itoa(longestInput)}
	}
	checked := []string{}
	for _, text := range texts {
		value := reflect.New(f.element).Elem()
		if text = strings.TrimSpace(text); text == "" {
			return nil, &Problem{Reason: Blank}
		}
		if problem := f.fillOne(value, text, nil); problem != nil {
			return nil, problem
		}
		if text = s.respell(text, value); !slices.Contains(checked, text) {
			checked = append(checked, text)
		}
	}
	switch count := float64(len(checked)); {
	case f.list && !f.allows(count, count):
		return nil, &Problem{Reason: BadCount, Detail: f.span()}
	case !f.list && count != 1:
		return nil, &Problem{Reason: BadCount, Detail: "1"}
	}
	return checked, nil
}

func (s *Setting) respell(text string, value reflect.Value) string {
	for _, c := range s.f.choices {
		if s.f.same(c.value, text) {
			return c.value
		}
	}
	switch {
	case s.Kind != "":
		return strconv.FormatUint(value.Field(0).Uint(), 10)
	case s.f.option == typeBoolean:
		return strconv.FormatBool(value.Bool())
	case s.f.element == reflect.TypeFor[time.Duration]():
		return FormatDuration(time.Duration(value.Int()))
	case s.f.option != typeString:
		return decimal(narrow(text))
	}
	return text
}

// Put stores checked texts, or resets the setting if they are nil.
func (s *Setting) Put(stored Stored, texts []string) {
	for _, name := range s.names() {
		delete(stored, name)
	}
	if texts != nil {
		stored[s.Name] = Chosen{Kind: s.Kind, Values: texts}
	}
}

// In returns the value in force, and whether the server chose it. The declaration may have changed since:
// what no longer fits is left out, and if nothing does, the default holds.
func (s *Setting) In(stored Stored) (value Chosen, own bool) {
	for _, name := range s.names() {
		c, found := stored[name]
		if !found || c.Kind != s.Kind {
			continue
		}
		var fitting, withheld []string
		_, most := s.Counts()
		for _, text := range c.Values {
			if s.Grants && slices.Contains(c.Withheld, text) {
				withheld = append(withheld, text)
			} else if value := reflect.New(s.f.element).Elem(); len(fitting) < most && s.f.fillOne(value, text, nil) == nil {
				fitting = append(fitting, s.respell(text, value))
			}
		}
		if len(fitting)+len(withheld) > 0 || len(c.Values) == 0 && (s.f.list || c.Deleted > 0) {
			return Chosen{c.Kind, fitting, c.Deleted, withheld}, true
		}
	}
	return Chosen{Kind: s.Kind, Values: slices.Clone(s.defaults)}, false
}

// Values is the settings of one server.
type Values struct {
	// Struct points to a value of the declared type.
	Struct any
	// Handouts are the roles that were chosen to be handed out.
	Handouts []Handout
	// set has a bit for each field that has a value.
	set uint32
}

// Handout is a role to hand out, unless it is withheld.
type Handout struct {
	Setting  *Setting
	Role     snowflake.ID
	Withheld bool
}

// Decode fills a new struct with the values in force.
func (s *Settings) Decode(stored Stored) Values {
	into := reflect.New(s.of)
	values := Values{Struct: into.Interface()}
	for i, setting := range s.Fields {
		chosen, _ := setting.In(stored)
		if setting.Grants {
			for at, text := range slices.Concat(chosen.Values, chosen.Withheld) {
				role, _ := parseID(text) // it was checked when it was stored
				values.Handouts = append(values.Handouts, Handout{setting, role, at >= len(chosen.Values)})
			}
		}
		if len(chosen.Values) == 0 {
			continue
		}
		values.set |= 1 << i
		f := *setting.f
		if f.list {
			f.min = nil // deletions may have left too few
		}
		_ = f.fill(into.Elem().FieldByIndex(f.index), chosen.Values, nil) // In has kept only what fits
	}
	return values
}

// IsSet reports whether the setting has a value, its default included.
func (s *Settings) IsSet(values Values, setting *Setting) bool {
	return values.set&(1<<slices.Index(s.Fields, setting)) != 0
}

// Refs returns the channels and roles that the values name.
func (s *Settings) Refs(values Values) (refs []Ref) {
	for _, handout := range values.Handouts {
		if handout.Withheld {
			refs = append(refs, Ref{RoleKind, handout.Role})
		}
	}
	for _, setting := range s.Fields {
		if setting.Kind == "" {
			continue
		}
		add := func(ref reflect.Value) {
			if id := snowflake.ID(ref.Field(0).Uint()); id != 0 {
				refs = append(refs, Ref{setting.Kind, id})
			}
		}
		if value := reflect.ValueOf(values.Struct).Elem().FieldByIndex(setting.f.index); setting.f.list {
			for _, ref := range value.Seq2() {
				add(ref)
			}
		} else {
			add(value)
		}
	}
	return refs
}

// Validate calls the method Validate() error, if the declared type has it.
func (v Values) Validate() error {
	if validator, ok := v.Struct.(interface{ Validate() error }); ok {
		return validator.Validate()
	}
	return nil
}
