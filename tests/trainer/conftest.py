import random

import pytest

NAMES = ["王 建华", "李 小梅", "张 大伟", "陈 文静"]
VERBS = ["喜欢", "看见", "买 了", "画 了", "寻找"]
THINGS = ["风筝", "柳树", "茶杯", "词典", "地图", "自行车"]


@pytest.fixture(scope="session")
def toy_corpora(tmp_path_factory):
    """Two made-up corpora: FINE splits names and 两个, and COARSE keeps them whole."""
    folder = tmp_path_factory.mktemp("corpora")
    choose = random.Random(0).choice
    for name, gap in (("FINE", " "), ("COARSE", "")):
        (folder / name).mkdir()
        for split, size in (("train", 200), ("dev", 12), ("test", 12)):
            lines = (
                f"{choose(NAMES).replace(' ', gap)} {choose(VERBS)} 两{gap}个 {choose(THINGS)} 。\n"
                for _ in range(size)
            )
            (folder / name / f"{split}.txt").write_text("".join(lines), encoding="utf-8")
    return folder
