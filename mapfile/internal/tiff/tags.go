package tiff

// The tags that are read or written, besides those that package raster names.
const (
	tagSubfileType     = 254
	tagOldSubfileType  = 255
	tagWidth           = 256
	tagHeight          = 257
	tagBitsPerSample   = 258
	tagCompression     = 259
	tagPhotometric     = 262
	tagFillOrder       = 266
	tagDescription     = 270
	tagStripOffsets    = 273
	tagOrientation     = 274
	tagSamplesPerPixel = 277
	tagRowsPerStrip    = 278
	tagStripByteCounts = 279
	tagXResolution     = 282
	tagYResolution     = 283
	tagPlanar          = 284
	tagFaxOptions      = 292
	tagResolutionUnit  = 296
	tagSoftware        = 305
	tagPredictor       = 317
	tagColourMap       = 320
	tagTileWidth       = 322
	tagTileHeight      = 323
	tagTileOffsets     = 324
	tagTileByteCounts  = 325
	tagExtraSamples    = 338
	tagSampleFormat    = 339
	tagJPEGTables      = 347
	tagImageDepth      = 32997
	tagGeoKeys         = 34735
	tagGeoDoubles      = 34736
	tagGeoText         = 34737
	tagMetadata        = 42112
	tagNoData          = 42113
)

// The types of a field's values.
const (
	typeByte     = 1
	typeText     = 2
	typeShort    = 3
	typeLong     = 4
	typeRational = 5 // two longs
	typeDouble   = 12
	typeLong8    = 16
)

// typeSizes leaves out the types that none of our tags can have.
var typeSizes = map[uint16]int{typeByte: 1, typeText: 1, typeShort: 2, typeLong: 4, 6: 1, 7: 1, 8: 2, 9: 4, typeDouble: 8, typeLong8: 8, 17: 8}

// Compressions.
const (
	uncompressed = 1
	faxRuns      = 2
	faxGroup3    = 3
	faxGroup4    = 4
	lzwCoded     = 5
	jpegCoded    = 7
	deflated     = 8
	packBits     = 32773
	oldDeflated  = 32946
	zstdCoded    = 50000
	oldZstdCoded = 34926
)

// Photometric interpretations.
const (
	whiteIsZero  = 0
	blackIsZero  = 1
	rgbColour    = 2
	paletteIndex = 3
	opacityMask  = 4
	yCbCr        = 6
)

// Predictors.
const (
	noPredictor    = 1
	differences    = 2
	floatPredictor = 3
)

// Sample formats.
const (
	unsignedSamples  = 1
	signedSamples    = 2
	floatSamples     = 3
	undefinedSamples = 4
)

// Kinds of extra sample.
const (
	premultipliedAlpha = 1
	straightAlpha      = 2
)

// Bits of tagSubfileType.
const (
	isOverview = 1
	isMask     = 4
)
