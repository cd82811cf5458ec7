package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

//go:embed web/*.html web/*.css web/*.svg web/*.js
var web embed.FS

const (
	entry = "github.com/gridflood/gridflood/cmd/playground/wasm"
	// The page inflates the engine itself, so the download is small from any host.
	// Some hosts would do that first for a name in .gz.
	engineFile = "engine.wasm.gzip"
)

// build writes the whole page to a folder, over any earlier build.
func build(ctx context.Context, folder string) error {
	files := map[string][]byte{}
	var err error
	if files[engineFile], err = compile(ctx); err != nil {
		return err
	}
	root, err := goTool(ctx, "env", "GOROOT")
	if err != nil {
		return err
	}
	// This is the half of Go's runtime that is in JavaScript, and must be the compiler's own.
	if files["wasm_exec.js"], err = os.ReadFile(filepath.Join(root, "lib", "wasm", "wasm_exec.js")); err != nil {
		return err
	}
	sources, err := fs.ReadDir(web, "web")
	if err != nil {
		return err
	}
	for _, source := range sources {
		if files[source.Name()], err = web.ReadFile("web/" + source.Name()); err != nil {
			return err
		}
	}

	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(folder, name), data, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// compile returns the engine as WebAssembly, in gzip.
func compile(ctx context.Context) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "gridflood-wasm-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	path := filepath.Join(scratch, "engine.wasm")
	if _, err := goTool(ctx, "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", path, entry); err != nil {
		return nil, fmt.Errorf("the page is built in a checkout of Gridflood: %w", err)
	}
	code, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression) // The level is valid.
	_, err = w.Write(code)
	err = cmp.Or(err, w.Close())
	return packed.Bytes(), err
}

func goTool(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	var stderr bytes.Buffer
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOOS=js", "GOARCH=wasm"), &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return strings.TrimSpace(string(out)), nil
}
