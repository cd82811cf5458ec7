package tiled

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// A choice is a layer of tiles, or else some objects.
type choice struct {
	tiles   *layer
	objects []*object
}

func (l *layer) choice() (choice, error) {
	switch l.Type {
	case tiles:
		return choice{tiles: l}, nil
	case objects:
		return choice{objects: l.Objects}, nil
	}
	return choice{}, fmt.Errorf("the layer %s is an image, and has no cells", excerpt(l.path()))
}

// choose finds what o.Layer names: a layer, or else objects. A name in the
// wrong case, and then a layer's number, count only if nothing else fits.
func choose(layers []*layer, o raster.Options) (choice, error) {
	if o.Layer == "" {
		return chooseFirst(layers, o)
	}
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		fits := func(text string) bool { return same(text, o.Layer) }
		found := where(layers, func(l *layer) bool { return fits(l.path()) })
		if len(found) == 0 {
			found = where(layers, func(l *layer) bool { return fits(l.Name) })
		}
		if len(found) > 1 {
			return choice{}, fmt.Errorf("%d layers are called %s; give its group too, as in GROUP/NAME, or its number among %s", len(found), excerpt(o.Layer), list(layers))
		} else if len(found) == 1 {
			return found[0].choice()
		}
		var named []*object
		for _, l := range layers {
			named = append(named, where(l.Objects, func(x *object) bool {
				return fits(cmp.Or(x.Class, x.Type)) || x.Name != "" && (o.Layer == "*" || fits(x.Name) || fits(l.Name+"/"+x.Name) || fits(l.path()+"/"+x.Name))
			})...)
		}
		if len(named) > 0 {
			return choice{objects: named}, nil
		}
	}
	if o.Layer == "*" {
		return choice{}, fmt.Errorf("no object has a name; %s chooses among the layers %s", o.Setting("Layer", ""), list(layers))
	}
	if n, err := strconv.Atoi(o.Layer); err == nil && n >= 1 && n <= len(layers) {
		return layers[n-1].choice()
	}
	return choice{}, fmt.Errorf("no layer or object is called %s; the layers are %s", excerpt(o.Layer), list(layers))
}

// chooseFirst takes the first layer of tiles, or if there is none, of objects.
func chooseFirst(layers []*layer, o raster.Options) (choice, error) {
	for _, kind := range []string{tiles, objects} {
		found := where(layers, func(l *layer) bool { return l.Type == kind })
		if len(found) > 1 {
			o.Warn("the map has %d layers of %s; reading the first, %s (%s chooses)", len(found), kind, excerpt(found[0].path()), o.Setting("Layer", ""))
		}
		if len(found) > 0 {
			return found[0].choice()
		}
	}
	return choice{}, errors.New("the " + name + " has no layer of tiles or objects")
}

func where[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(x T) bool { return !keep(x) })
}

func list(layers []*layer) string {
	const most = 12
	var names []string
	for i, l := range layers[:min(len(layers), most)] {
		names = append(names, fmt.Sprint(i+1, " ", excerpt(l.path())))
	}
	if len(layers) > most {
		names = append(names, fmt.Sprintf("and %d more", len(layers)-most))
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

// objectNames returns the names of a layer's objects, each once.
func objectNames(l *layer) (names []string) {
	seen := map[string]bool{"": true}
	for _, x := range l.Objects {
		if !seen[x.Name] {
			seen[x.Name], names = true, append(names, x.Name)
		}
	}
	return names
}
