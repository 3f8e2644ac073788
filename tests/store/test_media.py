"""The media store's failures and settings."""

import errno
import os

import pytest

from activities.adapters.media import MediaStore
from domain.errors import Unavailable


async def test_a_copy_that_fails_leaves_no_file(tmp_path, monkeypatch):
    def no_room(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", no_room)
    with pytest.raises(Unavailable):
        await MediaStore(str(tmp_path)).put("contact/photo", b"\xff\xd8")
    assert list((tmp_path / "contact").iterdir()) == []


def test_a_bucket_is_in_the_region_that_aws_region_names(dynamodb_endpoint, monkeypatch):
    monkeypatch.setenv("AWS_REGION", "sa-east-1")
    assert MediaStore("s3://files")._place._s3.meta.region_name == "sa-east-1"
