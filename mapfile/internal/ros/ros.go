// Package ros reads the maps of ROS: a YAML file that names an image and says
// how to read it, as the map server of Nav2's Jazzy release does.
package ros

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/gridflood/gridflood/internal/charset"
	"github.com/gridflood/gridflood/internal/lazy"
	"github.com/gridflood/gridflood/mapfile/internal/input"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
	"github.com/gridflood/gridflood/mapfile/internal/text"
)

const name = "ROS map"

// Opener opens an image of any format.
type Opener func(*raster.Source, raster.Options) (raster.Reader, error)

// Format returns the ROS format.
func Format(openImage Opener) *raster.Format {
	return &raster.Format{
		Name: "ros", Extensions: []string{".yaml", ".yml"}, Sniff: sniff,
		Open: func(src *raster.Source, o raster.Options) (raster.Reader, error) { return open(src, o, openImage) },
	}
}

var key = lazy.Regexp(`(?:^|[\r\n{,])\s*["']?(image|resolution|origin|occupied_thresh|free_thresh)["']?\s*:`)

func sniff(head []byte) bool {
	head = charset.Decode(head)
	return len(key().FindAll(head, 3)) == 3 && !strings.ContainsRune(string(head), 0)
}

// The modes of a map.
const (
	trinary = "trinary"
	scale   = "scale"
	raw     = "raw"
)

// description is what the YAML file says.
type description struct {
	image, mode    string
	resolution     float64
	origin         [3]float64
	free, occupied float64
	negate         bool
}

func describe(src *raster.Source, o raster.Options) (*description, error) {
	const longest = 64 << 10
	stream, err := text.Decode(src.Stream, nil)
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(io.LimitReader(stream, longest+1))
	if err != nil {
		return nil, err
	}
	if len(content) > longest {
		return nil, raster.Broken(name, "the YAML file is longer than %d bytes", longest)
	}
	// Scalars are taken as text, since yaml-cpp reads "0.05" in quotes as a number too.
	var file struct {
		Image, Mode, Resolution, Negate string
		Origin                          []string
		Free                            string `yaml:"free_thresh"`
		Occupied                        string `yaml:"occupied_thresh"`
	}
	if err := yaml.Unmarshal(content, &file); err != nil {
		quoted := strconv.QuoteToGraphic(strings.Join(strings.Fields(err.Error()), " "))
		return nil, raster.Broken(name, "%s", quoted[1:len(quoted)-1])
	}
	d := &description{image: file.Image, mode: cmp.Or(strings.ToLower(file.Mode), trinary)}
	switch {
	case d.image == "":
		return nil, raster.Broken(name, "it names no image")
	case len(file.Origin) != len(d.origin):
		return nil, raster.Broken(name, "origin must be three numbers: x, y and yaw")
	case d.mode != trinary && d.mode != scale && d.mode != raw:
		return nil, raster.Broken(name, "mode is %q, not trinary, scale or raw", d.mode)
	}
	number := func(key, value string) float64 {
		v, bad := strconv.ParseFloat(value, 64)
		if err == nil && (bad != nil || v-v != 0) {
			err = raster.Broken(name, "%s needs a number, not %q", key, value)
		}
		return v
	}
	d.resolution = number("resolution", file.Resolution)
	d.free, d.occupied = number("free_thresh", file.Free), number("occupied_thresh", file.Occupied)
	if yaw := file.Origin[2]; strings.EqualFold(strings.TrimLeft(yaw, "+-."), "nan") {
		// ROS 1's map_saver writes that for an orientation that was never set.
		o.Warn("the yaw of its origin is %s, and is taken as 0", yaw)
		file.Origin[2] = "0"
	}
	for i, value := range file.Origin {
		d.origin[i] = number("origin", value)
	}
	switch strings.ToLower(file.Negate) {
	case "", "false", "no", "off":
	case "true", "yes", "on":
		d.negate = true
	default:
		d.negate = number("negate", file.Negate) != 0
	}
	if err == nil && d.resolution <= 0 {
		err = raster.Broken(name, "resolution must be above 0")
	}
	return d, err
}

// geo places the map: the origin is the outer corner of the bottom left cell,
// and yaw turns the map about it, anticlockwise.
func (d *description) geo(height int) *raster.Geo {
	sin, cos := math.Sincos(d.origin[2])
	sin, cos = sin*d.resolution, cos*d.resolution
	rows := float64(height)
	return &raster.Geo{Unit: "metre", Transform: [6]float64{d.origin[0] - float64(rows*sin), cos, sin, d.origin[1] + float64(rows*cos), sin, -cos}}
}

func open(src *raster.Source, o raster.Options, openImage Opener) (raster.Reader, error) {
	d, err := describe(src, o)
	if err != nil {
		return nil, err
	}
	r := &reader{description: d, options: o, openImage: openImage, path: d.image}
	if !filepath.IsAbs(r.path) {
		r.path = filepath.Join(filepath.Dir(src.Name), r.path)
	}
	if err := r.openFile(src.Name); err != nil {
		return nil, r.imageError(err)
	}
	r.input = input.New(r.file, r.path, o.MaxMemory)
	if err := r.Rewind(); err != nil {
		r.Close()
		return nil, err
	}
	h := r.picture.Header()
	r.header = raster.Header{Width: h.Width, Height: h.Height, Kind: raster.Occupancy, Type: raster.Int8, Geo: d.geo(h.Height)}
	return r, nil
}

func (r *reader) openFile(yamlPath string) error {
	info, err := os.Stat(r.path)
	if errors.Is(err, fs.ErrNotExist) {
		// map_saver writes the path that the image had on the robot.
		beside := filepath.Join(filepath.Dir(yamlPath), filepath.Base(r.path))
		if moved, missing := os.Stat(beside); missing == nil {
			r.options.Warn("its image %q is not there, so %q is read", r.path, beside)
			r.path, info, err = beside, moved, nil
		}
	}
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return errors.New("it is not a file")
	}
	r.file, err = os.Open(r.path)
	return err
}

func (r *reader) imageError(err error) error {
	if e, ok := err.(*fs.PathError); ok {
		err = e.Err
	}
	return fmt.Errorf("its image %q: %w", r.path, err)
}
