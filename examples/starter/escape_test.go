package main

import (
	"testing"

	"github.com/buttonwood-go/buttonwood/framework/bottest"
)

func TestNamesStayText(t *testing.T) {
	ann := bottest.New(t, plugin).User("_ann_")
	greeting := ann.Slash("hello", bottest.Options{"to": "*you*"}).WantText(`Hello, \*you\*!`)
	ann.Click(greeting, "Wave").WantText(`\_ann\_ waves at \*you\*.`)
}
