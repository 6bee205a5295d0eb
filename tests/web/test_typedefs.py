"""tsc checks the scripts against the same types that mypy checks Python against."""

from typing import get_args

import pytest

from civtools.web import protocol
from tests.web.typedefs import FILES, declarations


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_the_declarations_are_up_to_date(file):
    assert file.read_text("utf-8") == declarations(file), "run python -m tests.web.typedefs"


def test_each_request_has_its_reply():
    ops = [get_args(request.__annotations__["op"])[0] for request in get_args(protocol.Request)]
    assert ops == list(protocol.Replies.__annotations__)
