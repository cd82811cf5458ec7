package project

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const (
	module = "github.com/gridflood/gridflood/"
	root   = "../.."
)

// layers lists the packages from the bottom up. One may import only those of
// earlier layers, and its own internal packages.
var layers = [][]string{
	{"internal/mem", "internal/parallel", "internal/simd"},
	{"grid", "internal/queue", "internal/bestfirst"},
	{"region", "internal/moves", "internal/judge"},
	{"travel"},
	{"breach", "escape"},
	{"contest"},
	// The layers above compute. Those below know of files, flags and pictures.
	{"internal/atomicfile", "internal/lazy", "internal/si", "internal/spill", "internal/testmaps"},
	{"mapfile", "internal/survey", "internal/picture", "internal/geojson", "internal/gen", "internal/casegen"},
	{"internal/basemap", "internal/stress", "internal/queries"},
	{"internal/cli"},
	{"cmd", "scripts", "examples", "internal/project"},
}

const computingLayers = 6

// layerOf returns a package's layer, and the entry of layers that covers it.
func layerOf(t *testing.T, path string) (int, string) {
	for i, layer := range layers {
		for _, entry := range layer {
			if path == module+entry || strings.HasPrefix(path, module+entry+"/") {
				return i, entry
			}
		}
	}
	t.Fatalf("%s is in no layer", path)
	return 0, ""
}

func goCommand(t *testing.T, args ...string) string {
	t.Helper()
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stderr = root, t.Output()
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("go %v: %v", args, err)
	}
	return string(out)
}

func TestImportsGoOneWay(t *testing.T) {
	for line := range strings.Lines(goCommand(t, "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")) {
		paths := strings.Fields(line)
		layer, entry := layerOf(t, paths[0])
		for _, imported := range paths[1:] {
			top, _, _ := strings.Cut(imported, "/")
			allowed := true
			if strings.HasPrefix(imported, module) {
				below, other := layerOf(t, imported)
				allowed = below < layer || other == entry
			} else if layer < computingLayers {
				isStandard := !strings.Contains(top, ".")
				allowed = isStandard && !slices.Contains([]string{"os", "flag", "net", "log"}, top) || strings.HasPrefix(imported, "golang.org/x/sys/")
			}
			if !allowed || imported == "C" {
				t.Errorf("%s must not import %s", paths[0], imported)
			}
		}
	}
}
