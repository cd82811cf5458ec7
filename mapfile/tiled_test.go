package mapfile_test

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"image"
	"io"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"github.com/gridflood/gridflood/internal/testmaps"
	"github.com/gridflood/gridflood/mapfile"
)

// tmx and tmj put layers in a map of 3×2 tiles, each 10 by 20 pixels.
func tmx(layers string) string {
	return `<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" width="3" height="2" tilewidth="10" tileheight="20" infinite="0">
 <tileset firstgid="1"><tile id="1"><objectgroup name="shape"><object x="0" y="0"/></objectgroup></tile></tileset>
` + layers + "\n</map>\n"
}

func tmj(layers string) string {
	return `{"height":2, "infinite":false, "layers":[` + layers + `], "orientation":"orthogonal", "tileheight":20, "tilewidth":10, "type":"map", "width":3}`
}

func csvLayer(name, cells string) string {
	return fmt.Sprintf(`<layer name=%q width="3" height="2"><data encoding="csv">%s</data></layer>`, name, cells)
}

func packedTiles(t testing.TB, compression string, ids ...uint32) string {
	var packed bytes.Buffer
	fast, _ := zstd.NewWriter(&packed)
	w := map[string]io.WriteCloser{"gzip": gzip.NewWriter(&packed), "zlib": zlib.NewWriter(&packed), "zstd": fast}[compression]
	if w == nil {
		check(t, binary.Write(&packed, binary.LittleEndian, ids))
	} else {
		check(t, binary.Write(w, binary.LittleEndian, ids))
		check(t, w.Close())
	}
	return base64.StdEncoding.EncodeToString(packed.Bytes())
}

// readLayer returns a layer as draw has it, and the warnings.
func readLayer(t *testing.T, content, layer string) (cells, warnings string) {
	t.Helper()
	o, heard := listen(mapfile.Options{Layer: layer})
	m, err := mapfile.Read(pipe(content), "map", o)
	check(t, err)
	equal(t, m.Format, "tiled")
	return draw(m), heard.String()
}

func tiledForms(t testing.TB) []string {
	plain := tmx(csvLayer("a", "\n1,2147483649,0,\n300,4026531842,1\n"))
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.Replace(plain, "UTF-8", "UTF-16", 1))
	check(t, err)
	forms := []string{
		plain, wide, "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"), strings.Replace(plain, "orthogonal", "isometric", 1),
		strings.Replace(plain, "UTF-8\"?>", "ISO-8859-1\"?><!-- caf\xe9 <b> -->", 1),
		tmx(`<layer><data><tile gid="1"/><tile gid="2147483649"/><tile/><tile gid="300"/><tile gid="2"/><tile gid="1"/></data></layer>`),
		tmj(`{"type":"tilelayer", "width":3, "height":2, "data":[1, 2147483649, 0, 300, 4026531842, 1]}`),
	}
	for _, compression := range []string{"", "gzip", "zlib", "zstd"} {
		data := packedTiles(t, compression, 1, 1<<31|1, 0, 300, 15<<28|2, 1)
		forms = append(forms,
			tmx(fmt.Sprintf("<layer width='3' height='2'><data encoding='base64' compression='%s'>\n  %s\n  %s\n</data></layer>", compression, data[:6], data[6:])),
			tmj(fmt.Sprintf(`{"type":"tilelayer", "width":3, "height":2, "encoding":"base64", "compression":%q, "data":"%s"}`, compression, strings.ReplaceAll(data, "/", `\/`))))
	}
	return forms
}

func TestTiledFormsAgree(t *testing.T) {
	for _, content := range tiledForms(t) {
		if cells, warnings := readLayer(t, content, ""); cells != "1 1 0/300 2 1" || warnings != "" {
			t.Errorf("%s gives %s %s", content, cells, warnings)
		}
	}
}

var groupedLayers = tmx(`<imagelayer name="sky"/>` + csvLayer("Ground", "1,1,1,1,1,1") + `<group name="up">` + csvLayer("Ground", "2,2,2,2,2,2") +
	`<group name="in">` + csvLayer("Walls", "3,3,3,3,3,70000") + csvLayer("twin", "4,4,4,4,4,4") + `</group></group>` +
	`<group name="down">` + csvLayer("twin", "5,5,5,5,5,5") + `</group>`)

