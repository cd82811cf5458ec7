package main

import (
	"fmt"

	"github.com/gridflood/gridflood/bench/internal/harness"
)

func init() {
	register(harness.Job{Name: "python-volumes", Order: 720, Title: "Volumes from Python", Run: runPythonVolumes,
		About: "Every side takes a NumPy array in C order, runs on one thread and makes a fresh array. Blobs are smoothed noise that fills half of the cube, noise sets half of the cells, and dense labels are 32-bit, touch on all sides, and are about 16 cells across. " +
			"Labels and cavities must be equal; where fill-voids differs, as it does in a few cells of noise, Gridflood's must be SciPy's. For cavities and distances, the dense labels are a mask that lacks the cells at which one meets another. edt returns float32 and Gridflood float64, so distances must agree to 6 digits."})
}

func runPythonVolumes(r *harness.Run) {
	defer installGridflood(r, cc3d, "edt")()
	r.OneThread(func() {
		pythonVolumesAt(r, max(r.Scale(256), 16))
		pythonVolumesAt(r, max(r.Scale(512), 32))
	})
}

func pythonVolumesAt(r *harness.Run, side int) {
	compare := func(title, peer string, target, worst float64) *harness.Comparison {
		return r.Compare(harness.Comparison{Title: fmt.Sprintf("%s from Python, %d³", title, side), Peer: peer, Target: target, Worst: worst})
	}
	labels, cavities, distances := compare("label", "connected-components-3d", 2.5, 1), compare("fill_holes", "fill-voids", 3, 0), compare("distance_transform", "edt", 2, 0)
	for _, kind := range []string{"blobs", "noise", "dense labels"} {
		if !r.Wants(kind) {
			continue
		}
		args := harness.Args{"kind": kind, "side": side, "cells": r.Path("cells.npy"), "mask": r.Path("mask.npy")}
		r.Python("python_volumes.py", "make", args)
		// The peer's process compares the answers, which are too large to pass about.
		race := func(table *harness.Comparison, name, ours, peer string) {
			table.Add(name, r.Python("python_volumes.py", ours, args).Time, r.Python("python_volumes.py", peer, args).Time)
		}
		for _, neighbours := range []int{6, 26} {
			args["neighbours"] = neighbours
			race(labels, fmt.Sprintf("%s, %d neighbours", kind, neighbours), "our_labels", "their_labels")
		}
		race(cavities, kind, "our_cavities", "their_cavities")
		race(distances, kind, "our_distances", "their_distances")
	}
}
