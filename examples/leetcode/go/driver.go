// This program runs a LeetCode 130 solution on the board that comes on standard input.
package main

import (
	"encoding/json"
	"log"
	"os"
	"strings"
)

func main() {
	var cells [][]string
	if err := json.NewDecoder(os.Stdin).Decode(&cells); err != nil {
		log.Fatal(err)
	}
	board := make([][]byte, len(cells))
	for y, row := range cells {
		board[y] = []byte(strings.Join(row, ""))
	}

	solve(board)

	for y, row := range board {
		cells[y] = strings.Split(string(row), "")
	}
	if err := json.NewEncoder(os.Stdout).Encode(cells); err != nil {
		log.Fatal(err)
	}
}
