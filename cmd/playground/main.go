// Playground builds Gridflood's page and serves it on loopback, or writes it to a
// folder that any file server can host. It runs in a checkout:
//
//	go run ./cmd/playground [-port N]
//	go run ./cmd/playground -out FOLDER
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strconv"
	"syscall"
	"time"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:], os.Stdout)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "playground:", err)
		os.Exit(2)
	}
}

func run(ctx context.Context, args []string, stdout io.Writer) error {
	flags := flag.NewFlagSet("playground", flag.ExitOnError)
	port := flags.Int("port", 8130, "serve on this port of 127.0.0.1; 0 takes any free one")
	out := flags.String("out", "", "write the page to this `folder`, and serve nothing")
	flags.Parse(args)
	switch {
	case flags.NArg() > 0:
		return fmt.Errorf("%q is an argument too many; see -help", flags.Arg(0))
	case *out != "" && flags.NFlag() > 1:
		return errors.New("-out and -port cannot be used together, since -out serves nothing")
	case *out != "":
		return build(ctx, *out)
	}

	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(*port)))
	if err != nil {
		return fmt.Errorf("%w; -port chooses another port", err)
	}
	defer listener.Close()
	folder, err := os.MkdirTemp("", "gridflood-playground-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	if err := build(ctx, folder); err != nil {
		return err
	}
	fmt.Fprintf(stdout, "The playground is at http://%s/ until Ctrl-C.\n", listener.Addr())
	server := &http.Server{Handler: http.FileServer(http.Dir(folder)), ReadHeaderTimeout: time.Minute}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(listener); ctx.Err() == nil {
		return err
	}
	return nil
}
