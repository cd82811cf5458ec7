package mapfile_test

import (
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/region"
)

// Label the forest (classes 41 to 43) of a table of land cover.
func Example() {
	m, err := mapfile.Read(strings.NewReader("41,11,42\n43,11,42\n"), "cover.csv", mapfile.Options{})
	if err != nil {
		log.Fatal(err)
	}
	forest, err := mapfile.ParseSelector(m, "41..43")
	if err != nil {
		log.Fatal(err)
	}
	mask, _ := forest.Mask(nil, m)
	patches, _ := region.Find(mask, region.Options{})
	labels := grid.New[uint32](m.Width, m.Height)
	patches.Paint(labels)

	result, _ := mapfile.FromGrid(labels, m.World)
	if err := mapfile.Write(os.Stdout, "csv", result, mapfile.Options{}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 1,0,2
	// 1,0,2
}

// Count the open cells of a map of any height, two rows at a time.
func ExampleReader() {
	r, err := mapfile.NewReader(strings.NewReader("#..\n#.#\n...\n"), "yard", mapfile.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer r.Close()
	open := r.DefaultSelector()
	var band *mapfile.Map
	var mask *grid.Mask
	var cells int64
	for {
		if band, err = r.ReadBand(band, 2); err == io.EOF {
			break
		} else if err != nil {
			log.Fatal(err)
		}
		mask, _ = open.Mask(mask, band)
		cells += mask.Count()
	}
	fmt.Println(cells, "cells are", open)
	// Output: 6 cells are all but '#'
}
