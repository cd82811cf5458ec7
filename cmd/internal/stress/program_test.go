package stress

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"
	"time"
)

// TestMain lets the test binary be the program under test: "act ROLE ARG…".
func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == "act" {
		roles[os.Args[2]](os.Args[3:])
		return
	}
	os.Setenv("GORACE", "atexit_sleep_ms=0") // Each run would otherwise linger for a second.
	os.Exit(m.Run())
}

func acting(args ...string) []string {
	self, _ := os.Executable()
	return append([]string{self, "act"}, args...)
}

var roles = map[string]func(args []string){
	"solve": func(args []string) {
		if args[1] == "shallow stack" {
			debug.SetMaxStack(1 << 20)
		}
		input, _ := io.ReadAll(os.Stdin)
		solver{args[0], args[1]}.solve(strings.NewReader(string(input)), os.Stdout)
	},
	"echo": func(args []string) { fmt.Printf("%q", args) },
	"hang": func([]string) { time.Sleep(time.Minute) },
	"flood": func([]string) {
		for {
			os.Stdout.Write(bytes.Repeat([]byte("y\n"), 4096))
		}
	},
	"chatter": func([]string) {
		fmt.Fprint(os.Stderr, "first", strings.Repeat(".", 1<<22), "last")
		fmt.Print("done")
	},
	// spawn leaves a child that holds the pipes, and then takes another role.
	"spawn": func(args []string) {
		startHeartbeat(exec.Command(acting()[0], "act", "beat", args[0]))
		if args[1] == "hang" {
			time.Sleep(time.Minute)
		}
	},
	"beat": func(args []string) {
		file, _ := os.Create(args[0])
		for range 6000 {
			file.WriteString(".")
			time.Sleep(5 * time.Millisecond)
		}
	},
}

func startHeartbeat(child *exec.Cmd) {
	child.Stdout, child.Stderr = os.Stdout, os.Stderr
	if err := child.Start(); err != nil {
		panic(err)
	}
	awaitBeat(child.Args[3])
}

func beats(file string) int {
	text, _ := os.ReadFile(file)
	return len(text)
}

func awaitBeat(file string) {
	for before := beats(file); beats(file) == before; {
		time.Sleep(time.Millisecond)
	}
}

func checkStopped(t *testing.T, file string) {
	t.Helper()
	before := beats(file)
	time.Sleep(200 * time.Millisecond)
	if after := beats(file); before == 0 || after != before {
		t.Errorf("the child wrote %d beats, and later %d", before, after)
	}
}

func TestVerdictsOnProcesses(t *testing.T) {
	for _, c := range []struct {
		problem string
		role    []string
		timeout time.Duration
		want    Verdict
		stderr  string
	}{
		{"jailbreak", []string{"solve", "jailbreak", "sealed cell at distance 0"}, time.Minute, WrongAnswer, ""},
		{"fire", []string{"solve", "fire", "needs a fire"}, time.Minute, Crash, "index out of range"},
		{"fire", []string{"hang"}, 50 * time.Millisecond, Timeout, ""},
		{"fire", []string{"flood"}, time.Minute, WrongAnswer, ""},
	} {
		r := mustFail(t, Command(acting(c.role...), c.timeout), options(t, c.problem))
		if r.Verdict != c.want || r.Cells() > 30 || !bytes.Contains(r.Stderr, []byte(c.stderr)) || r.Flooded != (c.role[0] == "flood") || len(r.Stdout) > keptStderr {
			t.Errorf("%q: %s in %d cells, flooded %t, error output %q", c.role, r.Verdict, r.Cells(), r.Flooded, r.Stderr)
		}
	}
}

func TestRecursionOverflowsOnAHugePen(t *testing.T) {
	o := options(t, "sheep")
	o.Runs, o.ShrinkTime = 30, 200*time.Millisecond
	r := mustFail(t, Command(acting("solve", "sheep", "shallow stack"), time.Minute), o)
	if r.Verdict != Crash || !strings.HasPrefix(r.Shape, "largest") || !bytes.Contains(r.Stderr, []byte("stack overflow")) {
		t.Errorf("%s on %s: %s", r.Verdict, r.Shape, r.Stderr)
	}
	if r, err := Run(t.Context(), Command(acting("solve", "sheep", ""), time.Minute), o); err != nil || r.Failure != nil {
		t.Errorf("with its whole stack, the same solver gives %+v, %v", r, err)
	}
}

func TestArgumentsPassThroughNoShell(t *testing.T) {
	args := []string{"a b", "$HOME", "*", "; exit 3", ""}
	// The program also ignores an input that no pipe would hold.
	outcome, err := Command(acting(append([]string{"echo"}, args...)...), time.Minute)(t.Context(), make([]byte, 1<<22), 1000)
	if err != nil || outcome.Crash != "" || string(outcome.Stdout) != fmt.Sprintf("%q", args) {
		t.Errorf("got %+v, %v", outcome, err)
	}
}

func TestMuchErrorOutputIsCutInTheMiddle(t *testing.T) {
	outcome, err := Command(acting("chatter"), time.Minute)(t.Context(), nil, 1000)
	text := string(outcome.Stderr)
	if err != nil || string(outcome.Stdout) != "done" || len(text) > 3*keptStderr || !strings.HasPrefix(text, "first") || !strings.HasSuffix(text, "last") {
		t.Errorf("got %q and %d bytes of error output, %v", outcome.Stdout, len(text), err)
	}
}

func TestACommandThatCannotStartIsNoVerdict(t *testing.T) {
	t.Chdir(t.TempDir())
	os.WriteFile("solution.bin", nil, 0o644)
	for name, want := range map[string]string{"./missing": `cannot start "./missing"`, "./solution.bin": "cannot start", "solution.bin": "for a program in this folder"} {
		if r, err := Run(t.Context(), Command([]string{name}, time.Minute), options(t, "fire")); r != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %+v, %v", name, r, err)
		}
	}
}

func TestChildrenAreStoppedAndNothingElse(t *testing.T) {
	dir := t.TempDir()
	bystander := exec.Command(acting()[0], "act", "beat", filepath.Join(dir, "bystander"))
	startHeartbeat(bystander)
	defer bystander.Wait()
	defer bystander.Process.Kill()

	left := filepath.Join(dir, "left")
	if outcome, err := Command(acting("spawn", left, "exit"), time.Minute)(t.Context(), nil, 1000); err != nil || outcome.TimedOut || outcome.Crash != "" {
		t.Errorf("a program that leaves a child: %+v, %v", outcome, err)
	}
	checkStopped(t, left)

	interrupted := filepath.Join(dir, "interrupted")
	ctx, interrupt := context.WithCancel(t.Context())
	go func() { awaitBeat(interrupted); interrupt() }()
	o := options(t, "fire")
	o.Workers = 1
	if r, err := Run(ctx, Command(acting("spawn", interrupted, "hang"), time.Minute), o); r != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("an interrupted test: %+v, %v", r, err)
	}
	checkStopped(t, interrupted)

	awaitBeat(bystander.Args[3])
}
