package mapfile_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/mapfile"
)

type textCase struct {
	content string
	// want is a drawing, or "!" and a part of the error.
	want string
	// warning is a part of the warnings, and there must be none if it is empty.
	warning string
	name    string
	as      string
	text    mapfile.TextOptions
}

func runTextCases(t *testing.T, cases []textCase) {
	t.Helper()
	for _, c := range cases {
		o, heard := listen(mapfile.Options{Format: c.as, Text: c.text})
		m, err := mapfile.Read(pipe(c.content), cmp.Or(c.name, "map"), o)
		if part, refused := strings.CutPrefix(c.want, "!"); refused {
			if err == nil {
				t.Errorf("%q: got %q, want an error with %q", c.content, draw(m), part)
			} else if !strings.Contains(err.Error(), part) {
				t.Errorf("%q: got %v, want an error with %q", c.content, err, part)
			}
		} else if err != nil {
			t.Errorf("%q: %v", c.content, err)
		} else if draw(m) != c.want || !strings.Contains(heard.String(), c.warning) || c.warning == "" && heard.Len() > 0 {
			t.Errorf("%q: got %q and the warnings %q, want %q and %q", c.content, draw(m), heard, c.want, c.warning)
		}
	}
}

func TestDrawings(t *testing.T) {
	runTextCases(t, []textCase{
		{content: "#.#\n.o.\n", want: "#.#/.o."},
		{content: "010\n101", want: "0 1 0/1 0 1"},
		{content: "1010101\n", want: "1 0 1 0 1 0 1"},
		{content: "1\n0\n1\n", want: "1/0/1"},
		{content: "2\n0\n1\n", want: "2/0/1"},
		{content: "010\n101", as: "characters", want: "010/101"},
		{content: "S#\n#G\n", want: "S#/#G"},
		{content: "#.#\r.o.\r\r\n...\x1a", want: "#.#/.o./..."},
		{content: "\n\n#.#  \n.o.\t\n  \n", want: "#.#/.o."},
		{content: "#.#\n\n.o.\n", want: "#.#/.o.", warning: "line 2 is empty"},
		{content: "#.#\n#.\n###\n", want: "!line 2 has 2 cells, but line 1 has 3"},
		{content: "101\n101\n1011\n", want: "!line 3 has 4 cells, but line 1 has 3"},
		{content: "\n \n", want: "!no cells"},
		{content: "", want: "!is empty"},
		{content: "#\x1b[0m#\n", want: `!line 1, column 2: "\x1b" holds a control character`},
		{content: "###\n\t##\n###\n", want: "!line 2, column 1: a tab"},
		{content: "\x00\x01\x02\x00\x00\x00\x09", want: "!unsupported format"},
		{content: "PK\x03\x04", want: "!save the sheet as CSV"},
		{content: "#.#\n", name: "a.png", want: "!broken png"},

		// Space as floor.
		{content: "####\n#  #\n####\n", want: "####/#  #/####"},
		{content: "  ###\n### #\n#\n\n###\n", want: "  ###/### #/#    /     /###  "},
		{content: "###\n#\n###\n", as: "characters", want: "###/#  /###"},
		{content: "##,..,##\n..,##,##\n", want: "##,..,##/..,##,##", warning: "Options.Text.Separator = comma"},
		{content: "###\n#  \n###\n", want: "###/#  /###"},
		{content: "###\n   \n###\n", want: "###/   /###"},
		{content: "### \n# # \n### \n", want: "###/# #/###"},
		{content: "     \n ### \n # # \n ### \n     \n", want: "     / ### / # # / ### /     "},
		{content: "#   #\n#   #\n", want: "#   #/#   #"},
		{content: "## ##\n## ##\n", want: "## ##/## ##"},
		{content: "#####\n# # #\n# o #\n", want: "#####/# # #/# o #"},
		{content: "WWWWW\nW S W\nW E W\nWWWWW\n", want: "WWWWW/W S W/W E W/WWWWW"},
		{content: "WWWW\nW  W\nW  WWW\nWWWWWW\n", want: "WWWW  /W  W  /W  WWW/WWWWWW"},
		{content: "+-+-+\n| | |\n+-+ +\n|   |\n+-+-+\n", want: "+-+-+/| | |/+-+ +/|   |/+-+-+"},
		{content: "|.|.|\n|.|o|\n", want: "|.|.|/|.|o|"},
		{content: "#####\n#,,,#\n#,.,#\n#,,,#\n#####\n", want: "#####/#,,,#/#,.,#/#,,,#/#####"},
		{content: "[][]\n[..]\n", want: "[][]/[..]"},
		{content: "# # #\n# # #\n", want: "# # #/# # #", warning: "Options.Text.Separator = none"},
		{content: "# o #\n# v #\n", text: mapfile.TextOptions{Separator: "none"}, want: "# o #/# v #"},
		{content: "11111\n1   1\n1 1 1\n11111\n", want: "!Options.Text.Separator = none"},

		// Encodings and wide characters.
		{content: "\ufeff┌─┐\n│ │\n└─┘\n", want: "┌─┐/│ │/└─┘"},
		{content: "壁壁壁\n壁・人\n", want: "壁壁壁/壁・人"},
		{content: "⬛️⬜👩‍🚒\n⬛e\u0301.\n", want: "⬛️⬜👩‍🚒/⬛️e\u0301."},
		{content: "#\xb7#\n\xe9..\n", want: "#·#/é..", warning: "Windows-1252"},
		{content: "\xdb\xdb\n\xb0.\n", text: mapfile.TextOptions{Encoding: "cp437"}, want: "██/░."},
		{content: "#\n", text: mapfile.TextOptions{Encoding: "klingon"}, want: "!no encoding called"},

		// Headings.
		{content: "2 3\n#.#\n...\n", want: "#.#/...", warning: "line 1 is skipped as the size"},
		{content: "3 2\n101\n011\n", want: "1 0 1/0 1 1", warning: "the size"},
		{content: "1 3\n#.#\n", want: "#.#", warning: "the size"},
		{content: "1 3\n101\n", want: "1 0 1", warning: "the size"},
		{content: "3 3\n###\n# #\n###\n", want: "###/# #/###", warning: "the size"},
		{content: "2\n10\n01\n", want: "1 0/0 1", warning: "the size"},
		{content: "1\n2 3\n#.#\n...\n", want: "#.#/...", warning: "line 2 is skipped"},
		{content: "4 3\n#.#\n...\n", want: "!not the size of the 3×2 map"},
		{content: "Level 1\n\n#####\n# @ #\n#####\n", want: "#####/# @ #/#####", warning: `a title: "Level 1"`},
		{content: "Yard\n#.#\n...\n", want: "#.#/...", warning: "a title"},
		{content: "Yard\n#.#.\n....\n", want: "Yard/#.#./....", warning: "Options.Text.SkipRows = 1"},
		{content: "Yard\n#.#.\n....\n", text: mapfile.TextOptions{SkipRows: new(1), SkipColumns: new(1)}, want: ".#./..."},
		{content: "abcd\nefgh\nijkl\nmnop\nqrst\n", want: "abcd/efgh/ijkl/mnop/qrst"},
		{content: "```text\n#.#\n...\n```\n", want: "#.#/..."},
	})
}

