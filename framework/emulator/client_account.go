package emulator

import (
	"fmt"
	"slices"
)

// Locales lists the languages that Discord's app can be set to.
func Locales() []string { return slices.Clone(locales) }

func checkLocale(locale string) error {
	if !slices.Contains(locales, locale) {
		return fmt.Errorf("%q is not one of Discord's locales", locale)
	}
	return nil
}

// SetLocale changes the user's language to one of [Locales].
func (c Client) SetLocale(locale string) error {
	if err := checkLocale(locale); err != nil {
		return err
	}
	return c.changeAccount(func(user *User) { user.Locale = locale })
}

// AllowDMs opens or closes the user's direct messages. While they are closed, the bot's fail with 50007.
func (c Client) AllowDMs(allowed bool) error {
	return c.changeAccount(func(user *User) { user.BlocksDMs = !allowed })
}

func (c Client) changeAccount(change func(*User)) error {
	d := c.d
	d.mu.Lock()
	defer d.unlock()
	user, ok := d.users[c.UserID]
	if !ok {
		return missing("user", c.UserID)
	}
	change(&user)
	d.users[user.ID] = user
	d.changed(Change{Kind: UserChanged, ID: user.ID})
	return nil
}
