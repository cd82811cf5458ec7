package cli

import (
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gridflood/gridflood/grid"
)

// commonFlags are the flags of every command that reads a map.
type commonFlags struct {
	readFlags
	reportFlags
	drawFlags
	conn   grid.Conn
	world  bool
	output string
}

// add comes after the command's own flags, which the help then lists first.
// output says what -o writes.
func (f *commonFlags) add(cmd *cobra.Command, output string) {
	flags := cmd.Flags()
	choiceFlag(cmd, &f.conn, "conn", "neighbours of a cell: 4, or 8 with the diagonals", []string{"4", "8"}, grid.Four, grid.Eight)
	flags.BoolVar(&f.world, "world", false, "give positions and lengths in the map's own units, such as metres")
	fileFlag(flags, &f.output, "output", "o", "write "+output+" to `FILE`, in the format that its extension names; - prints text")
	f.reportFlags.add(cmd)
	f.drawFlags.add(cmd)
	f.readFlags.add(cmd)
	before(cmd, func() error { return f.keepApart(cmd, "-o", f.output) })
}

// fileFlag adds a flag that names a file. An empty name, as an unset shell
// variable gives, is an error and does not pass for no flag.
func fileFlag(flags *pflag.FlagSet, dst *string, name, shorthand, usage string) {
	flags.VarP(&parsedFlag{kind: "FILE", parse: func(text string) error {
		if *dst = text; text == "" {
			return errors.New("it must be the name of a file")
		}
		return nil
	}}, name, shorthand, usage)
}

// parsedFlag is a flag whose value a function takes in.
type parsedFlag struct {
	kind, text string
	parse      func(string) error
}

func (f *parsedFlag) Type() string   { return f.kind }
func (f *parsedFlag) String() string { return f.text }
func (f *parsedFlag) Set(text string) error {
	f.text = text
	return f.parse(text)
}

// funcFlag adds a flag that calls parse each time it is given. kind is the
// placeholder in the help, such as "SIZE".
func funcFlag(flags *pflag.FlagSet, name, kind, usage string, parse func(string) error) {
	flags.Var(&parsedFlag{kind: kind, parse: parse}, name, usage)
}

// choiceFlag adds a flag that takes one of names, and sets dst to the value in
// the same place. The default is what dst holds.
func choiceFlag[T comparable](cmd *cobra.Command, dst *T, name, usage string, names []string, values ...T) {
	flag := &parsedFlag{kind: strings.Join(names, "|"), parse: func(text string) error {
		i := slices.Index(names, text)
		if i < 0 {
			return fmt.Errorf("it must be %s", listOf(names, "or"))
		}
		*dst = values[i]
		return nil
	}}
	if i := slices.Index(values, *dst); i >= 0 {
		flag.text = names[i]
	}
	cmd.Flags().Var(flag, name, usage)
	// This fails only for a flag that is missing or has completions already.
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp))
}

// wholeFlag adds a flag that takes a whole number from least up.
func wholeFlag[T int | int64](flags *pflag.FlagSet, dst *T, name string, least T, usage string) {
	funcFlag(flags, name, "N", usage, func(text string) error { return parseWhole(dst, text, least) })
}

func parseWhole[T int | int64](dst *T, text string, least T) error {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || int64(T(n)) != n || T(n) < least {
		return fmt.Errorf("it must be a whole number from %d up", least)
	}
	*dst = T(n)
	return nil
}

// atMostOne returns an error if more than one of the flags was given.
func atMostOne(cmd *cobra.Command, names ...string) error {
	var given []string
	for _, name := range names {
		if cmd.Flags().Changed(name) {
			given = append(given, "--"+name)
		}
	}
	if len(given) > 1 {
		return fmt.Errorf("%s cannot be used together", listOf(given, "and"))
	}
	return nil
}

// parseBytes reads a size such as 32MB or 2GiB.
func parseBytes(text string) (int64, error) {
	unit := strings.TrimLeft(text, "0123456789.")
	n, err := strconv.ParseFloat(text[:len(text)-len(unit)], 64)
	unit = strings.TrimSuffix(strings.ToUpper(strings.TrimSpace(unit)), "B")
	base := 1000.0
	if len(unit) == 2 && unit[1] == 'I' {
		base, unit = 1024, unit[:1]
	}
	power := slices.Index([]string{"", "K", "M", "G", "T"}, unit)
	if n *= math.Pow(base, float64(power)); err != nil || power < 0 || n < 1 || n >= math.MaxInt64 {
		return 0, errors.New("it must be a size such as 32MB or 2GiB")
	}
	return int64(n), nil
}

// parseWindow reads X,Y,W,H.
func parseWindow(text string) (image.Rectangle, error) {
	var n [4]int
	parts := strings.Split(text, ",")
	ok := len(parts) == len(n)
	for i := 0; ok && i < len(n); i++ {
		value, err := strconv.ParseUint(strings.TrimSpace(parts[i]), 10, strconv.IntSize-2)
		n[i], ok = int(value), err == nil
	}
	if !ok || n[2] == 0 || n[3] == 0 {
		return image.Rectangle{}, errors.New("it must be X,Y,W,H: the top left cell, then a width and a height above 0")
	}
	return image.Rect(n[0], n[1], n[0]+n[2], n[1]+n[3]), nil
}