func TestTablesOfNumbers(t *testing.T) {
	runTextCases(t, []textCase{
		{content: "0 3 5 NaN 5\n", want: "0 3 5 ? 5"},
		{content: "  1   20\t-3\n100  2.5  1e3 \n", want: "1 20 -3/100 2.5 1000"},
		{content: "1, 2, 3\n4, 5, 6\n", want: "1 2 3/4 5 6"},
		{content: "\"1\",\"2\"\n'3', \"4\" \n", want: "1 2/3 4"},
		{content: "1|0\n0|1\n", want: "1 0/0 1"},
		{content: "1:0\n0:1\n", text: mapfile.TextOptions{Separator: ":"}, want: "1 0/0 1"},
		{content: "1,,3\nNA,n/a,6\n,8,\n", want: "1 ? 3/? ? 6/? 8 ?"},
		{content: "1\t\t3\n\t5\t\n", want: "1 ? 3/? 5 ?"},
		{content: "True,False\nFalse,True\n", want: "1 0/0 1"},
		{content: "inf,-inf,\u22122\n", want: "inf -inf -2"},
		{content: "101\n110\n", name: "a.CSV", want: "101/110"},
		{content: "1\n\n3\n", name: "a.csv", want: "1/?/3"},
		{content: "1.5\n-20\n3\n", want: "1.5/-20/3"},
		{content: "9007199254740993,-1\n", want: "9007199254740993 -1"},
		{content: "18446744073709551615,1\n", want: "18446744073709551615 1"},
		{content: "9007199254740993,0.5\n", want: "9.007199254740992e+15 0.5", warning: "rounded"},
		{content: "1,2,3\n4,5\n6,7,8\n", want: "!line 2 has 2 cells, but line 1 has 3"},
		{content: "1,2,3\n4,5,6\n6,7", want: "!line 3 has 2 cells"},
		{content: "1,2,3\n4,5,6\n6", want: "!line 3 has 1 cell,"},
		{content: "7,2\n4,5,6\n6,7,8\n", want: "!line 1 is not as long as a row"},
		{content: "1,2,#DIV/0!\n4,5,6\n", want: `!line 1, column 3: "#DIV/0!" is not a number`},
		{content: "1,2,3\n4,about 5,6\n", want: "!line 2, column 2"},
		{content: "1,2,3\n4,0x10,6\n", want: "!line 2, column 2"},
		{content: "1,2,3\n4,O,6\n", want: "1 2 3/4 O 6", warning: "read as words"},
		{content: "1,2,3\n4,O,6\n", as: "words", want: "1 2 3/4 O 6"},

		// Decimal marks.
		{content: "1,5;2\n3;4,25\n", want: "1.5 2/3 4.25"},
		{content: "1,5;2,5\n3,5;4,5\n", want: "1.5 2.5/3.5 4.5"},
		{content: "1,5 2,5\n3,5 4,5\n", want: "1.5 2.5/3.5 4.5"},
		{content: "1,5\t2\n3\t4\n", want: "1.5 2/3 4"},
		{content: "\"1,5\",2\n3,4\n", want: "1.5 2/3 4"},
		{content: "\"1,200\",2.5\n", want: "1200 2.5"},
		{content: "1.200;2,5\n", want: "1200 2.5"},
		{content: "1\u00a0200,5;2\n", want: "1200.5 2"},
		{content: "1,200;2\n", want: "1.2 2", warning: "Options.Text.Decimal = point"},
		{content: "1.200;2\n", want: "1.2 2", warning: "Options.Text.Decimal = comma"},
		{content: "\"1,200\",2\n", want: "1200 2", warning: "Options.Text.Decimal = comma"},
		{content: "1.200,2\n", want: "1.2 2"},
		{content: "1,200;2\n", text: mapfile.TextOptions{Decimal: "point"}, want: "1200 2"},
		{content: "1,5\n2,5\n", text: mapfile.TextOptions{Decimal: "comma"}, want: "1.5/2.5"},
		{content: "1,5;2\n3;4.5\n", want: "!decimal marks differ"},

		// Empty rows and columns.
		{content: ",,\n1,2,3\n,,\n4,5,6\n,,\n", want: "1 2 3/? ? ?/4 5 6", warning: "Options.Text.SkipRows = 0 keeps them"},
		{content: ",,\n1,2,3\n,,\n", text: mapfile.TextOptions{SkipRows: new(0)}, want: "? ? ?/1 2 3/? ? ?"},
		{content: "1,2,\n3,4,\n", want: "1 2/3 4", warning: "Options.Text.SkipColumns = 0 keeps them"},
		{content: "1,2,\n3,4,\n", text: mapfile.TextOptions{SkipColumns: new(0)}, want: "1 2 ?/3 4 ?"},
		{content: "1,2,\n3,4\n", want: "1 2/3 4"},
		{content: "a,b,c\n1,2,\n3,4,\n", want: "1 2 ?/3 4 ?", warning: "header row"},
		{content: "sep=;\n1;2\n", want: "1 2"},

		// Headings.
		{content: ",0,1,2\n0,5,6,7\n1,8,9,0\n", want: "5 6 7/8 9 0", warning: "skipped as an index"},
		{content: ",0.0,1.0\n0.0,5,６\n1.0,8,２．５\n", want: "5 6/8 2.5", warning: "index"},
		{content: ",0\n0,5\n1,8\n", want: "5/8", warning: "skipped as an index"},
		{content: ",0,1\n0,5,6\n", want: "5 6", warning: "header row"},
		{content: "   0  1\n0  5  6\n1  8  9\n", want: "5 6/8 9", warning: "header row"},
		{content: "\"\",\"V1\",\"V2\"\n\"1\",5,6\n\"2\",8,9\n", want: "5 6/8 9", warning: "index"},
		{content: "V1 V2\n1 5 6\n2 8 9\n", want: "5 6/8 9", warning: "index"},
		{content: "y\\x,0,1\n0,5,6\n1,8,9\n", want: "5 6/8 9", warning: "index"},
		{content: "id,a,b\n1,5,6\n2,8,9\n", want: "5 6/8 9", warning: "index"},
		{content: "name,a,b\nnorth,5,6\nsouth,8,9\n", want: "5 6/8 9", warning: "index"},
		{content: "r1,5,6\nr2,8,9\n", want: "5 6/8 9", warning: "index"},
		{content: "A,B,C\n5,6,7\n", want: "5 6 7", warning: "header row"},
		{content: ",1,2,3\n4,5,6,7\n8,9,10,11\n", want: "? 1 2 3/4 5 6 7/8 9 10 11", warning: "Options.Text.SkipColumns = 1"},
		{content: ",0,1,2\n7,5,6,7\n9,8,9,0\n", want: "5 6 7/8 9 0", warning: "skipped as an index"},
		{content: "x,y,z\n0,0,5\n0,1,6\n", want: "0 0 5/0 1 6", warning: "a list of points"},
		{content: "10\n200\n3\n", want: "!line 3 has 1 cell, but line 2 has 3"},
		{content: ",1,2\n3,4,5\n", want: "? 1 2/3 4 5"},
		{content: "0,1,2\n5,6,7\n", want: "0 1 2/5 6 7", warning: "Options.Text.SkipRows = 1"},
		{content: "0,5\n1,6\n2,7\n", want: "0 5/1 6/2 7", warning: "Options.Text.SkipColumns = 1"},
		{content: ",10.5,11,11.5\n47,1,0,1\n46,0,0,1\n45,1,1,1\n", want: "? 10.5 11 11.5/47 1 0 1/46 0 0 1/45 1 1 1", warning: "Options.Text.SkipRows = 1 Options.Text.SkipColumns = 1"},
		{content: "2 3\n1 0 1\n0 1 1\n", want: "1 0 1/0 1 1", warning: "the size"},
		{content: "2 3\n1,0,1\n0,1,1\n", want: "1 0 1/0 1 1", warning: "the size"},
		{content: "2 4\n1 0 1 1\n0 1 1 1\n", want: "1 0 1 1/0 1 1 1", warning: "the size"},
		{content: "2 2\n1 0\n0 1\n", want: "2 2/1 0/0 1", warning: "if it is the size"},
		{content: "Heights, in metres\n\n1,0,1\n0,1,1\n", want: "1 0 1/0 1 1", warning: "a title"},
		{content: "Heights,,\n,,\n1,0,1\n0,1,1\n", want: "1 0 1/0 1 1", warning: "line 1 is skipped"},
		{content: "Survey of 2019\n1 0 1\n0 1 1\n", want: "1 0 1/0 1 1", warning: "a title"},
		{content: "# Made: 2023-04-20\n# By: a script\n# Unit: m\n1,0\n", want: "1 0", warning: "line 3 is skipped"},
		{content: "Heights\n,0,1\n0,5,6\n1,8,9\n", want: "5 6/8 9", warning: "a title"},
	})
}

