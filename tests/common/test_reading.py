import codecs

import pytest
from helpers import DATA, Shell

SAVED_AS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16-le": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16-unmarked": lambda text: text.encode("utf-16-le"),
    "utf-32": lambda text: text.encode("utf-32"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "no-break-spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "windows-no-break-spaces": lambda text: text.replace(" ", "\xa0").encode("cp1252"),
    "no-final-newline": lambda text: text.rstrip("\n").encode(),
}
SAMPLES = {
    "source f.txt": "addplayer “Zoë O’Neil” 20\naddplayer Ben\n25\nplayers\n",
    "check f.txt": (DATA / "examples" / "gutsy-classic.out")
    .read_text("utf-8")
    .replace("Ben", "Zoë"),
    "load f.txt; players; stats": (DATA / "saves" / "gutsy-format-1.json").read_text("utf-8"),
    "replay f.txt": "Café.\ndice> addplayer Zoë 20\nAdded Zoë (20) in seat 1.\n",
}


@pytest.mark.parametrize("line", SAMPLES)
@pytest.mark.parametrize("form", SAVED_AS)
def test_every_kind_of_file_in_every_form(folder, line, form):
    results = []
    for data in (SAMPLES[line].encode(), SAVED_AS[form](SAMPLES[line])):
        (folder / "f.txt").write_bytes(data)
        results.append(Shell()(line))
    assert results[0] == results[1] != ""


def test_size_limits(shell, folder):
    with (folder / "big").open("wb") as file:
        file.truncate(2**26 + 1)
    shell.refuses("load big", "16 MiB")
    shell.refuses("source big", "1 MiB")
    shell.refuses("replay big", "failed")
    assert "64 MiB" in shell.out.results.getvalue()
