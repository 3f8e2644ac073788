"""The copies of attachments, in a folder or an S3 bucket. A path is "<contact id>/<name>"."""

import asyncio
import os
import re
import shutil
import uuid
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from domain.errors import Invalid, NotFound, Unavailable

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client

T = TypeVar("T")
_PATH = re.compile(r"[\w-]+(/[\w-][\w.-]*)?", re.ASCII)


class MediaStore:
    def __init__(self, url: str) -> None:
        self._place = _Bucket(url.removeprefix("s3://")) if url.startswith("s3://") else _Folder(Path(url))

    async def put(self, path: str, data: bytes) -> None:
        await self._call(self._place.put, path, data)

    async def get(self, path: str) -> bytes:
        return await self._call(self._place.get, path)

    async def erase(self, prefix: str) -> None:
        """Remove one file, or all of a contact's. What is already gone is no error."""
        await self._call(self._place.erase, prefix.removesuffix("/"))

    async def names(self, folder: str) -> list[str]:
        return await self._call(self._place.names, folder)

    async def _call(self, action: Callable[..., T], path: str, *arguments: bytes) -> T:
        if not _PATH.fullmatch(path):
            raise Invalid("bad_media_path", "That is not the path of an attachment.")
        try:
            return await asyncio.to_thread(action, path, *arguments)
        except FileNotFoundError:
            raise NotFound("no_media", "There is no copy of this file.") from None
        except self._place.errors as error:
            raise Unavailable(
                "media_unavailable", f"The media store failed: {type(error).__name__}."
            ) from error


class _Folder:
    errors: tuple[type[Exception], ...] = (OSError,)

    def __init__(self, root: Path) -> None:
        self._root = root

    def put(self, path: str, data: bytes) -> None:
        target = self._root / path
        target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Renamed into place, so that no reader sees half a file. No path starts with a dot.
        draft = target.with_name(f".{uuid.uuid4().hex}")
        try:
            draft.touch(mode=0o600)
            with draft.open("wb") as out:
                out.write(data)
                # The provider's link expires, so after a power cut this may be the only copy.
                out.flush()
                os.fsync(out)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)

    def names(self, folder: str) -> list[str]:
        return [file.name for file in (self._root / folder).glob("[!.]*")]

    def get(self, path: str) -> bytes:
        return (self._root / path).read_bytes()

    def erase(self, path: str) -> None:
        if (target := self._root / path).is_dir():
            shutil.rmtree(target)
        else:
            target.unlink(missing_ok=True)


class _Bucket:
    def __init__(self, location: str) -> None:
        from botocore.exceptions import BotoCoreError, ClientError

        self.errors: tuple[type[Exception], ...] = (BotoCoreError, ClientError, OSError)
        self._name, _, folder = location.strip("/").partition("/")
        self._folder = f"{folder}/" if folder else ""

    @cached_property
    def _s3(self) -> "S3Client":
        from botocore.config import Config

        from activities.adapters.aws import aws_session

        return aws_session().client(
            "s3", config=Config(connect_timeout=3, read_timeout=10, retries={"max_attempts": 1})
        )

    def put(self, path: str, data: bytes) -> None:
        self._s3.put_object(Bucket=self._name, Key=self._folder + path, Body=data)

    def get(self, path: str) -> bytes:
        try:
            return self._s3.get_object(Bucket=self._name, Key=self._folder + path)["Body"].read()
        except self._s3.exceptions.NoSuchKey:
            raise FileNotFoundError(path) from None

    def names(self, folder: str) -> list[str]:
        prefix = f"{self._folder}{folder}/"
        pages = self._s3.get_paginator("list_objects_v2").paginate(Bucket=self._name, Prefix=prefix)
        return [file["Key"].removeprefix(prefix) for page in pages for file in page.get("Contents", [])]

    def erase(self, path: str) -> None:
        for file in [path] if "/" in path else [f"{path}/{name}" for name in self.names(path)]:
            self._s3.delete_object(Bucket=self._name, Key=self._folder + file)
