"""Runs a LeetCode 130 solution on the board that comes on standard input.

Usage: python3 driver.py SOLUTION.py
"""

import collections
import json
import runpy
import sys
import typing

# LeetCode gives a solution these names without an import, and room to recurse.
names = {**vars(typing), **vars(collections), "collections": collections}
sys.setrecursionlimit(100_000)

solution = runpy.run_path(sys.argv[1], names)["Solution"]()
board = json.load(sys.stdin)
solution.solve(board)
print(json.dumps(board))
