package job

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gridflood/gridflood/cmd/internal/words"
	"github.com/gridflood/gridflood/mapfile"
)

// Input is a raster, and how to read it.
type Input struct {
	Name string
	// Options has the settings, and the Window and CellSize of a job's map. The job sets the rest.
	Options mapfile.Options
	// AllPages, for a job's map, is each page in turn. For a second raster it is the map's page.
	AllPages bool
}

// A setting is a flag for a job's map, and a key in FILE:key=value for any other.
type setting struct {
	key, field string
	set        func(o *mapfile.Options, value string) error
}

var settings = []setting{
	{"page", "Page", func(o *mapfile.Options, v string) error { return ParseWhole(&o.Page, v, 1) }},
	{"band", "Band", func(o *mapfile.Options, v string) error { return ParseWhole(&o.Band, v, 1) }},
	{"time", "Time", func(o *mapfile.Options, v string) error { return ParseWhole(&o.Time, v, 1) }},
	{"layer", "Layer", func(o *mapfile.Options, v string) error {
		if o.Layer = v; v == "" {
			return errors.New("it must be a name")
		}
		return nil
	}},
	{"nodata", "NoData", func(o *mapfile.Options, v string) error {
		if o.NoData = v; v == "" {
			return errors.New("it must be a value")
		}
		return nil
	}},
	{"as", "Format", func(o *mapfile.Options, v string) error { o.Format = v; return nil }},
	{"separator", "Text.Separator", func(o *mapfile.Options, v string) error { o.Text.Separator = v; return nil }},
	{"decimal", "Text.Decimal", func(o *mapfile.Options, v string) error { o.Text.Decimal = v; return nil }},
	{"encoding", "Text.Encoding", func(o *mapfile.Options, v string) error { o.Text.Encoding = v; return nil }},
	{"skip-rows", "Text.SkipRows", func(o *mapfile.Options, v string) error { return parseSkip(&o.Text.SkipRows, v) }},
	{"skip-footer", "Text.SkipFooter", func(o *mapfile.Options, v string) error { return parseSkip(&o.Text.SkipFooter, v) }},
	{"skip-columns", "Text.SkipColumns", func(o *mapfile.Options, v string) error { return parseSkip(&o.Text.SkipColumns, v) }},
}

// Set gives a setting, such as "page", its value.
func (in *Input) Set(key, value string) error {
	if strings.EqualFold(key, "page") {
		if in.AllPages = strings.EqualFold(value, "all"); in.AllPages {
			in.Options.Page = 0
			return nil
		}
	}
	var keys []string
	for _, s := range settings {
		if strings.EqualFold(s.key, key) {
			return s.set(&in.Options, value)
		}
		keys = append(keys, s.key)
	}
	return fmt.Errorf("there is no such key; the keys are %s", words.List(keys, "and"))
}

func (in Input) hasSettings() bool {
	o := &in.Options
	return o.Page != 0 || o.Band != 0 || o.Layer != "" || o.NoData != "" || o.Format != "" || o.Text != mapfile.TextOptions{}
}

// ParseInput reads FILE or FILE:key=value,…. A file that exists under the whole
// text is just that file.
func ParseInput(text string, exists func(name string) bool) (Input, error) {
	colon := strings.LastIndexByte(text, ':')
	if colon < 1 || !strings.Contains(text[colon:], "=") || exists(text) {
		return Input{Name: text}, nil
	}
	in, given := Input{Name: text[:colon]}, map[string]string{}
	for pair := range strings.SplitSeq(text[colon+1:], ",") {
		key, value, _ := strings.Cut(pair, "=")
		key, value = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)
		if earlier, again := given[key]; again && earlier != value {
			return in, fmt.Errorf("%s is given twice", key)
		}
		given[key] = value
		if err := in.Set(key, value); err != nil {
			return in, fmt.Errorf("%s: %w", pair, err)
		}
	}
	return in, nil
}

// ParseWhole reads a whole number from least up.
func ParseWhole[T int | int64](dst *T, text string, least T) error {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || int64(T(n)) != n || T(n) < least {
		return fmt.Errorf("it must be a whole number from %d up", least)
	}
	*dst = T(n)
	return nil
}

func parseSkip(dst **int, text string) error {
	*dst = new(int)
	return ParseWhole(*dst, text, 0)
}

// keyOf returns the key that sets a field of mapfile.Options, or "".
func keyOf(field string) string {
	if i := slices.IndexFunc(settings, func(s setting) bool { return s.field == field }); i >= 0 {
		return settings[i].key
	}
	return ""
}

// Spell is a mapfile.Options.Spell that words a setting as its flag.
func Spell(field, value string) string {
	others := map[string]string{
		"Volume": "--volume", "Window": "--window", "CellSize": "--cell-size", "MaxMemory": "--max-memory", "MinArea": "--min-area", "Mask": "convert --of", "Selector": "--of " + value + " or --open",
	}
	return strings.TrimSpace(cmp.Or(others[field], "--"+keyOf(field)) + " " + value)
}

// spell is Spell for a second raster, which the flags do not reach.
func (in Input) spell(field, value string) string {
	key := keyOf(field)
	if key == "" {
		return Spell(field, value)
	}
	if value == "" {
		value = "…"
	}
	return in.Name + ":" + key + "=" + value
}