func TestTablesOfWords(t *testing.T) {
	runTextCases(t, []textCase{
		{content: "W W W\nW _ E\n", want: "W W W/W _ E"},
		{content: "   S;   W\n   N;   F\n", want: "S W/N F"},
		{content: "WALL DOOR\nfloor WALL\n", want: "WALL DOOR/floor WALL"},
		{content: "WALL,DOOR,WALL\nfloor,floor,exit\nWALL,WALL,WALL\n", want: "WALL DOOR WALL/floor floor exit/WALL WALL WALL"},
		{content: "A 3 B\n0 4 0\n3 C wall\n", want: "A 3 B/0 4 0/3 C wall", warning: "read as words"},
		{content: "#,#,#\n1,0,1\n0,0,1\n", want: "# # #/1 0 1/0 0 1", warning: "read as words"},
		{content: "#,#,#\n#,,#\n#,NA,#\n", want: "# # #/# ∅ #/# ? #"},
		{content: "#\t#\t#\n#\t\t#\n", want: "# # #/# ∅ #"},
		{content: "\"a,b\",\"c\"\"\"\nd,e\n", name: "a.csv", want: "a,b c\"/d e"},
		{content: "# \" #\n. \" '\n", want: "# \" #/. \" '"},
		{content: "wall  door\nwall\nfloor door\n", want: "!line 2 has 1 cell,"},
		{content: "W W W\nW _\nW W W\n", want: "!line 2 has 2 cells"},
		{content: "#,#,#\n#,.\n#,#,#\n", want: "!line 2 has 2 cells"},
		{content: "2 3\n# . #\n. . .\n", want: "# . #/. . .", warning: "the size"},
		{content: "Ground floor\n# . #\n. . .\n", want: "# . #/. . .", warning: "a title"},
		{content: ",0,1\n0,#,.\n1,.,.\n", want: "# ./. .", warning: "index"},
		{content: "0,1,2\n#,.,#\n.,.,#\n", want: "# . #/. . #", warning: "header row"},
		{content: "a,b,c\n#,.,#\n.,.,#\n", want: "a b c/# . #/. . #", warning: "Options.Text.SkipRows = 1"},
	})
}

