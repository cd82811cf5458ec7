package harness

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const peersFolder = "peers"

var basePackages = []string{"python", "numpy", "py-opencv", "scipy", "scikit-image", "fill-voids", "pillow", "tifffile", "imagecodecs"}

// toolbox remembers what has been installed and built. Nothing is until a job asks.
type toolbox struct {
	scratch, env string
	packages     []string
	built        map[string]string
}

func newToolbox(scratch, env string, jobs []Job) *toolbox {
	packages := slices.Clone(basePackages)
	for _, job := range jobs {
		packages = append(packages, job.Packages...)
	}
	slices.Sort(packages)
	return &toolbox{scratch, env, slices.Compact(packages), map[string]string{}}
}

// Program returns the path of a program of the conda environment, such as "python".
func (r *Run) Program(name string) string {
	return r.programOf(r.tools.packages, name)
}

// ProgramApart is Program for a package that cannot share an environment with the others.
func (r *Run) ProgramApart(name string) string { return r.programOf([]string{name}, name) }

func (r *Run) programOf(packages []string, name string) string {
	env := r.tools.env
	if env == "" {
		env = r.installPeers(packages)
	}
	path, err := exec.LookPath(filepath.Join(env, "bin", name))
	r.Check(err)
	return path
}

// installPeers returns an environment in the user's cache. Its name follows the
// list of packages, so that a change to the list makes a new one.
func (r *Run) installPeers(packages []string) string {
	cache, err := os.UserCacheDir()
	r.Check(err)
	env := filepath.Join(cache, "gridflood-bench", fmt.Sprintf("%08x", crc32.ChecksumIEEE(fmt.Append(nil, packages))))
	stamp := filepath.Join(env, "complete")
	if _, err := os.Stat(stamp); err == nil {
		return env
	}
	conda := r.firstProgram("to install the peers (or pass -env)", "micromamba", "mamba", "conda")
	fmt.Fprintf(os.Stderr, "installing the peers into %s\n", env)
	r.Check(os.RemoveAll(env))
	r.tool("", conda, append([]string{"create", "--yes", "--quiet", "--prefix", env, "--override-channels", "--channel", "conda-forge"}, packages...)...)
	r.Check(os.WriteFile(stamp, nil, 0o644))
	return env
}

// BuildCPP compiles a file of peers/ with -O2, and returns the program's path.
func (r *Run) BuildCPP(file string) string {
	compiler := r.firstProgram("to build the C++ peers", cmp.Or(os.Getenv("CXX"), "g++"), "clang++", "c++")
	version, _, _ := strings.Cut(r.tool("", compiler, "--version"), "\n")
	r.Version("C++:", version)
	return r.buildOnce(file+".bin", func(path string) {
		r.tool(peersFolder, compiler, "-O2", "-std=c++17", "-pthread", "-o", path, file)
	})
}

// Gridflood builds the gridflood program, and returns its path.
func (r *Run) Gridflood() string {
	tags := ""
	if r.portable {
		tags = "purego"
	}
	return r.buildOnce("gridflood"+tags, func(path string) {
		r.tool("..", "go", "build", "-tags="+tags, "-o", path, "./cmd/gridflood")
	})
}

func (r *Run) buildOnce(name string, build func(path string)) string {
	if r.tools.built[name] == "" {
		path := filepath.Join(r.tools.scratch, name)
		build(path)
		r.tools.built[name] = path
	}
	return r.tools.built[name]
}

func (r *Run) firstProgram(purpose string, names ...string) string {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	r.Failf("one of %s is needed %s", strings.Join(names, ", "), purpose)
	return ""
}

// tool runs a program in dir, off the clock, and returns its output.
func (r *Run) tool(dir, program string, args ...string) string {
	cmd := exec.CommandContext(r.ctx, program, args...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		r.Failf("%s %q: %w\n%s", program, args, err, output)
	}
	return string(output)
}
