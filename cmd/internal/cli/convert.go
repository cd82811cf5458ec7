package cli

import (
	"errors"

	"github.com/spf13/cobra"
)

func convertCommand(s *session) *cobra.Command {
	f := new(inspectFlags)
	cmd := &cobra.Command{
		Use:   "convert MAP OUT",
		Short: "Write a map, a part of it or a mask of it in another format",
		Long: `Write a map in the format that the extension of OUT names: .tif, .png, .pgm,
.pbm, .ppm, .npy, .asc, .csv, .tsv, .json, .map or .txt, and then .gz or .zst if
you like. With - for OUT it is printed. Values, no-data and the place in the world
are kept, and a value that the format cannot hold is an error.

With --of or --wall it writes a mask: 1 for a selected cell (white in a picture),
and 0 for any other. --json and --csv add the report of info on MAP.

` + selectorHelp,
		Example: `  gridflood convert examples/yard.txt yard.csv
  gridflood convert examples/yard.txt fences.png --of '#'
  gridflood convert examples/yard.txt - --window 0,0,5,4`,
		Args: func(cmd *cobra.Command, args []string) error {
			if f.output != "" {
				return arguments("MAP")(cmd, args)
			}
			if err := arguments("MAP", "OUT")(cmd, args); err != nil {
				return err
			}
			return cmd.Flags().Set("output", args[1])
		},
		RunE: func(_ *cobra.Command, args []string) error {
			if f.format != "" && !isStandardOutput(f.output) {
				return errors.New("--to goes with - for OUT; the format of a file is told by its extension")
			}
			return s.inspect(args[0], f)
		},
	}
	cmd.Flags().StringVar(&f.format, "to", "", "with - for OUT, print in this `FORMAT` (default text)")
	f.add(cmd, "write a mask of the cells `SEL`")
	cmd.Flags().Lookup("output").Usage = "another way to give OUT"
	return cmd
}