func TestJSON(t *testing.T) {
	runTextCases(t, []textCase{
		{content: "[[1,0],[2.5,null]]", want: "1 0/2.5 ?"},
		{content: "[\n [\n  1,\n  0\n ],\n [true, false,],\n]\n", want: "1 0/1 0"},
		{content: `board = [["X","O"],["O","\u00e9"]]`, want: "X O/O é"},
		{content: `[['#', ','], [' ', '"']]`, want: `# ,/∅ "`},
		{content: `["#.#", "# #"]`, want: "#.#/# #"},
		{content: `["10", "01"]`, want: "1 0/0 1"},
		{content: "[[1 0]\n [0 1]]\n", want: "1 0/0 1"},
		{content: "[[0,1,2],[1,5,5],[2,5,5]]", want: "0 1 2/1 5 5/2 5 5"},
		{content: "[[null,null],[1,null]]", want: "? ?/1 ?"},
		{content: "[1, 0, 1]", want: "1 0 1"},
		{content: "[]", want: "!no cells"},
		{content: "[[1,0],[1]]", want: "!row 2 has 1 cell,"},
		{content: "[[1,0],[],[1,1]]", want: "!row 2 is empty"},
		{content: "[[1,0],[1,", want: "!row 2: the file is cut short"},
		{content: "[[1,0],[1,1]", want: "!cut short"},
		{content: "[[1,,0]]", want: "!a value is missing"},
		{content: "[[1,0]] [[1,0]]", want: "!more follows"},
		{content: "[[1,[0]]]", want: "!not an array"},
		{content: "[[[1,0],[0,1]]]", want: "!not an array"},
		{content: `{"rows": [[1,0]]}`, want: "!a map is an array of rows"},
		{content: "[[1 2 ... 5]\n [1 2 ... 5]]", want: "!is not a number"},
	})
}

