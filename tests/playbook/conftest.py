import textwrap

import pytest


@pytest.fixture
def write(tmp_path):
    """`write({"a.yaml": "id: a"})` saves the files and returns their folder."""

    def write(files):
        for name, text in files.items():
            (tmp_path / name).write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return tmp_path

    return write
