package project

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func pages(t *testing.T) map[string]string {
	paths, err := filepath.Glob(root + "/docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	texts := map[string]string{}
	for _, path := range append(paths, root+"/README.md", root+"/bench/README.md") {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[path] = strings.ReplaceAll(string(data), "\r\n", "\n")
	}
	return texts
}

// runScript runs shell lines as a reader would, and returns what they print.
func (w workplace) runScript(script string) string {
	w.t.Helper()
	if _, err := exec.LookPath("sh"); err != nil {
		w.t.Skip("the commands in the docs need sh")
	}
	checked := "exec 2>&1\n"
	for line := range strings.Lines(strings.ReplaceAll(script, "\\\n", " ")) {
		line = strings.ReplaceAll(strings.TrimSpace(line), "go run ./cmd/gridflood", "gridflood")
		if line == "" || notForTests.MatchString(line) {
			continue
		}
		worst := "0"
		if maySayNo.MatchString(line) {
			worst = "1"
		}
		checked += line + "\n[ $? -le " + worst + " ] || exit 2\n"
	}
	return w.run("sh", "-c", checked)
}

var (
	notForTests = regexp.MustCompile(`^go (test|install) `)
	maySayNo    = regexp.MustCompile(`^gridflood (escape|stress) `)
)

// TestDocsRunAsWritten runs the sh blocks of each page in order. A text block
// right after one is what it must print.
func TestDocsRunAsWritten(t *testing.T) {
	bin := buildBinary(t)
	blocks := regexp.MustCompile("(?s)```sh\n(.*?)```\n(?:\n```text\n(.*?)```)?")
	for path, text := range pages(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			w := newWorkplace(t, bin)
			for _, block := range blocks.FindAllStringSubmatch(text, -1) {
				if got := w.runScript(block[1]); !strings.Contains(got, block[2]) {
					t.Errorf("%sprints\n%s\nand the page says\n%s", block[1], got, block[2])
				}
			}
		})
	}
	for _, command := range newWorkplace(t, bin).commands() {
		t.Run("help "+command, func(t *testing.T) {
			t.Parallel()
			w := newWorkplace(t, bin)
			_, examples, found := strings.Cut(w.gridflood(command, "--help"), "\nExamples:\n")
			if !found && command != "help" && command != "completion" {
				t.Fatal("the help has no examples")
			}
			examples, _, _ = strings.Cut(examples, "\nFlags:\n")
			w.runScript(examples)
		})
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	texts := pages(t)
	for path, text := range texts {
		for _, link := range regexp.MustCompile(`\]\(([^):# ]+)(#[^)]*)?\)`).FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), link[1])); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
		if name := filepath.Base(path); name != "README.md" && !strings.Contains(texts[root+"/README.md"], "(docs/"+name+")") {
			t.Errorf("the README does not list docs/%s", name)
		}
	}
}