func TestTiledLayersAreChosen(t *testing.T) {
	for layer, first := range map[string]string{"": "1", "Ground": "1", "up/Ground": "2", "Walls": "3", "walls": "3", "up/in/twin": "4", "6": "5"} {
		cells, warnings := readLayer(t, groupedLayers, layer)
		equal(t, cells[:1], first)
		equal(t, strings.Contains(warnings, `5 layers of tiles; reading the first, "Ground"`), layer == "")
	}
	for layer, part := range map[string]string{"twin": "2 layers are called", "sky": "is an image", "7": `the layers are 1 "sky", 2 "Ground", 3 "up/Ground"`} {
		_, err := mapfile.Read(pipe(groupedLayers), "map", mapfile.Options{Layer: layer})
		wantError(t, err, part)
	}
	m, err := mapfile.Read(pipe(groupedLayers), "map", mapfile.Options{Layer: "Walls", Window: image.Rect(1, 1, 3, 2)})
	check(t, err)
	equal(t, draw(m), "3 70000")
	equal(t, fmt.Sprint(m.Layers()[2:4]), "[{Ground up tiles []} {Walls up/in tiles []}]")
	_, err = mapfile.Read(pipe("1 2"), "map", mapfile.Options{Layer: "a"})
	wantError(t, err, "is for Tiled maps")
}

var infiniteMaps = []string{
	strings.Replace(tmx(`<layer name="a"><data encoding="csv"><chunk x="-2" y="-1" width="2" height="1">1,2</chunk><chunk x="0" y="0" width="2" height="1">3,4</chunk></data></layer>
<layer name="b"><data><chunk x="0" y="1" width="1" height="1"><tile gid="5"/></chunk></data></layer>
<layer name="empty" width="30" height="20"><data encoding="csv"/></layer>
<objectgroup name="things"><object name="key" x="-15" y="25"><point/></object></objectgroup>`), `infinite="0"`, `infinite="1"`, 1),
	strings.Replace(tmj(`{"type":"tilelayer", "name":"a", "chunks":[{"x":-2,"y":-1,"width":2,"height":1,"data":[1,2]}, {"x":0,"y":0,"width":2,"height":1,"data":[3,4]}]},
{"type":"group", "name":"g", "layers":[{"type":"tilelayer", "name":"b", "chunks":[{"x":0,"y":1,"width":1,"height":1,"data":[5]}]}]},
{"type":"tilelayer", "name":"empty", "width":30, "height":20, "chunks":[]},
{"type":"objectgroup", "name":"things", "objects":[{"name":"key", "x":-15, "y":25, "point":true}]}`), "false", "true", 1),
}

func TestTheLayersOfAnInfiniteMapLieOnEachOther(t *testing.T) {
	for _, content := range infiniteMaps {
		for layer, want := range map[string]string{
			"a": "1 2 0 0/0 0 3 4/0 0 0 0", "b": "0 0 0 0/0 0 0 0/0 0 5 0", "empty": "0 0 0 0/0 0 0 0/0 0 0 0", "key": "0 0 0 0/0 0 0 0/1 0 0 0",
		} {
			cells, _ := readLayer(t, content, layer)
			equal(t, cells, want)
		}
		equal(t, parse(t, content).World.Cell(0, 0), image.Pt(2, 1))
	}
}

func TestTiledObjectsCoverCells(t *testing.T) {
	for _, c := range []struct{ xml, json, want string }{
		{`x="10" y="20"><point/>`, `"x":10,"y":20,"point":true`, "0 0 0/0 1 0"},
		{`x="10" y="0" width="20" height="20">`, `"x":10,"y":0,"width":20,"height":20`, "0 1 1/0 0 0"},
		{`x="8" y="16" width="2" height="4">`, `"x":8,"y":16,"width":2,"height":4`, "1 0 0/0 0 0"},
		{`gid="7" x="20" y="40" width="10" height="20">`, `"gid":7,"x":20,"y":40,"width":10,"height":20`, "0 0 0/0 0 1"},
		{`x="10" y="0" width="40" height="10" rotation="90">`, `"x":10,"y":0,"width":40,"height":10,"rotation":90`, "1 0 0/1 0 0"},
		{`x="4" y="0" width="22" height="40"><ellipse/>`, `"x":4,"y":0,"width":22,"height":40,"ellipse":true`, "0 1 0/0 1 0"},
		{`x="0" y="0"><polygon points="0,0 34,0 0,40"/>`, `"x":0,"y":0,"polygon":[{"x":0,"y":0},{"x":34,"y":0},{"x":0,"y":40}]`, "1 1 1/1 0 0"},
		{`x="5" y="5"><polyline points="0,0 20,0 20,20"/>`, `"x":5,"y":5,"polyline":[{"x":0,"y":0},{"x":20,"y":0},{"x":20,"y":20}]`, "1 1 1/0 0 1"},
	} {
		for _, content := range []string{tmx(`<objectgroup><object ` + c.xml + `</object></objectgroup>`), tmj(`{"type":"objectgroup","objects":[{` + c.json + `}]}`)} {
			if cells, warnings := readLayer(t, content, ""); cells != c.want || warnings != "" {
				t.Errorf("%s gives %s %s", content, cells, warnings)
			}
		}
	}
	cells, _ := readLayer(t, strings.Replace(tmx(`<objectgroup><object x="45" y="5"/><object gid="1" x="20" y="40"/></objectgroup>`), "orthogonal", "isometric", 1), "")
	equal(t, cells, "0 0 1/2 0 0")
}

