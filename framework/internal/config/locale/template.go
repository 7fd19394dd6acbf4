package locale

import (
	"errors"
	"fmt"
	"regexp"
	"text/template"
	"text/template/parse"
)

var parseErrorPrefix = regexp.MustCompile(`^template: :\d+: `)

// templateArguments parses a message and returns the names of the arguments that it reads.
func templateArguments(text string) (map[string]bool, error) {
	parsed, err := template.New("").Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s; a placeholder looks like {{.Name}}", parseErrorPrefix.ReplaceAllString(err.Error(), ""))
	}
	names := map[string]bool{}
	return names, collectArguments(names, parsed.Root)
}

func collectArguments(names map[string]bool, nodes ...parse.Node) error {
	for _, node := range nodes {
		var inner []parse.Node
		switch n := node.(type) {
		case *parse.FieldNode:
			names[n.Ident[0]] = true
		case *parse.VariableNode:
			if n.Ident[0] == "$" && len(n.Ident) > 1 {
				names[n.Ident[1]] = true
			}
		case *parse.TemplateNode:
			return errors.New("a message cannot include another template")
		case *parse.ListNode:
			if n != nil {
				inner = n.Nodes
			}
		case *parse.ActionNode:
			inner = []parse.Node{n.Pipe}
		case *parse.PipeNode:
			for _, command := range n.Cmds {
				inner = append(inner, command.Args...)
			}
		case *parse.IfNode:
			inner = []parse.Node{n.Pipe, n.List, n.ElseList}
		case *parse.RangeNode: // in the body of range and with, the dot is no longer the arguments
			inner = []parse.Node{n.Pipe, n.ElseList}
		case *parse.WithNode:
			inner = []parse.Node{n.Pipe, n.ElseList}
		}
		if err := collectArguments(names, inner...); err != nil {
			return err
		}
	}
	return nil
}
