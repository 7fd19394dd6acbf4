package limits

// Modal checks a modal, and returns its own custom ID and those of its inputs.
func Modal(p *Payload) ([]string, error) {
	var c checker
	c.requiredText("custom_id", p.CustomID, 100)
	c.requiredText("title", p.Title, 45)
	c.count("components", len(p.Components), 1, 5)
	c.children(p.Components, inModal)
	c.customIDs = append(c.customIDs, p.CustomID)
	return c.result()
}

// Autocomplete checks a list of suggestions.
func Autocomplete(p *Payload) error {
	var c checker
	c.count("choices", len(p.Choices), 0, 25)
	for i, choice := range p.Choices {
		c.enter("choices", i)
		c.requiredText("name", choice.Name, 100)
		if value, ok := choice.Value.(string); ok {
			c.text("value", value, 100)
		}
		c.leave()
	}
	_, err := c.result()
	return err
}
