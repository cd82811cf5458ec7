package main

import "github.com/gridflood/gridflood/contest"

func init() { register("solve", 1<<14, solve) }

func solve(c *call) error {
	const bytesPerCell = 64 // an allowance, since the solvers take no limit
	c.workers()
	input := c.bytes("text")
	check(c.memory.Take("the problem", bytesPerCell*int64(len(input))))
	answer, err := contest.Solve(c.ctx, c.text("problem"), input, contest.Options{Strict: c.flag("strict")})
	if err != nil {
		return err
	}
	for _, fault := range answer.Warnings {
		c.warn(fault.Error())
	}
	c.returnText("output", string(answer.Output))
	return nil
}
