package job

import (
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
)

// memoryHost is a front end with no files and no terminal, as a page would be.
type memoryHost struct {
	files map[string]string
	said  []string
}

func (h *memoryHost) OpenMap(name string, o mapfile.Options) (*mapfile.Reader, error) {
	return mapfile.NewReader(strings.NewReader(h.files[name]), name, o)
}

func (h *memoryHost) OpenFile(name string) (io.ReadCloser, error) {
	return io.NopCloser(strings.NewReader(h.files[name])), nil
}

func (*memoryHost) SameFile(a, b string) bool { return a == b }
func (h *memoryHost) Warn(line string)        { h.said = append(h.said, line) }
func (h *memoryHost) Hint(line string)        { h.said = append(h.said, line) }

func (*memoryHost) Begin(Task) (func(done, total int64), func()) {
	return func(int64, int64) {}, func() {}
}

func TestAJobNeedsOnlyItsHost(t *testing.T) {
	host := &memoryHost{files: map[string]string{"map": "S.#\n#.G\n", "queries": "0,0,1,1\n"}}
	common := Request{Map: Input{Name: "map"}}
	field, err := Distance(t.Context(), host, DistanceRequest{Request: common, From: Places{Texts: []string{"S"}}})
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := json.Marshal(field); string(got) != `{"width":3,"height":2,"open":4,"reached":4,"max":3,"farthest":[2,1]}` {
		t.Errorf("got %s", got)
	}
	routes, err := AnswerQueries(t.Context(), host, QueriesRequest{Request: common, File: "queries"})
	if err != nil || routes.All[0].Cost != 2 || host.said != nil {
		t.Errorf("got %+v, %v, and heard %q", routes, err, host.said)
	}
}

func TestErrorsKeepTheirKind(t *testing.T) {
	host := &memoryHost{files: map[string]string{"map": "1 -2\n1 1\n"}}
	common, small := Request{Map: Input{Name: "map"}}, Request{Map: Input{Name: "map"}, Limits: Limits{MaxMemory: 50}}
	for kind, req := range map[error]DistanceRequest{
		grid.ErrOffMap:   {Request: common, From: Places{Texts: []string{"5,0"}}},
		grid.ErrCost:     {Request: common, From: Places{Texts: []string{"0,0"}}, Moving: Moving{CostValues: true}},
		grid.ErrTooLarge: {Request: small, From: Places{Texts: []string{"0,0"}}},
	} {
		if _, err := Distance(t.Context(), host, req); !errors.Is(err, kind) {
			t.Errorf("got %v, want %v", err, kind)
		}
	}
}

func FuzzParseInput(f *testing.F) {
	f.Add(`C:\maps\a=b.tif`)
	f.Add("stack.tif:page=3,band=2")
	f.Fuzz(func(t *testing.T, text string) {
		if in, _ := ParseInput(text, func(string) bool { return false }); !strings.HasPrefix(text, in.Name) {
			t.Errorf("%q names the file %q", text, in.Name)
		}
		if in, err := ParseInput(text, func(string) bool { return true }); in.Name != text || err != nil {
			t.Errorf("the file %q is read as %q, %v", text, in.Name, err)
		}
	})
}
