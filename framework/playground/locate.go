package playground

import (
	"fmt"
	"reflect"
	"regexp"
	"runtime"
	"strings"

	"github.com/buttonwood-go/buttonwood/framework"
)

var namesPlace = regexp.MustCompile(`\.go:\d|\.toml|\.sql`)

// located adds to a failed start that names only plugins where those declare their routes.
func located(err error, plugins []framework.Plugin) error {
	text := err.Error()
	if namesPlace.MatchString(text) {
		return err
	}
	for _, plugin := range plugins {
		if !strings.Contains(text, "plugin "+plugin.Name+":") {
			continue
		}
		for _, constructor := range plugin.Commands {
			if place := setupOf(constructor); place != "" {
				err = fmt.Errorf("%w\n%s: plugin %s declares routes here", err, place, plugin.Name)
			}
		}
	}
	return err
}

// setupOf returns the file and line of the Setup method of what a constructor builds.
func setupOf(constructor any) string {
	t := reflect.TypeOf(constructor)
	if t == nil || t.Kind() != reflect.Func || t.NumOut() == 0 {
		return ""
	}
	function := reflect.ValueOf(constructor)
	if setup, ok := t.Out(0).MethodByName("Setup"); ok && setup.Func.IsValid() {
		function = setup.Func
	}
	file, line := runtime.FuncForPC(function.Pointer()).FileLine(function.Pointer())
	if !strings.HasSuffix(file, ".go") { // a method that the compiler wrote
		return ""
	}
	return fmt.Sprintf("%s:%d", file, line)
}
