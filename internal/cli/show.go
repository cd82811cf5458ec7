package cli

import "github.com/spf13/cobra"

type showFlags struct {
	readFlags
	drawFlags
	of selectFlags
}

func showCommand(s *session) *cobra.Command {
	f := new(showFlags)
	cmd := &cobra.Command{
		Use:   "show MAP",
		Short: "Draw a map, or what a selector picks from it",
		Long: `Draw a map in the terminal, or with --picture in a file. A large map is reduced
to fit, and --window looks closer. --of tries a selector out before another
command uses it.

` + selectorHelp,
		Example: `  gridflood show examples/yard.txt
  gridflood gen terrain --size 800x600 -o terrain.png
  gridflood show terrain.png --of '>otsu' --picture high.svg`,
		Args: arguments("MAP"),
		RunE: func(_ *cobra.Command, args []string) error { return s.showMap(args[0], f) },
	}
	f.of.add(cmd, "of", "mark the cells `SEL`")
	f.drawFlags.add(cmd)
	cmd.Flags().Lookup("show").Usage = "draw in the terminal, even with --picture"
	f.readFlags.add(cmd)
	acceptUnused(cmd)
	return cmd
}

func (s *session) showMap(path string, f *showFlags) error {
	m, err := s.readMap(path, &f.readFlags, drawingBytes)
	if err != nil {
		return err
	}
	chosen, err := f.of.parse(m, nil)
	if err != nil {
		return err
	}
	scene, err := selectionScene(m, chosen)
	if err != nil {
		return err
	}
	if !chosen.isDefault {
		s.hintAtExtremes(chosen, &m.Header)
	}
	scene.Workers = f.read.Workers
	if err := f.writePicture(scene); err != nil || f.picture != "" && !f.show {
		return err
	}
	return scene.WriteText(s.out, terminalOf(s.stdout))
}
