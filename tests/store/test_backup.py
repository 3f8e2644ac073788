import io
from datetime import UTC, datetime

import pytest

from activities.adapters.backup import pack
from activities.adapters.store.conversation.transcripts import Transcripts
from activities.adapters.table.backends import open_table
from domain.errors import NotFound
from domain.messages import Author, Media, Message, MessageId
from domain.session import ConversationId


async def store_with_a_photo(path, source=None, error=None):
    table = open_table(f"sqlite:///{path}")
    await table.create()
    media = Media(kind="image", mime_type="image/png", path="ana/photo", source=source)
    id, now = MessageId(thread="s", position=1), datetime.now(UTC)
    message = Message(id=id, at=now, author=Author.CUSTOMER, media=media, error=error)
    await table.transact([Transcripts(table).put(ConversationId(context="loja", contact="ana"), message)])
    await table.close()
    return path


async def test_a_folder_without_the_customers_files_is_refused(tmp_path):
    with pytest.raises(NotFound, match="files are not in"):
        pack(await store_with_a_photo(tmp_path / "prosa.db"), tmp_path / "media", io.BytesIO())


@pytest.mark.parametrize("copy", [{"source": "77"}, {"error": "The file is too large"}])
async def test_a_file_that_was_never_copied_stops_no_backup(tmp_path, copy):
    store = await store_with_a_photo(tmp_path / "prosa.db", **copy)
    assert pack(store, tmp_path / "media", io.BytesIO()) == 0
