"""Encryption of all that Prosa hands to Temporal, but for search attributes, which it must index."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from temporalio.api.common.v1 import Payload
from temporalio.common import RawValue
from temporalio.contrib.pydantic import PydanticPayloadConverter
from temporalio.converter import (
    DataConverter,
    DefaultFailureConverterWithEncodedAttributes,
    PayloadCodec,
    PayloadConverter,
)

from activities.adapters.keyring import Keyring

ENCRYPTED = b"binary/encrypted"


class EncryptionCodec(PayloadCodec):
    def __init__(self, keyring: Keyring) -> None:
        self._keyring = keyring

    def seal(self, payload: Payload) -> Payload:
        sealed = self._keyring.encrypt(payload.SerializeToString())
        return Payload(metadata={"encoding": ENCRYPTED}, data=sealed)

    def unseal(self, payload: Payload) -> Payload:
        """A plain payload, such as a signal typed in Temporal's CLI, passes through."""
        if payload.metadata.get("encoding") != ENCRYPTED:
            return payload
        return Payload.FromString(self._keyring.decrypt(payload.data))

    async def encode(self, payloads: Sequence[Payload]) -> list[Payload]:
        return list(map(self.seal, payloads))

    async def decode(self, payloads: Sequence[Payload]) -> list[Payload]:
        return list(map(self.unseal, payloads))


def data_converter(keyring: Keyring) -> DataConverter:
    """It encrypts while it converts. Given a codec, the SDK would walk every payload again."""
    # The SDK makes a converter for each run; they share pydantic's schemas through this one.
    codec, plain = EncryptionCodec(keyring), PydanticPayloadConverter()

    class EncryptingConverter(PayloadConverter):
        def to_payloads(self, values: Sequence[Any]) -> list[Payload]:
            return list(map(codec.seal, plain.to_payloads(values)))

        def from_payloads(
            self, payloads: Sequence[Payload], type_hints: list[type] | None = None
        ) -> list[Any]:
            """A raw value stays sealed until the workflow reads it, and so can fail its task."""
            pairs = zip_longest(payloads, type_hints or [])
            opened = [payload if hint is RawValue else codec.unseal(payload) for payload, hint in pairs]
            return plain.from_payloads(opened, type_hints)

    return DataConverter(
        payload_converter_class=EncryptingConverter,
        # It moves a failure's message and stack trace into a payload, which is then encrypted.
        failure_converter_class=DefaultFailureConverterWithEncodedAttributes,
    )
