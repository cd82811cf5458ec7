package cli

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestMain makes this test binary the gridflood command as well.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"gridflood": func() { os.Exit(Main()) }})
}

// TestScripts runs each file in testdata/script. A script has $EXAMPLES, and
// $DATA if it starts with "public". "status N ARGS…" runs gridflood and expects
// that exit status.
func TestScripts(t *testing.T) {
	examples, err := filepath.Abs("../../../examples")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		UpdateScripts:       os.Getenv("GRIDFLOOD_UPDATE") != "",
		Setup: func(env *testscript.Env) error {
			env.Setenv("EXAMPLES", examples)
			env.Setenv("DATA", os.Getenv("GRIDFLOOD_TESTDATA"))
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			env.Values["test"] = env.T()
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": expectStatus, "public": needPublicFiles},
	})
}

func expectStatus(ts *testscript.TestScript, _ bool, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	if exit := new(exec.ExitError); errors.As(ts.Exec("gridflood", args[1:]...), &exit) {
		got = exit.ExitCode()
	}
	if got != want {
		ts.Fatalf("exit status %d, want %d", got, want)
	}
}

func needPublicFiles(ts *testscript.TestScript, _ bool, _ []string) {
	if ts.Getenv("DATA") == "" {
		ts.Value("test").(testscript.T).Skip("set GRIDFLOOD_TESTDATA to the absolute path of the public test files to run this script")
	}
}
