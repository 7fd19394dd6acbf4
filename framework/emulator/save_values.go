package emulator

import (
	"encoding/json"
	"errors"
	"reflect"
	"time"
)

// The state is saved field by field, by reflection, so that no new field can be forgotten. encoding/json alone would
// write Discord's forms, which leave things out, and gob loses pointers to zero.

// takeApart copies a value into one that encoding/json writes whole. A map becomes a list of keys and values in turn.
func takeApart(v reflect.Value) any {
	switch kind := v.Kind(); {
	case isLeaf(v.Type()):
		return v.Interface()
	case kind != reflect.Struct && kind != reflect.Array && v.IsNil():
		return nil
	case kind == reflect.Pointer:
		return takeApart(v.Elem())
	case kind == reflect.Struct:
		fields := object{}
		for field, value := range addressable(v).Fields() {
			if isSaved(field) && !value.IsZero() {
				fields[field.Name] = takeApart(exposed(value))
			}
		}
		return fields
	}
	list := []any{}
	for key, value := range v.Seq2() {
		if v.Kind() == reflect.Map {
			list = append(list, takeApart(key))
		}
		list = append(list, takeApart(value))
	}
	return list
}

// putTogether reads what takeApart made into a zero value.
func putTogether(data json.RawMessage, v reflect.Value) error {
	switch t := v.Type(); {
	case string(data) == "null":
		return nil
	case isLeaf(t):
		return json.Unmarshal(data, v.Addr().Interface())
	case t.Kind() == reflect.Pointer:
		v.Set(reflect.New(t.Elem()))
		return putTogether(data, v.Elem())
	case t.Kind() == reflect.Struct:
		return putFields(data, v)
	}
	var list []json.RawMessage
	err := json.Unmarshal(data, &list)
	switch t := v.Type(); t.Kind() {
	case reflect.Map:
		v.Set(reflect.MakeMap(t))
		for ; len(list) > 1; list = list[2:] {
			key, value := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
			err = errors.Join(err, putTogether(list[0], key), putTogether(list[1], value))
			v.SetMapIndex(key, value)
		}
		return err
	case reflect.Slice:
		v.Set(reflect.MakeSlice(t, len(list), len(list)))
	}
	for i := range min(len(list), v.Len()) {
		err = errors.Join(err, putTogether(list[i], v.Index(i)))
	}
	return err
}

func putFields(data json.RawMessage, v reflect.Value) error {
	var fields map[string]json.RawMessage
	err := json.Unmarshal(data, &fields)
	for field, value := range v.Fields() {
		if data, ok := fields[field.Name]; ok {
			err = errors.Join(err, putTogether(data, exposed(value)))
		} else if !field.IsExported() && field.Type.Kind() == reflect.Map {
			exposed(value).Set(reflect.MakeMap(field.Type)) // a later version may have added it
		}
	}
	return err
}

// isLeaf reports whether encoding/json keeps all of a type. None of them is changed in place.
func isLeaf(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Struct:
		return t == reflect.TypeFor[time.Time]()
	case reflect.Slice:
		return t.Elem().Kind() == reflect.Uint8
	case reflect.Pointer, reflect.Map, reflect.Array:
		return false
	}
	return true
}

func addressable(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return v
	}
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

// exposed is a field that can be read and set although it is not exported.
func exposed(field reflect.Value) reflect.Value {
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
}
