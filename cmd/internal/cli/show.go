package cli

import "github.com/spf13/cobra"

func showCommand(s *session) *cobra.Command {
	f := new(inspectFlags)
	cmd := &cobra.Command{
		Use:   "show MAP",
		Short: "Draw a map, or what a selector picks from it",
		Long: `Draw a map in the terminal, or with --picture in a file. A large map is reduced
to fit, and --window looks closer. --of tries a selector out before another
command uses it. --json and --csv give the report of info in place of the drawing.

` + selectorHelp,
		Example: `  gridflood show examples/yard.txt
  gridflood gen terrain --size 800x600 -o terrain.png
  gridflood show terrain.png --of '>otsu' --picture high.svg`,
		Args: arguments("MAP"),
		RunE: func(_ *cobra.Command, args []string) error {
			f.show = f.show || f.picture == "" && f.output == "" && !f.reports
			if pictureWriterOf(f.output) != nil {
				s.hintf("-o writes the cells as they are, a pixel each; --picture makes a drawing")
			}
			return s.inspect(args[0], f)
		},
	}
	f.add(cmd, "mark the cells `SEL`")
	cmd.Flags().Lookup("show").Usage = "draw in the terminal, even with --picture or -o"
	return cmd
}
