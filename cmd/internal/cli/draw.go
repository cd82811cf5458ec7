package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gridflood/gridflood/cmd/internal/picture/basemap"
	"github.com/gridflood/gridflood/cmd/internal/picture/render"
	"github.com/gridflood/gridflood/internal/atomicfile"
	"github.com/gridflood/gridflood/mapfile"
)

// drawFlags ask for the answer as a picture.
type drawFlags struct {
	show    bool
	picture string
}

var pictureWriters = map[string]func(*render.Scene, io.Writer) error{
	".png": (*render.Scene).WritePNG,
	".svg": (*render.Scene).WriteSVG,
	".gif": (*render.Scene).WriteGIF,
}

func (f *drawFlags) add(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.show, "show", false, "draw the answer in the terminal")
	fileFlag(cmd.Flags(), &f.picture, "picture", "", "draw the answer to `FILE`: .png, .svg or .gif")
	before(cmd, func() error {
		if f.show && (cmd.Flags().Changed("json") || cmd.Flags().Changed("csv")) {
			return errors.New("--show would mix a drawing into the JSON or CSV; --picture draws to a file")
		}
		if f.picture == "" {
			return nil
		}
		if pictureWriterOf(f.picture) == nil {
			return fmt.Errorf("--picture %s: the name must end in .png, .svg or .gif", f.picture)
		}
		return checkFolderOf(f.picture)
	})
}

func (f *drawFlags) draws() bool { return f.show || f.picture != "" }

func pictureWriterOf(path string) func(*render.Scene, io.Writer) error {
	return pictureWriters[strings.ToLower(filepath.Ext(path))]
}

// newScene starts a picture of an answer about m.
func newScene(m *mapfile.Map, title string) *render.Scene {
	return &render.Scene{Width: m.Width, Height: m.Height, Title: title, Caption: filepath.Base(m.Name), Base: basemap.Under(m)}
}

func (f *drawFlags) writePicture(scene *render.Scene) error {
	if f.picture == "" {
		return nil
	}
	return atomicfile.Write(f.picture, func(w io.Writer) error { return pictureWriterOf(f.picture)(scene, w) })
}

// drawAlone writes the scene where the flags ask for it.
func (s *session) drawAlone(scene *render.Scene, f *drawFlags) error {
	if err := f.writePicture(scene); err != nil || !f.show {
		return err
	}
	return scene.WriteText(s.out, terminalOf(s.stdout))
}

// draw is drawAlone before a report.
func (s *session) draw(scene *render.Scene, f *drawFlags) error {
	err := s.drawAlone(scene, f)
	if f.show {
		s.printf("\n")
	}
	return err
}

func terminalOf(w io.Writer) render.Terminal {
	t := render.Terminal{Columns: terminalWidth(w)}
	if t.Columns > 0 && obeysEscapeCodes(w) {
		t.Colours = terminalColours()
	}
	return t
}

func terminalColours() render.Colours {
	switch colorTerm := os.Getenv("COLORTERM"); {
	case os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "dumb":
		return render.NoColour
	case colorTerm == "truecolor" || colorTerm == "24bit":
		return render.TrueColour
	}
	return render.Colours256
}
