package cli

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/words"
)

// parsedFlag is a flag whose value a function takes in.
type parsedFlag struct {
	kind, text string
	parse      func(string) error
	// repeats says that every value counts. Otherwise only the last does, and dropped
	// is an earlier one that differs from it.
	repeats, isSet bool
	dropped        *string
}

func (f *parsedFlag) Type() string   { return f.kind }
func (f *parsedFlag) String() string { return f.text }
func (f *parsedFlag) Set(text string) error {
	if f.isSet && !f.repeats && text != f.text {
		f.dropped = new(f.text)
	}
	f.text, f.isSet = text, true
	return f.parse(text)
}

// warnOfDropped warns of each flag that takes one value and was given two.
func (s *session) warnOfDropped(flags *pflag.FlagSet) {
	flags.Visit(func(flag *pflag.Flag) {
		if f, ok := flag.Value.(*parsedFlag); ok && f.dropped != nil {
			s.Warn(fmt.Sprintf("--%s takes one value, so %s is used and %s is not", flag.Name, f.text, *f.dropped))
		}
	})
}

// funcFlag adds a flag that takes one value. kind is the placeholder in the help,
// such as "SIZE".
func funcFlag(flags *pflag.FlagSet, name, kind, usage string, parse func(string) error) {
	flags.Var(&parsedFlag{kind: kind, parse: parse}, name, usage)
}

// listFlag is funcFlag for a flag that can be repeated.
func listFlag(flags *pflag.FlagSet, name, kind, usage string, parse func(string) error) {
	flags.Var(&parsedFlag{kind: kind, parse: parse, repeats: true}, name, usage)
}

// textFlag adds a flag that takes any text. The default is what dst holds.
func textFlag(flags *pflag.FlagSet, dst *string, name, usage string) {
	flags.Var(&parsedFlag{text: *dst, parse: func(text string) error { *dst = text; return nil }}, name, usage)
}

// fileFlag adds a flag that names a file.
func fileFlag(flags *pflag.FlagSet, dst *string, name, usage string) {
	funcFlag(flags, name, "FILE", usage, func(text string) error { *dst = text; return checkFileName(text) })
}

// rasterFlag adds a flag that names a second raster, perhaps with its settings.
func rasterFlag(flags *pflag.FlagSet, dst **job.Input, name, usage string) {
	funcFlag(flags, name, "RASTER", usage, func(text string) error {
		in, err := job.ParseInput(text, exists)
		*dst = &in
		return cmp.Or(checkFileName(text), err)
	})
}

// placeFlags adds a flag such as --from, and --from-file beside it.
func placeFlags(flags *pflag.FlagSet, dst *job.Places, name, usage string) {
	flags.StringArrayVar(&dst.Texts, name, nil, usage)
	listFlag(flags, name+"-file", "FILE", "as --"+name+", for the places in `FILE`", func(text string) error {
		in, err := job.ParseInput(text, exists)
		dst.Files = append(dst.Files, in)
		return cmp.Or(checkFileName(text), err)
	})
}

// areaFlag adds a flag that takes a number of cells from least up, or an area with a unit.
func areaFlag(flags *pflag.FlagSet, dst *job.Area, name string, least int64, usage string) {
	funcFlag(flags, name, "AREA", usage, func(text string) (err error) {
		*dst, err = job.ParseArea(text, least)
		return err
	})
}

// checkFileName keeps an empty name, as an unset shell variable gives, from passing for no flag.
func checkFileName(name string) error {
	if name == "" {
		return errors.New("it must be the name of a file")
	}
	return nil
}

// amountFlag adds a flag that takes a finite number from 0 up, or above 0.
func amountFlag(flags *pflag.FlagSet, name, kind, usage string, mayBeZero bool, set func(float64)) {
	funcFlag(flags, name, kind, usage, func(text string) error {
		n, err := strconv.ParseFloat(text, 64)
		switch ok := err == nil && n >= 0 && n <= math.MaxFloat64; {
		case ok && (n > 0 || mayBeZero):
			set(math.Abs(n))
			return nil
		case mayBeZero:
			return errors.New("it must be a number from 0 up")
		}
		return errors.New("it must be a number above 0")
	})
}

// choiceFlag adds a flag that takes one of names, and sets dst to the value in
// the same place. The default is what dst holds.
func choiceFlag[T comparable](cmd *cobra.Command, dst *T, name, usage string, names []string, values ...T) {
	flag := &parsedFlag{kind: strings.Join(names, "|"), parse: func(text string) error {
		i := slices.Index(names, text)
		if i < 0 {
			return fmt.Errorf("it must be %s", words.List(names, "or"))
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
	funcFlag(flags, name, "N", usage, func(text string) error { return job.ParseWhole(dst, text, least) })
}

// before adds a check that runs once the flags are parsed, before any work.
func before(cmd *cobra.Command, check func() error) {
	earlier := cmd.PreRunE
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error {
		if earlier != nil {
			if err := earlier(cmd, args); err != nil {
				return err
			}
		}
		return check()
	}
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
		return fmt.Errorf("%s cannot be used together", words.List(given, "and"))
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

// parseWindow reads X,Y,W,H, or X,Y,Z,W,H,D with its first slice and the one after its last.
func parseWindow(text string) (window image.Rectangle, inDepth [2]int, err error) {
	parts := strings.Split(text, ",")
	n, axes := make([]int, len(parts)), len(parts)/2
	ok := len(n) == 4 || len(n) == 6
	for i := 0; ok && i < len(n); i++ {
		value, err := strconv.ParseUint(strings.TrimSpace(parts[i]), 10, strconv.IntSize-2)
		n[i], ok = int(value), err == nil
	}
	if !ok || slices.Contains(n[axes:], 0) {
		return window, inDepth, errors.New("it must be X,Y,W,H: the top left cell, then a width and a height above 0; or in a volume X,Y,Z,W,H,D")
	}
	if axes == 3 {
		inDepth = [2]int{n[2], n[2] + n[5]}
	}
	return image.Rect(n[0], n[1], n[0]+n[axes], n[1]+n[axes+1]), inDepth, nil
}