var namedObjects = tmx(csvLayer("floor", "1,1,1,1,1,1") + `<objectgroup name="People"><object name="Ann" type="guard" x="25" y="5"/><object x="15" y="5"/>
<object name="Bo" class="guard" x="5" y="5"/></objectgroup><objectgroup name="Doors"><object name="Ann" x="5" y="25"/></objectgroup>
<objectgroup name="Odd"><object id="9" x="-5" y="5" template="a.tx"/></objectgroup>`)

func TestTiledObjectsAreChosen(t *testing.T) {
	for layer, want := range map[string]string{
		"People": "3 2 1/0 0 0", "Ann": "0 0 1/2 0 0", "Doors/Ann": "0 0 0/1 0 0", "guard": "2 0 1/0 0 0", "*": "2 0 1/3 0 0",
	} {
		cells, warnings := readLayer(t, namedObjects, layer)
		equal(t, cells+warnings, want)
	}
	_, warnings := readLayer(t, namedObjects, "Odd")
	equal(t, strings.Contains(warnings, "of id 9 comes from a template") && strings.Contains(warnings, "of id 9 has no cell"), true)
}

func TestBadTiledMapsAreRefused(t *testing.T) {
	good := tmx(csvLayer("a", "1,2,3,4,5,6"))
	base64Layer := func(compression, data string) string {
		return tmx(fmt.Sprintf(`<layer name="a"><data encoding="base64" compression=%q>%s</data></layer>`, compression, data))
	}
	for content, part := range map[string]string{
		strings.Replace(good, "orthogonal", "hexagonal", 1):                            "unsupported Tiled map: it is hexagonal",
		strings.Replace(tmj(""), "orthogonal", "staggered", 1):                         "unsupported Tiled map: it is staggered",
		strings.Replace(good, `width="3" height="2"`, `width="9999" height="9999"`, 1): "too large",
		strings.Replace(good, `width="3"`, `width="2"`, 1):                             "not within the map's 2×2",
		strings.Replace(good, `width="3"`, `width="-3"`, 1):                            "its size is -3×2",
		strings.Replace(good, `width="3"`, `width="wide"`, 1):                          `line 2: "wide" is not a value`,
		strings.Replace(good, "csv", "hex", 1):                                         `the encoding "hex"`,
		good[:len(good)-9]:                                                             "line 4: unexpected EOF",
		tmx(csvLayer("a", "1,2,3,4,5")):                                                `the layer "a": it has 5 of its 3×2 tiles`,
		tmx(csvLayer("a", "1,2,3,4,5,6,7")):                                            "more than its 3×2 tiles",
		tmx(csvLayer("a", "1,2,3,4,5,-1")):                                             `"-1" is not the number of a tile`,
		tmx(""):                                                                        "no layer of tiles or objects",
		tmj("\n{]"):                                                                    "line 2: invalid character",
		tmj(`{"width":"3"}`):                                                           "width cannot be string",
		base64Layer("lzma", "AAAA"):                                                    `the compression "lzma"`,
		base64Layer("", "AA!A"):                                                        "illegal base64",
		base64Layer("", "AAAAAAAA"):                                                    "cut short",
		base64Layer("zlib", packedTiles(t, "zlib", 1, 2, 3, 4, 5, 6)[:12]):             "cut short",
		base64Layer("zlib", packedTiles(t, "gzip", 1, 2, 3, 4, 5, 6)):                  "invalid header",
		base64Layer("zstd", packedTiles(t, "zstd", make([]uint32, 1<<20)...)):          "more than its 3×2 tiles",
	} {
		_, err := mapfile.Read(pipe(content), "map", mapfile.Options{MaxMemory: 1 << 20})
		wantError(t, err, part)
	}
}

func TestPublicTiledMaps(t *testing.T) {
	read := func(name string) *mapfile.Map { return load(t, testmaps.Public(t, "tiled/"+name+".tmx")) }
	equal(t, draw(read("tiled_flipped")), "3 3/3 3")
	plain := draw(read("tiled_csv"))
	equal(t, plain[:14], "35 35 35 35 35")
	equal(t, draw(read("tiled_base64_gzip")), plain)
	equal(t, draw(read("tiled_base64_zstandard")), plain)
	equal(t, read("desert").Width, 40)
	equal(t, len(read("tiled_group_layers").Layers()), 3)
	equal(t, read("tiled_base64_zlib_infinite").Width, 64)
}

func FuzzTiled(f *testing.F) {
	seeds := append(tiledForms(f), groupedLayers, infiniteMaps[0], infiniteMaps[1],
		tmx(`<objectgroup><object x="4" y="0" width="22" height="40" rotation="30"><ellipse/></object><object><polygon points="0,0 34,0 0,40"/></object></objectgroup>`))
	fuzzText(f, "tiled", seeds...)
}
