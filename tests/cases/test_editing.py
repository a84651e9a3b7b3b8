from pathlib import Path
from random import Random

import pytest

from pytest_jitterbit.cases.text.editing import Editor
from pytest_jitterbit.cases.text.spelling import spelling_of
from pytest_jitterbit.cases.text.writing import Writer, format_cases
from pytest_jitterbit.grammar.nodes import parse


def drawn(random, depth=0):
    kind = (
        random.choice(["text", "list", "mapping", "mapping"][: 4 if depth < 3 else 1]) if depth else "mapping"
    )
    if kind == "text":
        return random.choice(["a", "two\nlines\n", "long " * 18 + "text"])
    values = {key: drawn(random, depth + 1) for key in sorted(random.sample("abcd", random.randint(1, 4)))}
    return values if kind == "mapping" else list(values.values())


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("is_dense", [False, True])
def test_any_text_can_be_made_to_hold_any_other_data(newline, is_dense):
    for seed in range(100):
        random = Random(seed)
        old, new = {"given": drawn(random)}, {"given": drawn(random)}
        text = format_cases(old, is_dense=is_dense).replace("\n", newline)
        editor = Editor(text, Writer(is_dense=is_dense))

        assert editor.edit_inside(parse(text, Path()), old, new)
        assert spelling_of(parse(editor.result(), Path())) == new, seed
