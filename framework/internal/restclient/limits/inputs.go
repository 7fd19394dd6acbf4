package limits

import "cmp"

const (
	styleLink    = 5
	stylePremium = 6
)

func (c *checker) button(x *component) {
	c.number("style", &x.Style, 1, stylePremium)
	c.text("label", x.Label, 80)
	switch x.Style {
	case styleLink:
		c.requiredText("url", x.URL, 512)
		if x.CustomID != "" {
			c.fail("custom_id", "cannot be set on a link button")
		}
	case stylePremium:
		if x.SKU == nil {
			c.fail("sku_id", "is missing; a premium button needs one")
		}
		if x.CustomID != "" || x.Label != "" || x.URL != "" || x.Emoji != nil {
			c.fail("", "is a premium button, which cannot have a custom_id, label, url or emoji")
		}
	default:
		c.requiredText("custom_id", x.CustomID, 100)
		if x.URL != "" {
			c.fail("url", "can be set only on a link button")
		}
	}
}

// input checks a select menu or a field of a modal.
func (c *checker) input(x *component, in *place) {
	c.requiredText("custom_id", x.CustomID, 100)
	switch x.Type {
	case textInput:
		c.textInput(x)
	case checkbox:
	case radioGroup:
		c.options(x.Options, 2, 10)
	case checkboxGroup:
		c.options(x.Options, 1, 10)
		c.values(x, in, 10, len(x.Options))
	case fileUpload:
		c.count("file_types", len(x.FileTypes), 0, 10)
		c.values(x, in, 10, 1)
	default:
		c.selectMenu(x, in)
	}
}

func (c *checker) textInput(x *component) {
	c.number("style", &x.Style, 1, 2)
	c.text("label", x.Label, 45)
	c.text("placeholder", x.Placeholder, 100)
	if value, ok := x.Value.(string); ok {
		c.text("value", value, 4000)
	}
	c.number("min_length", x.MinLength, 0, 4000)
	c.number("max_length", x.MaxLength, 1, 4000)
	if x.MinLength != nil && x.MaxLength != nil && *x.MinLength > *x.MaxLength {
		c.fail("min_length", "is %s, above max_length of %s", grouped(*x.MinLength), grouped(*x.MaxLength))
	}
}

func (c *checker) selectMenu(x *component, in *place) {
	c.text("placeholder", x.Placeholder, 150)
	least, most := c.values(x, in, 25, 1)
	if x.Type == stringSelect {
		c.options(x.Options, 1, 25)
	} else if len(x.DefaultValues) > 0 {
		c.count("default_values", len(x.DefaultValues), least, most)
	}
}

// values checks how many values an input asks for, and returns that range.
func (c *checker) values(x *component, in *place, limit, usualMost int) (least, most int) {
	c.number("min_values", x.MinValues, 0, limit)
	c.number("max_values", x.MaxValues, 1, limit)
	least, most = *cmp.Or(x.MinValues, new(1)), *cmp.Or(x.MaxValues, &usualMost)
	if least > most && most > 0 {
		c.fail("min_values", "is %d, above max_values of %d", least, most)
	}
	if in.modal && least == 0 && (x.Required == nil || *x.Required) {
		c.fail("min_values", "cannot be 0 while the input is required")
	}
	return least, most
}

func (c *checker) options(options []option, least, limit int) {
	c.count("options", len(options), least, limit)
	for i, o := range options {
		c.enter("options", i)
		c.requiredText("label", o.Label, 100)
		c.requiredText("value", o.Value, 100)
		c.text("description", o.Description, 100)
		c.leave()
	}
}
