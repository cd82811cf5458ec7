package tiff

import (
	"encoding/binary"
	"io"
	"strings"

	"github.com/gridflood/gridflood/mapfile/internal/pixel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// file reads a TIFF's directories and fields. After its first error every read
// gives nothing, so that a caller checks err once for many fields.
type file struct {
	*io.SectionReader
	options   raster.Options
	bigEndian bool
	word      int // the bytes in an offset: 8 in a BigTIFF, else 4
	// pages counts those of the file, and mask is the directory of the chosen one's mask.
	pages int
	mask  directory
	// offsets has the directory of each page, if a volume is read.
	offsets []uint64
	// slice is the page that was chosen within a directory of several, from 0.
	slice int
	err   error
	// first is the directory whose description is that of all pages.
	first directory
}

// directory holds the fields of one image, by tag.
type directory map[uint16]field

type field struct {
	kind  uint16
	count uint64
	value []byte // the values if they fit in a word, else their offset
}

func (f *file) fail(err error) {
	if f.err == nil {
		f.err = err
	}
}

func (f *file) broken(cause string, args ...any) { f.fail(raster.Broken(name, cause, args...)) }

func (f *file) unsupported(feature string, args ...any) {
	f.fail(raster.Unsupported(name, feature, args...))
}

// holds reports whether count items of size bytes at an offset are in the file.
func (f *file) holds(offset, count uint64, size int) bool {
	return offset <= uint64(f.Size()) && count <= (uint64(f.Size())-offset)/uint64(size)
}

func (f *file) read(offset, count uint64, size int, what string) []byte {
	if !f.holds(offset, count, size) {
		f.broken("cut short: %s at byte %d does not fit in the file's %d", what, offset, f.Size())
	}
	// A value may be widened to eight bytes.
	if f.fail(f.options.Reserve(float64(count)*float64(max(size, 8)), what)); f.err != nil {
		return nil
	}
	data := make([]byte, int(count)*size)
	if n, err := f.ReadAt(data, int64(offset)); n < len(data) {
		f.fail(pixel.Cut(err, name, "%s", what))
		return nil
	}
	return data
}

// uint decodes an integer of 1, 2, 4 or 8 bytes, or gives 0 for none.
func (f *file) uint(data []byte) uint64 {
	var wide [8]byte
	if f.bigEndian {
		copy(wide[8-len(data):], data)
		return binary.BigEndian.Uint64(wide[:])
	}
	copy(wide[:], data)
	return binary.LittleEndian.Uint64(wide[:])
}

// readHeader returns the offset of the first directory.
func (f *file) readHeader() uint64 {
	head := f.read(0, 4, 1, "the header")
	if !sniff(head) {
		f.broken("it starts with %q, not with a byte order and 42 or 43", head)
		return 0
	}
	f.bigEndian, f.word = head[0] == 'M', 4
	if f.uint(head[2:]) == 43 {
		f.word = 8
	}
	return f.uint(f.read(uint64(f.word), 1, f.word, "the header"))
}

// readDirectory also returns the offset of the next one, and its own length.
func (f *file) readDirectory(offset uint64) (d directory, next uint64, length int) {
	countSize, entrySize := 2, 4+2*f.word
	if f.word == 8 {
		countSize = 8
	}
	count := f.uint(f.read(offset, 1, countSize, "a directory"))
	entries := f.read(offset+uint64(countSize), count, entrySize, "a directory")
	length = countSize + len(entries)
	next = f.uint(f.read(offset+uint64(length), 1, f.word, "a directory"))
	d = directory{}
	for ; len(entries) > 0; entries = entries[entrySize:] {
		tag := uint16(f.uint(entries[:2]))
		if _, repeated := d[tag]; !repeated {
			d[tag] = field{uint16(f.uint(entries[2:4])), f.uint(entries[4 : 4+f.word]), entries[4+f.word : entrySize]}
		}
	}
	return d, next, length
}

// choosePage walks the chain of directories. Overviews and masks are no pages.
func (f *file) choosePage() directory {
	var chosen, first directory
	wanted, pages := max(f.options.Page, 1), 0
	seen, total := map[uint64]bool{}, int64(0)
	for offset := f.readHeader(); offset != 0 && f.err == nil; {
		seen[offset] = true
		d, next, length := f.readDirectory(offset)
		if total += int64(length); seen[next] || total > f.Size() {
			f.broken("its directories loop or overlap, at byte %d", offset)
		}
		if first == nil {
			first, f.first = d, d
		}
		kind := f.number(d, tagSubfileType, 0)
		if kind&isMask != 0 {
			if kind&isOverview == 0 && pages == wanted && f.mask == nil && f.size(d) == f.size(chosen) {
				f.mask = d
			}
		} else if kind&isOverview == 0 && f.number(d, tagOldSubfileType, 1) != 2 {
			if pages++; pages == wanted {
				chosen = d
			}
			if f.options.Volume {
				f.offsets = append(f.offsets, offset)
			}
		}
		offset = next
	}
	if first == nil {
		f.broken("it has no image")
	}
	if pages == 1 && len(seen) == 1 {
		pages, chosen, f.slice = f.stackedPages(first), first, wanted-1
	}
	if f.fail(pixel.CheckChoice("page", f.options.Page, max(pages, 1))); f.err != nil {
		return nil
	}
	if f.pages = pages; pages == 0 {
		f.options.Warn("the file has only overviews or masks; reading the first")
		return first
	}
	if o := f.options; pages > 1 && o.Page == 0 && !o.Volume {
		o.Warn("the file has %d pages; reading the first (%s chooses); %s reads them as a stack, whose channels are then its bands", pages, o.Setting("Page", ""), o.Setting("Volume", ""))
	}
	return chosen
}

func (f *file) size(d directory) [2]int64 {
	return [2]int64{f.number(d, tagWidth, 0), f.number(d, tagHeight, 0)}
}

// text returns the first string of a field, or "".
func (f *file) text(d directory, tag uint16) string {
	if typeSizes[d[tag].kind] != 1 {
		return ""
	}
	data, _ := f.values(d, tag)
	text, _, _ := strings.Cut(string(data), "\x00")
	return text
}

// remark is text for a field that most files can do without, and so cannot break them.
func (f *file) remark(d directory, tag uint16) string {
	trial := *f
	return trial.text(d, tag)
}

// values returns the values of a field in the file's byte order, and the size of one.
func (f *file) values(d directory, tag uint16) (data []byte, size int) {
	field, present := d[tag]
	if size = typeSizes[field.kind]; size == 0 {
		if present {
			f.broken("tag %d cannot have values of type %d", tag, field.kind)
		}
		return nil, 1
	}
	if field.count <= uint64(f.word/size) {
		return field.value[:int(field.count)*size], size
	}
	return f.read(f.uint(field.value), field.count, size, "the data of a tag"), size
}

func (f *file) numbers(d directory, tag uint16) []uint64 {
	data, size := f.values(d, tag)
	if kind := d[tag].kind; kind == typeText || kind == typeDouble {
		f.broken("tag %d does not hold integers", tag)
	}
	numbers := make([]uint64, len(data)/size)
	for i := range numbers {
		numbers[i] = f.uint(data[i*size:][:size])
	}
	return numbers
}

// number returns the first value of a field, or absent if there is none.
func (f *file) number(d directory, tag uint16, absent int64) int64 {
	field := d[tag]
	if field.count == 0 {
		return absent
	}
	if size := typeSizes[field.kind]; size > 0 && field.count > uint64(f.word/size) {
		field.count = uint64(f.word/size) + 1 // the fewest that still lie at the offset
	}
	if numbers := f.numbers(directory{tag: field}, tag); len(numbers) > 0 {
		return int64(min(numbers[0], 1<<62))
	}
	return absent
}
