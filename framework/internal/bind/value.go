package bind

import (
	"encoding"
	"encoding/json"
	"math"
	"reflect"
	"strconv"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/wire"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire/plain"
)

// Mentionable is a user or a role: exactly one of the two is set, unless Discord told an autocomplete only the ID.
type Mentionable struct {
	User *discord.User
	Role *discord.Role
}

type optionType = discord.ApplicationCommandOptionType

const (
	typeString      = discord.ApplicationCommandOptionTypeString
	typeInteger     = discord.ApplicationCommandOptionTypeInt
	typeBoolean     = discord.ApplicationCommandOptionTypeBool
	typeUser        = discord.ApplicationCommandOptionTypeUser
	typeChannel     = discord.ApplicationCommandOptionTypeChannel
	typeRole        = discord.ApplicationCommandOptionTypeRole
	typeMentionable = discord.ApplicationCommandOptionTypeMentionable
	typeNumber      = discord.ApplicationCommandOptionTypeFloat
	typeAttachment  = discord.ApplicationCommandOptionTypeAttachment
)

// valueType knows how Discord asks for one Go type, and how to fill it from the text that comes back.
type valueType struct {
	option optionType
	set    func(into reflect.Value, text string, in *wire.Interaction) *Problem
}

func (v valueType) scalar() bool {
	return v.option == typeString || v.option == typeInteger || v.option == typeNumber
}

var namedTypes = map[reflect.Type]valueType{
	reflect.TypeFor[discord.User]():            entity(typeUser, resolveUser),
	reflect.TypeFor[discord.ResolvedMember]():  entity(typeUser, resolveMember),
	reflect.TypeFor[discord.Role]():            entity(typeRole, resolveRole),
	reflect.TypeFor[discord.ResolvedChannel](): entity(typeChannel, resolveChannel),
	reflect.TypeFor[discord.Attachment]():      entity(typeAttachment, resolveAttachment),
	reflect.TypeFor[Mentionable]():             entity(typeMentionable, resolveMentionable),
	// Both travel as text: an ID overflows Discord's integers, and nobody types nanoseconds.
	reflect.TypeFor[snowflake.ID]():  parsed(parseID, NotID),
	reflect.TypeFor[time.Duration](): parsed(ParseDuration, NotDuration),
}

func valueTypeOf(t reflect.Type) (valueType, bool) {
	if named, ok := namedTypes[t]; ok {
		return named, true
	}
	zero := reflect.Zero(t)
	switch {
	case reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		return valueType{typeString, setText}, true
	case t.Kind() == reflect.String:
		return valueType{typeString, setString}, true
	case t.Kind() == reflect.Bool:
		return valueType{typeBoolean, setBool}, true
	case zero.CanInt(), zero.CanUint():
		return valueType{typeInteger, setInteger}, true
	case zero.CanFloat():
		return valueType{typeNumber, setNumber}, true
	}
	return valueType{}, false
}

func setString(into reflect.Value, text string, _ *wire.Interaction) *Problem {
	into.SetString(text)
	return nil
}

func setText(into reflect.Value, text string, _ *wire.Interaction) *Problem {
	unmarshaler, _ := reflect.TypeAssert[encoding.TextUnmarshaler](into.Addr())
	if err := unmarshaler.UnmarshalText([]byte(text)); err != nil {
		return &Problem{Reason: Unparsable, Detail: plain.Escape(err.Error())}
	}
	return nil
}

func setBool(into reflect.Value, text string, _ *wire.Interaction) *Problem {
	value, err := strconv.ParseBool(text)
	if err != nil {
		return &Problem{Reason: WrongType}
	}
	into.SetBool(value)
	return nil
}

func setInteger(into reflect.Value, text string, _ *wire.Interaction) *Problem {
	value, err := strconv.ParseInt(narrow(text), 10, 64)
	switch {
	case err != nil:
		return &Problem{Reason: NotInteger}
	case into.CanInt() && !into.OverflowInt(value):
		into.SetInt(value)
	case into.CanUint() && value >= 0 && !into.OverflowUint(uint64(value)):
		into.SetUint(uint64(value))
	default:
		return &Problem{Reason: OutOfRange, Detail: into.Kind().String()}
	}
	return nil
}

func setNumber(into reflect.Value, text string, _ *wire.Interaction) *Problem {
	value, err := strconv.ParseFloat(decimal(narrow(text)), into.Type().Bits())
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return &Problem{Reason: NotNumber}
	}
	into.SetFloat(value)
	return nil
}

// parseID refuses zero, which is also what snowflake makes of "null".
func parseID(text string) (snowflake.ID, error) {
	id, err := snowflake.Parse(text)
	if err == nil && id == 0 {
		err = strconv.ErrRange
	}
	return id, err
}

func parsed[T any](parse func(string) (T, error), unreadable Reason) valueType {
	return entity(typeString, func(text string, _ *wire.Interaction) (T, *Problem) {
		value, err := parse(narrow(text))
		if err != nil {
			return value, &Problem{Reason: unreadable}
		}
		return value, nil
	})
}

func entity[T any](option optionType, resolve func(string, *wire.Interaction) (T, *Problem)) valueType {
	return valueType{option, func(into reflect.Value, id string, in *wire.Interaction) *Problem {
		value, problem := resolve(id, in)
		into.Set(reflect.ValueOf(value))
		return problem
	}}
}

func resolve[T any](objects map[string]json.RawMessage, id string) (value T, _ *Problem) {
	if raw, ok := objects[id]; !ok || codec.Unmarshal(raw, &value) != nil {
		return value, &Problem{Reason: WrongType}
	}
	return value, nil
}

func resolveUser(id string, in *wire.Interaction) (discord.User, *Problem) {
	return resolve[discord.User](in.Data.Resolved.Users, id)
}

func resolveMember(id string, in *wire.Interaction) (discord.ResolvedMember, *Problem) {
	member, problem := resolve[discord.ResolvedMember](in.Data.Resolved.Members, id)
	if problem != nil {
		return member, &Problem{Reason: NotMember}
	}
	member.GuildID = in.GuildID
	member.User, problem = resolveUser(id, in)
	return member, problem
}

func resolveRole(id string, in *wire.Interaction) (discord.Role, *Problem) {
	role, problem := resolve[discord.Role](in.Data.Resolved.Roles, id)
	role.GuildID = in.GuildID
	return role, problem
}

func resolveChannel(id string, in *wire.Interaction) (discord.ResolvedChannel, *Problem) {
	return resolve[discord.ResolvedChannel](in.Data.Resolved.Channels, id)
}

func resolveAttachment(id string, in *wire.Interaction) (discord.Attachment, *Problem) {
	return resolve[discord.Attachment](in.Data.Resolved.Attachments, id)
}

func resolveMentionable(id string, in *wire.Interaction) (Mentionable, *Problem) {
	if role, problem := resolveRole(id, in); problem == nil {
		return Mentionable{Role: &role}, nil
	}
	user, problem := resolveUser(id, in)
	return Mentionable{User: &user}, problem
}

// Target returns the user, member or message on which a context menu was used.
func Target[T discord.User | discord.ResolvedMember | discord.Message](in *wire.Interaction) (T, error) {
	var target T
	var problem *Problem
	if named, ok := namedTypes[reflect.TypeFor[T]()]; ok {
		problem = named.set(reflect.ValueOf(&target).Elem(), in.Data.TargetID, in)
	} else {
		target, problem = resolve[T](in.Data.Resolved.Messages, in.Data.TargetID)
	}
	if problem != nil {
		problem.Input = in.Data.Name
		return target, problem
	}
	return target, nil
}