func TestESRIASCII(t *testing.T) {
	const head = "ncols 3\nnrows 2\nxllcorner 10\nyllcorner 20\ncellsize 2\n"
	runTextCases(t, []textCase{
		{content: head + "1 2 3\n4 5 6\n", want: "1 2 3/4 5 6"},
		{content: head + "NODATA_value -9999\n\n 1 -9999 3 4\n 5.5 6\n\n", want: "1 ? 3/4 5.5 6", warning: "line 8 has 4 cells"},
		{content: head + "1 2\n4 5 6\n", want: "!line 6 has 2 cells, but ncols is 3"},
		{content: head + "NODATA_value -9999\n1 -9999\n3\n4 5.5\n6", want: "1 ? 3/4 5.5 6"},
		{content: head + "1 2 3 4 5 6", want: "1 2 3/4 5 6"},
		{content: "\ufeffNROWS\t1\r\nNCOLS\t2\r\nXLLCENTER 0,5\r\nYLLCENTER 0,5\r\nCELLSIZE 1\r\nnodata_value nan\r\n1,250 nan\r\n", want: "1.25 ?"},
		{content: head + "NODATA_value -3.4028234663852886e+38\n1 2 3\n4 -3.40282e+38 6\n", want: "1 2 3/4 ? 6"},
		{content: head + "1 2\n3 4\n5 6\n", want: "1 2 3/4 5 6", warning: "swapped"},
		{content: head + "1 2 3\n", want: "!ends after 3 of its 3×2 cells"},
		{content: head + "1 2 3\n4 5 6\n7 8 9\n", want: "!more than the 3×2 cells"},
		{content: head + "1 2 3\n4 x 6\n", want: `!line 7: "x" is not a number`},
		{content: head + "ncols 3\n", want: "!comes twice"},
		{content: "ncols 2000000000\nnrows 2000000000\n1 2\n", want: "!ends after 2"},
		{content: "ncols -1\nnrows 2\n", want: "!not a size"},
		{content: "ncols 1\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 0\n1", want: "!cellsize"},
	})
}

