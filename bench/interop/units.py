"""Print mapfile/internal/crs/units.txt, from the EPSG tables that come with PROJ."""

import sqlite3
import textwrap
from itertools import groupby
from pathlib import Path

from osgeo import osr

NAMES = {9001: "metre", 9002: "foot", 9003: "foot", 9108: "degree", 9122: "degree"}
FIRST_AXES = """
    select cast(s.code as int), a.uom_code from (
        select auth_name, code, coordinate_system_code from projected_crs union
        select auth_name, code, coordinate_system_code from geodetic_crs
        where type like 'geographic%'
    ) s join axis a using (coordinate_system_code)
    where s.auth_name = 'EPSG' and a.coordinate_system_auth_name = 'EPSG'
    and a.coordinate_system_order = 1 order by 1
"""
# New codes are given out above those in use, so no range spans a wider gap.
WIDEST_GAP = 200


def main() -> None:
    paths = (Path(folder) / "proj.db" for folder in osr.GetPROJSearchPaths())
    tables = sqlite3.connect(next(path for path in paths if path.exists()))
    ranges: dict[str, list[list[int]]] = {name: [] for name in NAMES.values()}
    for unit, rows in groupby(tables.execute(FIRST_AXES), lambda r: NAMES.get(r[1])):
        last = -WIDEST_GAP
        for code, _ in rows if unit else ():
            assert unit
            if code - last > WIDEST_GAP:
                ranges[unit].append([code, code])
            ranges[unit][-1][1] = last = code
    for unit, spans in ranges.items():
        words = " ".join(f"{a}-{b}" if a < b else f"{a}" for a, b in spans)
        print(unit, textwrap.fill(words, 120, break_on_hyphens=False), sep="\n")


if __name__ == "__main__":
    main()
