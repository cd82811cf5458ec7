package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// flagGroups are the headings of the help of a command on a map, from the most
// used to the least. A flag of no group is the command's own, and comes first.
var flagGroups = []struct{ title, names string }{
	{"Flags", ""},
	{"Output", "output json csv show picture"},
	{"Moving", "cost cost-map cost-table rule diagonal cut-corners clearance avoid-walls elevation link links"},
	{"Units", "world geodesic cell-size"},
	{"Reading the map", "volume window as band page time layer nodata"},
	{"Reading text", "separator decimal encoding skip-rows skip-footer skip-columns"},
	{"Limits", "workers max-memory help"},
}

// groupedUsage prints what cobra would, with the flags under their headings.
func groupedUsage(cmd *cobra.Command) error {
	groups := make([]pflag.FlagSet, len(flagGroups))
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		i := slices.IndexFunc(flagGroups, func(g struct{ title, names string }) bool {
			return slices.Contains(strings.Fields(g.names), flag.Name)
		})
		groups[max(i, 0)].AddFlag(flag)
	})
	text := fmt.Sprintf("Usage:\n  %s\n\nExamples:\n%s\n", cmd.UseLine(), cmd.Example)
	for i := range groups {
		if groups[i].HasFlags() {
			text += fmt.Sprintf("\n%s:\n%s", flagGroups[i].title, groups[i].FlagUsages())
		}
	}
	_, err := fmt.Fprint(cmd.OutOrStderr(), text)
	return err
}