func TestMovingAI(t *testing.T) {
	const head = "type octile\r\nheight 2\r\nwidth 3\r\nmap\r\n"
	runTextCases(t, []textCase{
		{content: head + ".@T\r\nGSW\r\n", want: ".@T/GSW"},
		{content: head + ".@T\n", want: "!ends after 1 of its 2 rows"},
		{content: head + ".@T\n..\n", want: "!line 6 has 2 cells"},
		{content: head + ".@T\n.x.\n", want: "!line 6, column 2"},
		{content: head + "...\n...\n...\n", want: "!one row more"},
		{content: "type octile\nheight 2000000000\nwidth 2000000000\nmap\n", want: "!too large"},
	})
}

func TestFooters(t *testing.T) {
	const table, cells, room = "1,0,3\n0,5,0\n4,2,0\n", "1 0 3/0 5 0/4 2 0", "#####\n# P #\n#####\n"
	skip := func(lines int) mapfile.TextOptions { return mapfile.TextOptions{SkipFooter: &lines} }
	long := strings.Repeat("1,0,3\n", 300)
	runTextCases(t, []textCase{
		{content: table + "5,7,3\n", want: cells + "/5 7 3", warning: `line 4 is read as a row; if "5,7,3" starts a footer, say Options.Text.SkipFooter = 1`},
		{content: table + "5,7,3\n", text: skip(0), want: cells + "/5 7 3"},
		{content: table + "5,7,3\n\n", text: skip(1), want: cells},
		{content: table + "5,7,4\n", want: cells + "/5 7 4"},
		{content: table + "NaN,NaN,inf\n", want: cells + "/? ? inf"},
		{content: table + "Total,7,3\n", want: cells + "/Total 7 3", warning: "Options.Text.SkipFooter = 1"},
		{content: ",a,b\nr1,1,0\nr2,0,3\nAll,1,3\n", want: "1 0/0 3/1 3", warning: "Options.Text.SkipFooter = 1"},
		{content: "a,b,Total\n1,0,1\n0,3,3\n", want: "1 0 1/0 3 3", warning: `the last column, "Total"`},
		{content: table + "Source: survey\n", want: "!Options.Text.SkipFooter = 1"},
		{content: long + "\nSource: survey\n\nPrinted today\n", want: `!"Source: survey" starts a footer, say Options.Text.SkipFooter = 2`},
		{content: table + "\nSource: survey\n\nPrinted today\n", text: skip(2), want: cells},
		{content: "```\n" + table + "Source: survey\n```\n", text: skip(1), want: cells},
		{content: table, text: skip(3), want: "!no cells"},
		{content: table, text: skip(-1), want: "!negative"},

		{content: "W,W\nW,P\nDrawn by hand,\n", want: "W W/W P/Drawn by hand ∅", warning: "Options.Text.SkipFooter = 1"},
		{content: "wall,wall\nwall,door\ngrass,grass\n", want: "wall wall/wall door/grass grass"},
		{content: room + "P: guard\n", want: "#####   /# P #   /#####   /P: guard", warning: "Options.Text.SkipFooter = 1"},
		{content: room + "\nP: guard\n", text: skip(1), want: "#####/# P #/#####"},
		{content: room + "; 12\n", want: "#####/# P #/#####/; 12 ", warning: "Options.Text.SkipFooter = 1"},
		{content: "010\n110\nend\n", want: "010/110/end", warning: "Options.Text.SkipFooter = 1"},
		{content: "#.#\n...\n123\n", want: "#.#/.../123"},
		{content: "WWWW\nW..W\nWEEW\n", want: "WWWW/W..W/WEEW"},
		{content: "WWWWW\nW...W\nWWEWW\n", want: "WWWWW/W...W/WWEWW"},
	})
}
