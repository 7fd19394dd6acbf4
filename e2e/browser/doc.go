// Package browser tests the playground as its users meet it, in a real browser.
package browser
