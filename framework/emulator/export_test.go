package emulator

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// CoverageTable is the table in docs/emulator.md.
func CoverageTable() string {
	merged := map[string]area{}
	for _, a := range areas {
		all := routes{}
		maps.Copy(all, merged[a.name].routes)
		maps.Copy(all, a.routes)
		merged[a.name] = area{routes: all, events: slices.Concat(merged[a.name].events, a.events)}
	}
	var table strings.Builder
	table.WriteString("| Area | Routes | Events |\n|---|--:|--:|\n")
	for _, name := range slices.Sorted(maps.Keys(merged)) {
		fmt.Fprintf(&table, "| %s | %d | %d |\n", name, len(merged[name].routes), len(merged[name].events))
	}
	fmt.Fprintf(&table, "| **All** | **%d** | **%d** |\n", len(Routes()), len(Events()))
	return table.String()
}
