// Package mapfile reads and writes maps: rasters of numbers, pictures and text,
// with their no-data cells and their place in the world.
//
// [ReadFile] gives a whole [Map]. [Open] gives a [Reader], which knows the
// [Header] before any row is read and hands out bands of rows, each a Map of its
// own, in memory that depends on the width alone. The format is told from the
// content, and gzip and zstd are undone.
//
// A [Selector] turns a map or a band into a mask for the computing packages,
// and [Map.Samples] gives them its values without a copy. [FromGrid] makes a map
// of a result, and [WriteFile] or a [Writer] stores it. A [Batch] makes several
// files appear together or not at all.
//
// A volume is a tall map, whose slices lie one below the other: see Options.Volume
// and Header.Depth. All that takes a map or a band takes it too.
//
// Errors and warnings name the file, and where a setting would help they name
// its field of [Options], or word it as Options.Spell does.
package mapfile
