package main

// Put your own function in place of this one. It has a fault, for gridflood
// stress to find.
func solve(board [][]byte) {
	rows, columns := len(board), len(board[0])
	var spare func(y, x int)
	spare = func(y, x int) {
		if y < 0 || x < 0 || y == rows || x == columns || board[y][x] != 'O' {
			return
		}
		board[y][x] = '-'
		spare(y+1, x)
		spare(y, x-1)
		spare(y, x+1)
	}
	for y := range rows {
		spare(y, 0)
		spare(y, columns-1)
	}
	for x := range columns {
		spare(0, x)
		spare(rows-1, x)
	}
	for _, row := range board {
		for x, cell := range row {
			row[x] = 'X'
			if cell == '-' {
				row[x] = 'O'
			}
		}
	}
}
