import pytest

from gridflood import solve

FIRE = "4 4\n####\n#JF#\n#..#\n#..#\n"


def test_by_name_or_number_and_as_bytes():
    assert solve(4179, FIRE) == solve("fire", FIRE.encode("utf-16")) == "3\n"


def test_a_broken_guarantee_warns():
    wide = "1 1001\nJ" + "." * 1000
    with pytest.raises(ValueError, match="line 1"):
        solve("fire", wide, strict=True)
    with pytest.warns(UserWarning, match="line") as caught:
        solve("sheep", "3 3\no..\n...\n..v\n")
    assert caught[0].filename == __file__


def test_bad_input():
    with pytest.raises(ValueError, match="line 2"):
        solve("fire", "1 2\nJ?\n")
    with pytest.raises(ValueError, match="jailbreak"):
        solve("prison", FIRE)
    with pytest.raises(TypeError, match="text must be a string"):
        solve("fire", 3)
