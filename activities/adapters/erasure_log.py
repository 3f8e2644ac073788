"""Every erasure, kept with the files and not in the store, so that a restored store can be caught up."""

from activities.adapters.media import MediaStore
from domain.privacy.erasure import ErasureRequest

FOLDER = "erasures"


class ErasureLog:
    """An entry holds only random ids."""

    def __init__(self, media: MediaStore) -> None:
        self._media = media

    async def add(self, request: ErasureRequest) -> None:
        await self._media.put(f"{FOLDER}/{request.id}", request.model_dump_json().encode())

    async def ids(self) -> list[str]:
        return await self._media.names(FOLDER)

    async def get(self, id: str) -> ErasureRequest:
        return ErasureRequest.model_validate_json(await self._media.get(f"{FOLDER}/{id}"))
