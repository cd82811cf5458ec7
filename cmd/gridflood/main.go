// Gridflood answers four questions about a 2D map: what is in each region, what
// is enclosed, how few doors must open, and whether one can get out in time.
// Run "gridflood help" for its commands.
package main

import (
	"os"

	"github.com/gridflood/gridflood/cmd/internal/cli"
)

func main() { os.Exit(cli.Main()) }
