package main

import (
	"errors"
	"strings"
	"testing"
	"unsafe"

	"github.com/gridflood/gridflood/internal/parallel"
)

// What the functions answer is tested from Python. These tests need functions that misbehave.

func named(name string, v value) value {
	copy(v.name[:], name)
	return v
}

func arrayOf[T any](name, dtype string, side int) value {
	v := value{kind: arrayKind, axes: 2, shape: [3]int64{1, int64(side), int64(side)}, rowStride: int64(side)}
	copy(v.dtype[:], dtype)
	v.data = unsafe.Pointer(&make([]T, side*side)[0])
	return named(name, v)
}

// texts makes a call as Python does, and returns those of its results that are text.
func texts(request ...value) map[string]string {
	reply := new(results)
	defer end(reply)
	count := start(request, reply)
	for count == stillRunning {
		count = wait(reply)
	}
	found := map[string]string{}
	for _, v := range reply[:count] {
		if v.kind == textKind {
			found[v.key()] = string(unsafe.Slice((*byte)(v.data), v.integer))
		}
	}
	return found
}

func TestAPanicBecomesAnException(t *testing.T) {
	for _, briefUpTo := range []int{neverBrief, briefScan} {
		for faulty := range 3 {
			register("faulty", briefUpTo, func(c *call) error {
				c.returnText("result", "half done")
				parallel.For(3, 3, func(_, task int) {
					if task == faulty {
						_ = c.arguments[task]
					}
				})
				return nil
			})
			got := texts(named("faulty", value{}))
			if len(got) != 2 || got["exception"] != "RuntimeError" || !strings.Contains(got["message"], "index out of range") {
				t.Errorf("a panic in task %d gave %q", faulty, got)
			}
		}
	}
}

func TestEndCancelsACallAndWaitsForIt(t *testing.T) {
	over := false
	register("endless", neverBrief, func(c *call) error {
		<-c.ctx.Done()
		over = true
		return errors.New("cancelled")
	})
	reply := new(results)
	end(reply) // Python may be interrupted before it starts a call.
	if start([]value{named("endless", value{})}, reply) != stillRunning || wait(reply) != stillRunning {
		t.Fatal("the call ended by itself")
	}
	if end(reply); !over {
		t.Error("the call outlived its end")
	}
}

func BenchmarkTinyCall(b *testing.B) {
	one, reply := named("connectivity", value{integer: 1}), new(results)
	for name, request := range map[string][]value{
		"bools":  {named("label", value{}), arrayOf[bool]("a", "b1", 4), arrayOf[int32]("out", "i4", 4), one},
		"floats": {named("label", value{}), arrayOf[float64]("a", "f8", 4), arrayOf[int32]("out", "i4", 4), one},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				start(request, reply)
				end(reply)
			}
		})
	}
}
