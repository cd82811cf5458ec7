package mapfile

import (
	"io"

	"github.com/gridflood/gridflood/internal/atomicfile"
)

// Batch makes several files appear together or not at all. With Options.Batch
// set, [WriteFile] and [Writer.Commit] only finish temporary files, and leave the
// rest to [Batch.Commit]. A device or a pipe is written at once.
//
// Two files for one target, by whatever name, are an error. Maps may share a
// file beside them, such as a .prj, if both would write the same. The zero value
// works, and goroutines can share a Batch.
type Batch struct{ files atomicfile.Batch }

// Add makes a file that is no map from what write sends to a buffered writer.
func (b *Batch) Add(path string, write func(io.Writer) error) error {
	return b.files.Write(path, write)
}

// Commit puts every file in its place, and removes what lay beside the maps that
// they replace. If that fails, or a file of the batch has failed, it leaves
// everything as it was. The batch is then empty.
func (b *Batch) Commit() error { return b.files.Commit() }

// Abort drops the files. After Commit it does nothing, so it can be deferred.
func (b *Batch) Abort() { b.files.Abort() }
