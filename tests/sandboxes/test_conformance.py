"""Inspect's own suite for sandbox providers."""

import pytest
from inspect_ai.util import SandboxUserUnsupportedError
from inspect_ai.util._sandbox.self_check import *  # noqa: F403

pytestmark = pytest.mark.anyio

NEED_ANOTHER_USER = {
    "test_exec_as_user": "adds an account as root, and runs commands as both",
    "test_read_file_as_user": "adds an account as root, and reads a file of root's as both",
    "test_write_file_as_user": "adds an account as root, and writes files as that account",
}


@pytest.fixture
def sandbox_env(request, box):
    if reason := NEED_ANOTHER_USER.get(request.node.originalname):
        expected = pytest.mark.xfail(reason=reason, raises=SandboxUserUnsupportedError, strict=True)
        request.node.add_marker(expected)
    return box
