package job

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/gridflood/gridflood/mapfile"
)

func TestTheMasksOfANarrowMapFitInMemory(t *testing.T) {
	const height, maxMemory, maskBytesPerRow = 1 << 20, 8 << 20, 8
	r, err := mapfile.NewReader(bytes.NewReader(append(fmt.Appendf(nil, "P5 1 %d 255\n", height), make([]byte, height)...)), "column", mapfile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	b := &bands{r: r, run: newRun(t.Context(), nil, Request{Limits: Limits{MaxMemory: maxMemory}})}
	if err := b.plan(true); err != nil {
		t.Fatal(err)
	}
	if b.hold {
		t.Errorf("masks of %d bytes are held, beside the map, in %d", height*maskBytesPerRow, maxMemory)
	}
}
