package project

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const (
	module = "github.com/gridflood/gridflood/"
	root   = "../../.."
)

// layers lists the packages from the bottom up. One may import only those of
// earlier layers, and those in its own folder.
var layers = [][]string{
	{"internal/mem", "internal/parallel", "internal/simd", "internal/si", "internal/charset"},
	{"grid"},
	{"internal/budget"},
	{"internal"}, // what the computing packages share, unless it is named elsewhere
	{"edt"},
	{"region"},
	{"travel", "volume"},
	{"breach", "escape"},
	{"contest"},
	// The layers above compute. Those below know of files, flags and pictures.
	{"internal/atomicfile", "internal/lazy", "internal/spill", "internal/sysmem", "internal/testmaps", "internal/gen"},
	{"mapfile"},
	{"cmd/internal/words", "cmd/internal/casegen"},
	{"cmd/internal/job", "cmd/internal/stress"},
	{"cmd/internal/report"},
	{"cmd/internal/picture"},
	{"cmd/internal/cli"},
	{"cmd", "scripts", "examples"},
}

const computingLayers = 9

// layerOf returns a package's layer, and the longest entry of layers that covers it.
func layerOf(t *testing.T, path string) (layer int, entry string) {
	for i, entries := range layers {
		for _, e := range entries {
			if strings.HasPrefix(path+"/", module+e+"/") && len(e) > len(entry) {
				layer, entry = i, e
			}
		}
	}
	if entry == "" {
		t.Fatalf("%s is in no layer", path)
	}
	return layer, entry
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
				allowed = isStandard && !slices.Contains([]string{"os", "flag", "net", "log"}, top) || strings.HasPrefix(imported, "golang.org/x/sys/") ||
					entry == "internal/charset" && strings.HasPrefix(imported, "golang.org/x/text/")
			}
			if !allowed || imported == "C" && paths[0] != module+"cmd/libgridflood" {
				t.Errorf("%s must not import %s", paths[0], imported)
			}
		}
	}
}

// A job gets its files and its terminal from its host, and its results are written to an io.Writer.
func TestOnlyFrontEndsTouchTheProcess(t *testing.T) {
	forbidden := []string{"os", "os/signal", "flag", "runtime/debug", "golang.org/x/term", "github.com/spf13/cobra", "github.com/spf13/pflag"}
	listing := goCommand(t, "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./cmd/internal/job/...", "./cmd/internal/report/...", "./cmd/internal/picture/...")
	for line := range strings.Lines(listing) {
		paths := strings.Fields(line)
		if i := slices.IndexFunc(paths, func(path string) bool { return slices.Contains(forbidden, path) }); i >= 0 {
			t.Errorf("%s must not import %s", paths[0], paths[i])
		}
	}
}
