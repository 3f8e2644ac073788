"""Whatever a provider posts is read or refused as bad JSON, and what is read can be signalled."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from activities.adapters.whatsapp.evolution import webhook as evolution
from activities.adapters.whatsapp.meta import webhook as meta
from activities.services.conversation.intake import provider_key
from domain.errors import Invalid
from domain.messages import Inbound, MessageId
from domain.whatsapp.outgoing import Reference
from tests.properties.quick import tries
from tests.standins.evolution import Evolution
from tests.standins.meta import Meta

PARSERS = {"meta": meta.parse, "evolution": evolution.parse}
SAMPLES = {
    name: [path.read_text() for path in sorted(Path(__file__).parents[1].glob(f"whatsapp/samples/{name}/*"))]
    for name in PARSERS
}


def places(value, path=()):
    """The path of everything inside a JSON value, with what is there."""
    children = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    for key, child in children:
        yield (*path, key), child
        yield from places(child, (*path, key))


_KNOWN = [place for samples in SAMPLES.values() for sample in samples for place in places(json.loads(sample))]
_KINDS = (
    "location contacts order button interactive nfm_reply response_json system edit revoke protocolMessage"
)
_KINDS += " ephemeralMessage contactMessage vcard locationMessage editedMessage timestampMs mediaKey low"
words = st.sampled_from(
    sorted({*_KINDS.split(), *(path[-1] for path, _ in _KNOWN if isinstance(path[-1], str))})
)
odd = st.sampled_from(["\ud83d", "\0", "²", "٣" * 10, "9" * 10, "9" * 5000, "x" * 70_000, 10**30, -1, ""])
scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | words | odd
values = st.sampled_from([value for _, value in _KNOWN]).map(
    lambda it: json.loads(json.dumps(it))
) | st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(words, inner, max_size=3),
    max_leaves=4,
)


@st.composite
def mutants(draw, provider):
    """A real payload, with some of its parts replaced or renamed."""
    payload = json.loads(draw(st.sampled_from(SAMPLES[provider])))
    for _ in range(draw(st.integers(1, 3))):
        paths = [path for path, _ in places(payload)]
        *path, key = paths[-draw(st.integers(1, len(paths)))]
        parent = payload
        for step in path:
            parent = parent[step]
        if isinstance(parent, dict) and draw(st.booleans()):
            parent[draw(words)] = parent.pop(key)
        else:
            parent[key] = draw(values)
    return json.dumps(payload).encode()


def read(provider, body):
    return [update for _, update in PARSERS[provider](body, provider_key)]


@pytest.mark.parametrize("provider", PARSERS)
@tries(100)
@given(data=st.data())
def test_any_json_is_read_into_messages_that_the_workflow_takes(provider, data):
    for update in read(provider, data.draw(mutants(provider))):
        if isinstance(update, Inbound):
            assert Inbound.model_validate_json(update.model_dump_json(exclude_defaults=True)) == update
            if update.kind == "message":
                assert update.sender.address
                assert update.text or update.media or update.placeholder
        else:
            Reference.parse(getattr(update, "reference", None) or "")


@pytest.mark.parametrize("provider", PARSERS)
@tries(50)
@given(data=st.data(), junk=st.binary(max_size=8))
def test_a_damaged_body_is_refused_only_if_it_is_not_json(provider, data, junk):
    body = data.draw(st.sampled_from(SAMPLES[provider])).encode()
    at = data.draw(st.integers(0, len(body)))
    body = body[:at] + junk + body[at + 1 :]
    try:
        json.loads(body)
    except ValueError:
        with pytest.raises(Invalid, match="not JSON"):
            read(provider, body)
    else:
        read(provider, body)


@tries(50)
@given(st.text(min_size=1).filter(str.strip), st.text(min_size=1, max_size=100), st.integers(1, 2**32))
def test_any_text_arrives_as_it_was_written(text, id, at):
    for name, standin in {"meta": Meta(), "evolution": Evolution()}.items():
        [inbound] = read(name, json.dumps(standin.customer().text(text, id=id, at=at)).encode())
        assert (inbound.text, inbound.provider_id, inbound.sent_at.timestamp()) == (text, id, at)


@tries(50)
@given(
    st.from_regex(r"[\w:.-]{1,40}", fullmatch=True), st.integers(0), st.integers(0), st.integers(0), st.text()
)
def test_our_name_for_a_send_is_read_back_and_other_text_raises_nothing(
    thread, position, part, attempt, other
):
    reference = Reference(MessageId(thread=thread, position=position), part, attempt)
    assert Reference.parse(str(reference)) == reference
    assert Reference.parse(f"{other}/{part}/{attempt}") is None or "." in other
