package mapfile_test

import (
	"bytes"
	"image"
	"image/jpeg"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/mapfile"
)

func TestOnlyASoundJPEGWarnsOfSpecks(t *testing.T) {
	var file bytes.Buffer
	check(t, jpeg.Encode(&file, image.NewGray(image.Rect(0, 0, 256, 256)), nil))
	for _, window := range []image.Rectangle{{}, image.Rect(1, 1, 9, 9)} {
		o, heard := listen(mapfile.Options{Window: window})
		_, err := mapfile.ReadFile(save(t, "sound.jpg", file.String()), o)
		check(t, err)
		equal(t, strings.Count(heard.String(), "makes specks"), 1)
	}
	o, heard := listen(mapfile.Options{})
	_, err := mapfile.ReadFile(save(t, "cut.jpg", file.String()[:file.Len()-100]), o)
	wantError(t, err, "cut short")
	equal(t, heard.String(), "")
}
