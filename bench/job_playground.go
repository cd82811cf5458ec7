package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/gridflood/gridflood/bench/internal/harness"
)

func init() {
	register(harness.Job{Name: "playground", Order: 900, Title: "The playground", Run: runPlayground,
		About: "The download is all files of the page, from a server that compresses nothing: the engine is stored in gzip. An edit puts one wall on 200×200 caves, in headless Chromium at 1280×800 with no GPU. Its time runs from the press of the mouse button to the end of the frame that draws the new answer, so it includes the wait for that frame. Each tab gets 21 edits, and its last answer is compared with the command line's."})
}

func runPlayground(r *harness.Run) {
	const playground = "../cmd/playground"
	program := func(name string, args ...string) []byte {
		path, err := exec.LookPath(name)
		r.Check(err)
		return r.Exec(harness.Command{Path: path, Args: args}).Stdout
	}
	folder := r.Path("page")
	program("go", "-C", playground, "run", ".", "-out", folder)
	reportDownload(r, folder)

	if _, err := exec.LookPath("chromium"); err != nil && os.Getenv("CHROMIUM") == "" {
		r.Note("Edits were not timed, since Chromium is not installed.")
		return
	}
	program("npm", "ci", "--prefix", playground, "--no-audit", "--no-fund")
	var timed struct {
		Chromium string
		Results  []struct {
			Tab, Answer string
			Times       []float64
		}
	}
	r.Check(json.Unmarshal(program("node", filepath.Join(playground, "tests", "edits.bench.js")), &timed))
	r.Version("Chromium", timed.Chromium)
	table := r.Table("An edit of a 200×200 map", "Tab", "The answer", "Median", "Slowest")
	var worst time.Duration
	for _, result := range timed.Results {
		slices.Sort(result.Times)
		at := func(i int) time.Duration { return time.Duration(result.Times[i] * float64(time.Millisecond)) }
		median := at(len(result.Times) / 2)
		worst = max(worst, median)
		table.Row(result.Tab, result.Answer, median, at(len(result.Times)-1))
	}
	r.Target("The playground: an edit of 200×200, answered and drawn", "within 50 ms", "a median of "+harness.Duration(worst)+" in the slowest tab", worst <= 50*time.Millisecond)
}

func reportDownload(r *harness.Run, folder string) {
	entries, err := os.ReadDir(folder)
	r.Check(err)
	var engine, rest int64
	for _, entry := range entries {
		info, err := entry.Info()
		r.Check(err)
		if filepath.Ext(entry.Name()) == ".gzip" {
			engine += info.Size()
		} else {
			rest += info.Size()
		}
	}
	table := r.Table("The download", "Part", "Size")
	table.Row("The engine", harness.Bytes(engine))
	table.Row("Scripts, styles and markup", harness.Bytes(rest))
	r.Target("The playground's download", "at most 4 MB", harness.Bytes(engine+rest), engine+rest <= 4e6)
}
