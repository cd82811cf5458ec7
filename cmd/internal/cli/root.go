// Package cli is the gridflood command. It turns flags into the requests of package
// job, is their host, and sends their results to files and the terminal.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/gridflood/gridflood/internal/simd"
)

// commands lists the subcommands in the order of the help.
var commands = []struct {
	name  string
	build func(*session) *cobra.Command
}{
	{"regions", regionsCommand},
	{"fill", fillCommand},
	{"sieve", sieveCommand},
	{"distance", distanceCommand},
	{"path", pathCommand},
	{"breach", breachCommand},
	{"escape", escapeCommand},
	{"solve", solveCommand},
	{"stress", stressCommand},
	{"gen", genCommand},
	{"info", infoCommand},
	{"show", showCommand},
	{"convert", convertCommand},
}

// The exit statuses follow grep.
const (
	statusAnswer  = 0
	statusNo      = 1
	statusTrouble = 2
)

// errNo is what a command returns after it has reported that the answer is "no".
var errNo = errors.New("the answer is no")

// Run runs gridflood with the arguments after its name, and returns the exit status.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	s := newSession(ctx, stdin, stdout, stderr)
	root := rootCommand(s, args)
	root.SetArgs(append([]string{}, args...)) // cobra takes nil for os.Args
	err := root.ExecuteContext(ctx)
	s.endProgress()
	if s.releasePipes != nil {
		s.releasePipes()
	}
	status := statusAnswer
	if errors.Is(err, errNo) {
		status, err = statusNo, nil
	}
	if err == nil {
		err = s.out.Flush()
	}
	if err == nil {
		return status
	}
	if ctx.Err() != nil {
		err = errInterrupted
	}
	s.say("gridflood: " + err.Error())
	return statusTrouble
}

// rootCommand builds only the command that args start with, if they start with
// one. Building all would take as long as solving a small map.
func rootCommand(s *session, args []string) *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "gridflood",
		Short: "Connected components, cost distance, shortest paths and escapes on maps",
		Long: `Gridflood answers questions about a map: a scan, a mask, a raster, a robot's or a
game's map, or a drawing in text. It does connected component labelling, hole
filling, cost distance, distance transforms and pathfinding.

MAP is a file, or - for standard input. Its format is told from the content.
The exit status is 0 for an answer, 1 for "no" and 2 for trouble.`,
		Example: `  gridflood regions examples/yard.txt --count sheep=o --count wolves=v --show
  gridflood help regions`,
		Version:          version(),
		SilenceErrors:    true,
		SilenceUsage:     true,
		Args:             refuseUnknownCommand,
		PersistentPreRun: func(cmd *cobra.Command, _ []string) { s.warnOfDropped(cmd.Flags()) },
		RunE:             func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	root.SetIn(s.stdin)
	root.SetOut(s.out)
	root.SetErr(s.stderr)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see '%s --help'", err, cmd.CommandPath())
	})
	needed := commands
	for i, command := range commands {
		if len(args) > 0 && args[0] == command.name {
			needed = commands[i : i+1]
		}
	}
	for _, command := range needed {
		cmd := command.build(s)
		cmd.Flags().SortFlags = false
		if cmd.Flags().Lookup("as") != nil {
			cmd.SetUsageFunc(groupedUsage)
		}
		root.AddCommand(cmd)
	}
	return root
}

func refuseUnknownCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	root.SuggestionsMinimumDistance = 2
	if near := root.SuggestionsFor(args[0]); len(near) > 0 {
		return fmt.Errorf("there is no command %q; did you mean %s?", args[0], near[0])
	}
	return fmt.Errorf("there is no command %q; see 'gridflood --help'", args[0])
}

// arguments accepts exactly the arguments that it names, such as "MAP".
func arguments(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < len(names):
			return fmt.Errorf("%s is missing; see '%s --help'", names[len(args)], cmd.CommandPath())
		case len(args) > len(names):
			return fmt.Errorf("%q is an argument too many; see '%s --help'", args[len(names)], cmd.CommandPath())
		}
		return nil
	}
}

// release is set by the linker in the archives that scripts/release builds.
var release string

func version() string {
	name := release
	if name == "" {
		name = "(devel)"
		if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
			name = info.Main.Version
		}
	}
	return name + ", " + simd.Name() + " kernels"
}
