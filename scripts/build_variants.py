"""Rebuild `core/text/variants.txt` from OpenCC's character tables (Apache-2.0).

The table is committed rather than read from OpenCC at run time because trained models depend on
it: a new table needs a new `FOLDING_VERSION` and new models.
"""

import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import opencc

TABLES = ("TSCharacters", "STCharacters", "TWVariants", "HKVariants")
TARGET = Path(__file__).parents[1] / "core" / "text" / "variants.txt"


def first_choices(table: str) -> Iterator[tuple[str, str]]:
    """Each character of an OpenCC table with the conversion that OpenCC prefers."""
    root = Path(opencc.__file__).parent / "clib"
    with tempfile.TemporaryDirectory() as folder:
        text = Path(folder) / "table.txt"
        source = root / "share" / "opencc" / f"{table}.ocd2"
        tool = root / "bin" / "opencc_dict"
        subprocess.run([tool, "-i", source, "-o", text, "-f", "ocd2", "-t", "text"], check=True)
        for line in text.read_text(encoding="utf-8").splitlines():
            character, choice, *_ = line.split()
            yield character, choice


def main() -> None:
    # Conversion is many-to-many (干 ↔ 乾, 幹), so only whole classes make both scripts fold alike.
    classes: dict[str, set[str]] = {}
    for table in TABLES:
        for one, other in first_choices(table):
            merged = classes.get(one, {one}) | classes.get(other, {other})
            classes.update(dict.fromkeys(merged, merged))
    traditional = {one for one, other in first_choices("TSCharacters") if one != other}
    traditional.add("著")  # simplified text has it too, but 着 is far commoner

    def commonest_simplified_first(character: str) -> tuple[bool, bool, bytes]:
        # GB2312 lists the common characters before the rare ones.
        code = character.encode("gb2312", "ignore")
        return not code, character in traditional, code or character.encode()

    lines = {"".join(sorted(c, key=commonest_simplified_first)) for c in classes.values()}
    TARGET.write_text("".join(f"{x}\n" for x in sorted(lines) if len(x) > 1), encoding="utf-8")


if __name__ == "__main__":
    main()
