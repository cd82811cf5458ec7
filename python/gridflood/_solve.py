"""Contest problems."""

from ._library import call


def solve(
    problem: str | int,
    text: str | bytes,
    *,
    strict: bool = False,
    workers: int | None = None,
) -> str:
    r"""Return the judge's output for an input of a well-known grid problem.

    Parameters
    ----------
    problem
        sheep, surrounded, jailbreak, fire, fire-uva or fire-bapc, or the
        problem's number at its judge.
    text
        The input. One that cannot be answered is a ValueError that names the line.
    strict
        Make an error, and not a warning, of a guarantee that the input breaks.
    workers
        Has no effect: the solvers choose for themselves.

    Examples
    --------
    >>> gridflood.solve("fire", "4 4\n####\n#JF#\n#..#\n#..#\n")
    '3\n'
    """
    answer = call(
        "solve", problem=str(problem), text=text, strict=strict, workers=workers
    )
    return str(answer["output"])
