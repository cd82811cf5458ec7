// Zipfolder puts the contents of a folder in a zip archive, so that a release
// needs no zip program.
package main

import (
	"archive/zip"
	"errors"
	"io"
	"log"
	"os"

	"github.com/gridflood/gridflood/internal/atomicfile"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: zipfolder FOLDER ARCHIVE")
	}
	err := atomicfile.Write(os.Args[2], func(w io.Writer) error {
		archive := zip.NewWriter(w)
		return errors.Join(archive.AddFS(os.DirFS(os.Args[1])), archive.Close())
	})
	if err != nil {
		log.Fatal(err)
	}
}
