package bind

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/buttonwood-go/buttonwood/framework/internal/wire/plain"
)

const longestChoiceLabel = 100

// readOffer finds the hidden field that the from tag names. Its choices are stored with the modal,
// so a submission is checked against what its user was shown.
func (f *field) readOffer(siblings []reflect.StructField) error {
	name, ok := f.tag.Lookup("from")
	if !ok {
		return nil
	}
	at := slices.IndexFunc(siblings, func(s reflect.StructField) bool { return s.Name == name })
	switch {
	case f.choices != nil:
		return errors.New("it has both choices and from")
	case at < 0 || siblings[at].Tag.Get("label") != "" || !stored(siblings[at]) || !holdsChoices(siblings[at].Type, f.element):
		return fmt.Errorf("from:%q must name a stored field without a label, of type []framework.Choice[%s]", name, f.element)
	}
	f.offer, f.choices = siblings[at].Index, []choice{}
	return nil
}

func holdsChoices(t, value reflect.Type) bool {
	if t.Kind() != reflect.Slice || t.Elem().Kind() != reflect.Struct || t.Elem().NumField() != 2 {
		return false
	}
	name, held := t.Elem().Field(0), t.Elem().Field(1)
	return name.Name == "Name" && name.Type.Kind() == reflect.String && held.Name == "Value" && held.Type == value
}

// Sample lays out a form of zero values, with stand-ins for the choices that are given at run time.
func (f *Form) Sample(form reflect.Type, translate func(string) string) Modal {
	sample := Form{rows: slices.Clone(f.rows)}
	for i, r := range sample.rows {
		if r.field == nil || r.offer == nil {
			continue
		}
		fixed, count := *r.field, 2
		if fixed.list {
			count = min(max(count, int(*fixed.min)), 100)
			fixed.max = new(float64(count))
		}
		for n := range count {
			fixed.choices = append(fixed.choices, choice{value: strconv.Itoa(n), label: "Choice"})
		}
		fixed.offer, sample.rows[i].field = nil, &fixed
	}
	return sample.Modal("form", "Title", reflect.Zero(form), translate)
}

// in returns the row with the choices that one form gives it.
func (r row) in(form reflect.Value) row {
	if r.offer == nil {
		return r
	}
	f := *r.field
	for _, offered := range form.FieldByIndex(f.offer).Seq2() {
		label := plain.Shorten(strings.TrimSpace(offered.Field(0).String()), longestChoiceLabel)
		f.choices = append(f.choices, choice{value: spell(offered.Field(1)).ID, label: label})
	}
	if most := float64(len(f.choices)); f.list && (f.max == nil || *f.max > most) {
		f.max = &most
	}
	r.field = &f
	return r
}
