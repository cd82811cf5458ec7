package tiff

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A hyperstack is what a file's description says of its pages.
type hyperstack struct {
	// order has the axes C, T and Z, the fastest first, and sizes has their lengths.
	order string
	sizes [3]int
	// listed has the page at a position on those axes, if the file says so of each.
	listed map[[3]int]int
	// planar says that the bands of the only page are the slices.
	planar bool

	// spacing is the distance between slices, or 0. Its unit is "" for that of the pages.
	spacing float64
	unit    string
}

func (s *hyperstack) size(axis byte) int { return s.sizes[strings.IndexByte(s.order, axis)] }

// page returns the number, from 0, of the page at a position.
func (s *hyperstack) page(at map[byte]int) int {
	position := [3]int{at[s.order[0]], at[s.order[1]], at[s.order[2]]}
	if page, ok := s.listed[position]; ok {
		return page
	}
	return (position[2]*s.sizes[1]+position[1])*s.sizes[0] + position[0]
}

// count makes a length of whatever a description holds.
func count(n float64) int {
	if !(n > 1) {
		return 1
	}
	return int(min(n, math.MaxInt32))
}

// readHyperstack understands OME, ImageJ and tifffile. Without them, each page is a slice.
func (f *file) readHyperstack() hyperstack {
	description, samples := f.remark(f.first, tagDescription), count(float64(f.number(f.first, tagSamplesPerPixel, 1)))
	switch {
	case strings.HasPrefix(description, "ImageJ="):
		return imageJStack(description)
	case strings.Contains(description, "<OME") || strings.Contains(description, ":OME"):
		return f.omeStack(description, samples)
	}
	return f.shapedStack(description, samples)
}

func plainStack() hyperstack { return hyperstack{order: "CZT", sizes: [3]int{1, 1, 1}} }

func imageJStack(description string) hyperstack {
	said := map[string]string{}
	for line := range strings.Lines(description) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		said[key] = value
	}
	s := plainStack()
	for i, key := range []string{"channels", "slices", "frames"} {
		n, _ := strconv.ParseFloat(said[key], 64)
		s.sizes[i] = count(n)
	}
	spacing, err := strconv.ParseFloat(said["spacing"], 64)
	if s.spacing, s.unit = math.Abs(spacing), strings.ToValidUTF8(said["zunit"], "µ"); err != nil && said["unit"] != "" {
		s.spacing = 1 // ImageJ leaves that out.
	}
	return s
}

// omeStack reads the first image.
func (f *file) omeStack(description string, samples int) hyperstack {
	var ome struct {
		Pixels []struct {
			Order    string  `xml:"DimensionOrder,attr"`
			C        float64 `xml:"SizeC,attr"`
			T        float64 `xml:"SizeT,attr"`
			Z        float64 `xml:"SizeZ,attr"`
			Spacing  float64 `xml:"PhysicalSizeZ,attr"`
			Unit     string  `xml:"PhysicalSizeZUnit,attr"`
			TiffData []struct {
				Page int `xml:"IFD,attr"`
				C    int `xml:"FirstC,attr"`
				T    int `xml:"FirstT,attr"`
				Z    int `xml:"FirstZ,attr"`
			}
		} `xml:"Image>Pixels"`
	}
	if err := xml.Unmarshal([]byte(description), &ome); err != nil || len(ome.Pixels) == 0 {
		f.options.Warn("its OME description names no image that can be read, so each page is taken for a slice")
		return plainStack()
	}
	p := ome.Pixels[0]
	s := hyperstack{order: strings.TrimPrefix(p.Order, "XY"), listed: map[[3]int]int{}, spacing: p.Spacing, unit: cmp.Or(p.Unit, "um")}
	if string(slices.Sorted(slices.Values([]byte(s.order)))) != "CTZ" {
		f.broken("OME has no order of dimensions %.20q", p.Order)
		return plainStack()
	}
	inOrder := func(c, t, z int) (position [3]int) {
		for i, v := range []int{c, t, z} {
			position[strings.IndexByte(s.order, "CTZ"[i])] = v
		}
		return position
	}
	s.sizes = inOrder(count(p.C/float64(samples)), count(p.T), count(p.Z))
	for _, data := range p.TiffData {
		s.listed[inOrder(data.C, data.T, data.Z)] = data.Page
	}
	return s
}

// shapedStack reads tifffile's shape. Axes without a name are Z, T and C, from the last.
func (f *file) shapedStack(description string, samples int) hyperstack {
	var shaped struct {
		Shape []float64
		Axes  string
	}
	s := plainStack()
	if json.Unmarshal([]byte(description), &shaped) != nil {
		return s
	}
	within := 2 // the axes of one page
	if samples > 1 {
		within++
	}
	// Unless told otherwise, tifffile may store three or four slices as the planes of a colour.
	s.planar = len(shaped.Shape) == 3 && f.pages == 1 && samples > 1 && f.number(f.first, tagPlanar, 1) == 2
	for len(shaped.Shape) > within && shaped.Shape[len(shaped.Shape)-1] == 1 && f.size(f.first)[0] > 1 {
		shaped.Shape = shaped.Shape[:len(shaped.Shape)-1]
	}
	order, sizes := "", []int{}
	for i := len(shaped.Shape) - within - 1; i >= 0; i-- {
		if shaped.Shape[i] <= 1 {
			continue
		}
		choices := "ZTC"
		if i < len(shaped.Axes) && strings.IndexByte(choices, shaped.Axes[i]) >= 0 {
			choices = shaped.Axes[i:i+1] + choices
		}
		free := strings.IndexFunc(choices, func(axis rune) bool { return !strings.ContainsRune(order, axis) })
		if free < 0 {
			f.unsupported("an array of more than three axes besides those of a page")
			return s
		}
		order, sizes = order+choices[free:free+1], append(sizes, count(shaped.Shape[i]))
	}
	for _, axis := range "ZTC" {
		if !strings.ContainsRune(order, axis) {
			order += string(axis)
		}
	}
	s.order = order
	copy(s.sizes[:], sizes)
	return s
}
