// Wasm is the playground's engine in a Web Worker. It gives web/worker.js one function,
//
//	gridflood(request, progress, done)
//
// which takes a request as JSON. It may call progress(task, share) and then calls
// done(reply, layers), with the reply as JSON and the bytes of each of its layers.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime/debug"
	"syscall/js"

	"github.com/gridflood/gridflood/cmd/playground/internal/engine"
)

func main() {
	// The collector shares the one thread with the search, so it had better wait.
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(engine.MaxMemory)
	js.Global().Set("gridflood", js.FuncOf(func(_ js.Value, args []js.Value) any {
		go serve(args[0].String(), args[1], args[2]) // Reading a file waits for JavaScript.
		return nil
	}))
	select {}
}

func serve(text string, progress, done js.Value) {
	var req engine.Request
	var reply *engine.Reply
	if err := json.Unmarshal([]byte(text), &req); err != nil {
		reply = &engine.Reply{Error: err.Error()}
	} else {
		reply = engine.Ask(context.Background(), &req, func(task string, share float64) { progress.Invoke(task, share) })
	}
	layers := js.Global().Get("Object").New()
	for name, data := range reply.Layers {
		array := js.Global().Get("Uint8Array").New(len(data))
		js.CopyBytesToJS(array, data)
		layers.Set(name, array)
	}
	encoded, err := json.Marshal(reply)
	if err != nil {
		encoded = fmt.Appendf(nil, `{"error":%q}`, err)
	}
	done.Invoke(string(encoded), layers)
}
