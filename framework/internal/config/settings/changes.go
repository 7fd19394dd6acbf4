package settings

import "reflect"

// Changes names the keys that differ between two values of a plugin's table, as
// in "roles.limit". It never shows values, nor the keys of a map: they may be secrets.
func Changes(table string, before, after any) []string {
	return changes(table, reflect.ValueOf(before), reflect.ValueOf(after))
}

func changes(key string, a, b reflect.Value) []string {
	a, b = reflect.Indirect(a), reflect.Indirect(b)
	switch {
	case !a.IsValid() && !b.IsValid():
		return nil
	case !a.IsValid() || !b.IsValid() || a.Type() != b.Type():
		return []string{key}
	case a.Kind() == reflect.Struct && !decodesItself(a.Type()):
		var keys []string
		for _, f := range tableFields(a.Type()) {
			// Behind a nil embedded pointer there is no field, which the invalid Value stands for.
			x, _ := a.FieldByIndexErr(f.Index)
			y, _ := b.FieldByIndexErr(f.Index)
			keys = append(keys, changes(key+"."+f.Name, x, y)...)
		}
		return keys
	case (a.Kind() == reflect.Slice || a.Kind() == reflect.Map) && a.Len() == 0 && b.Len() == 0:
		return nil
	case reflect.DeepEqual(a.Interface(), b.Interface()):
		return nil
	default:
		return []string{key}
	}
}
