package contest_test

import (
	"context"
	"fmt"
	"log"

	"github.com/gridflood/gridflood/contest"
)

func ExampleSolve() {
	input := []byte("4 4\n####\n#JF#\n#..#\n#..#\n")
	answer, err := contest.Solve(context.Background(), "fire", input, contest.Options{Explain: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", answer.Output)
	fmt.Println(answer.Cases[0].Route)
	// Output:
	// 3
	// [(1,1) (1,2) (1,3)]
}

// A problem setter checks that a test keeps the problem's guarantees.
func ExampleSolve_strict() {
	input := []byte("3 3\n###\n#o.\n###\n")
	_, err := contest.Solve(context.Background(), "3184", input, contest.Options{Strict: true})
	fmt.Println(err)
	// Output: line 3, column 2: this animal can walk off the map
}
