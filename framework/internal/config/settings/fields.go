package settings

import (
	"cmp"
	"encoding"
	"reflect"
	"slices"
	"strings"
)

// decodesItself reports types such as time.Time and slog.Level, which are single values.
func decodesItself(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

// tableFields returns the fields that go-toml fills, each with its key as its Name.
func tableFields(t reflect.Type) []reflect.StructField {
	var fields []reflect.StructField
	for _, f := range reflect.VisibleFields(t) {
		tag, _, _ := strings.Cut(f.Tag.Get("toml"), ",")
		flattened := f.Anonymous && tag == "" && element(f.Type).Kind() == reflect.Struct
		if f.IsExported() && tag != "-" && !flattened {
			f.Name = cmp.Or(tag, strings.ToLower(f.Name))
			fields = append(fields, f)
		}
	}
	return fields
}

// element looks through pointers and lists.
func element(t reflect.Type) reflect.Type {
	for !decodesItself(t) && (t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Array) {
		t = t.Elem()
	}
	return t
}

// typeAt follows a key down from t, and returns the type it reached and how many parts it followed.
func typeAt(t reflect.Type, path []string) (reflect.Type, int) {
	for depth, part := range path {
		switch t = element(t); t.Kind() {
		case reflect.Interface:
		case reflect.Map:
			t = t.Elem()
		case reflect.Struct:
			fields := tableFields(t)
			i := slices.IndexFunc(fields, func(f reflect.StructField) bool { return strings.EqualFold(f.Name, part) })
			if i < 0 {
				return t, depth
			}
			t = fields[i].Type
		default:
			return t, depth
		}
	}
	return t, len(path)
}

// deepCopy copies all that decoding could write to: go-toml fills existing maps,
// slices and pointers in place, and running handlers may be reading the defaults'.
func deepCopy(v reflect.Value) reflect.Value {
	out := reflect.New(v.Type()).Elem()
	out.Set(v)
	detach(out)
	return out
}

func detach(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for f, field := range v.Fields() {
			if f.Tag.Get("toml") != "-" && (f.IsExported() || f.Anonymous) {
				detach(field)
			}
		}
	case !v.CanSet() || v.IsZero():
	case kind == reflect.Pointer:
		v.Set(deepCopy(v.Elem()).Addr())
	case kind == reflect.Interface:
		v.Set(deepCopy(v.Elem()))
	case kind == reflect.Map:
		fresh := reflect.MakeMapWithSize(v.Type(), v.Len())
		for key, value := range v.Seq2() {
			fresh.SetMapIndex(key, deepCopy(value))
		}
		v.Set(fresh)
	case kind == reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		fallthrough
	case kind == reflect.Array:
		for _, item := range v.Seq2() {
			detach(item)
		}
	}
}
