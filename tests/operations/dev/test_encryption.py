import pytest
from temporalio.api.failure.v1 import Failure
from temporalio.converter import DataConverter
from temporalio.exceptions import ApplicationError

from activities.adapters.keyring import Keyring
from domain.errors import Invalid
from domain.messages import Inbound
from starters.codec import data_converter

OLD, NEW, ROTATED = Keyring("old"), Keyring("new"), Keyring("new", ["old"])


def test_a_digest_depends_on_key_purpose_and_where_the_parts_divide():
    digests = [
        OLD.digest("a", "b", "c"),
        NEW.digest("a", "b", "c"),
        NEW.digest("a", "bc"),
        NEW.digest("a", "bc", ""),
        NEW.digest("a", "1:b1:c"),
        NEW.digest("ab", "c"),
        NEW.digest("a", "\ud83d"),
    ]
    assert len(set(digests)) == len(digests)
    assert {len(bytes.fromhex(digest)) for digest in digests} == {16}


def test_after_a_rotation_the_old_key_reads_and_the_new_one_writes():
    assert ROTATED.decrypt(OLD.encrypt(b"oi")) == b"oi"
    assert NEW.decrypt(ROTATED.encrypt(b"oi")) == b"oi"


def test_a_forgotten_key_names_the_setting_that_mends_it():
    with pytest.raises(Invalid, match="PROSA_OLD_SECRET_KEYS"):
        NEW.decrypt(OLD.encrypt(b"oi"))


def test_equal_texts_encrypt_differently():
    assert NEW.encrypt(b"oi") != NEW.encrypt(b"oi")


def test_any_altered_or_missing_byte_is_refused():
    sealed = NEW.encrypt(b"oi")
    for n in range(len(sealed)):
        for damaged in (sealed[:n], sealed[:n] + bytes([sealed[n] ^ 1]) + sealed[n + 1 :]):
            with pytest.raises(Invalid):
                NEW.decrypt(damaged)


async def test_a_payload_hides_its_text_and_comes_back_whole():
    message = Inbound(key="1", text="meu CPF é 529.982.247-25")
    [payload] = await data_converter(OLD).encode([message])
    assert b"529.982" not in payload.SerializeToString()
    assert await data_converter(ROTATED).decode([payload], [Inbound]) == [message]


async def test_a_signal_typed_in_temporals_cli_is_understood():
    plain = await DataConverter.default.encode([{"operator": "ana"}])
    assert await data_converter(NEW).decode(plain) == [{"operator": "ana"}]


async def test_a_failure_hides_its_message_its_cause_and_its_stack_trace():
    converter, failure = data_converter(NEW), Failure()
    with pytest.raises(ApplicationError) as raised:
        raise ApplicationError("no reply to joao") from KeyError("joao@empresa.com")
    await converter.encode_failure(raised.value, failure)
    assert b"joao" not in failure.SerializeToString()
    assert b"test_encryption" not in failure.SerializeToString()
    assert "no reply to joao" in str(await converter.decode_failure(failure))
