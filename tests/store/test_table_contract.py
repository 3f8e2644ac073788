"""What both back ends must do alike."""

import asyncio
import uuid

import pytest

from activities.adapters.table.backends import open_table, prepare
from activities.adapters.table.port import ABSENT, Check, ConditionFailed, Delete, Key, Put, Update, query_all
from domain.errors import Invalid, TooLarge


@pytest.fixture(scope="module", params=["sqlite", "dynamodb"])
def new_url(request, tmp_path_factory):
    if request.param == "sqlite":
        return lambda: f"sqlite:///{tmp_path_factory.mktemp('store')}/new/prosa.db"
    request.getfixturevalue("dynamodb_endpoint")
    return lambda: f"dynamodb://contract-{uuid.uuid4().hex}"


@pytest.fixture(scope="module")
async def table(new_url):
    table = open_table(new_url())
    await prepare(table)
    yield table
    await table.close()


@pytest.fixture
def key():
    return Key(uuid.uuid4().hex, "item")


async def succeeds(table, *operations):
    try:
        await table.transact(operations)
    except ConditionFailed:
        return False
    return True


async def pages(table, partition, **options):
    found, cursor = [], None
    while True:
        page = await table.query(partition, cursor=cursor, **options)
        found.append([item["SK"] for item in page.items])
        if not (cursor := page.next):
            return found


async def test_an_item_comes_back_with_its_types_and_without_its_nones(table, key):
    attributes = {"text": "ação 🎉\0", "empty": "", "digits": "007", "count": -(2**60), "flag": False}
    await table.transact([Put(key, attributes | {"nothing": None})])
    item = await table.get(key)
    assert item == attributes | {"PK": key.pk, "SK": key.sk}
    assert item["flag"] is False
    assert await table.get(Key(key.pk, "other")) is None


async def test_a_put_replaces_and_an_update_merges(table, key):
    await table.transact([Update(key, set={"a": 1, "b": 1}, add={"n": 2})])
    await table.transact([Update(key, set={"a": None, "name": "x"}, add={"n": -5})])
    await table.transact([Update(key)])
    assert await table.get(key) == {"PK": key.pk, "SK": key.sk, "b": 1, "name": "x", "n": -3}
    await table.transact([Put(key, {"c": 1})])
    assert await table.get(key) == {"PK": key.pk, "SK": key.sk, "c": 1}
    await table.transact([Delete(key)])
    assert await table.get(key) is None


@pytest.mark.parametrize(
    ("expect", "holds"),
    [
        ({"version": 1, "owner": None}, True),
        ({"version": 2}, False),
        ({"version": True}, False),
        ({"version": "1"}, False),
        ({"owner": "ana"}, False),
        (ABSENT, False),
    ],
)
async def test_every_operation_honours_its_expectation(table, key, expect, holds):
    for operation in (Put(key, {}, expect), Update(key, {"a": 1}, {}, expect), Delete(key, expect)):
        await table.transact([Put(key, {"version": 1})])
        assert await succeeds(table, Check(key, expect)) is holds
        assert await succeeds(table, operation) is holds


async def test_a_failed_expectation_writes_nothing(table, key):
    other = Key(key.pk, "other")
    assert not await succeeds(table, Put(other, {}), Check(key, {"version": 1}))
    assert await table.get(other) is None


async def test_racing_claims_have_one_winner_and_counters_lose_nothing(table, key):
    count = Key(key.pk, "count")
    claims = [succeeds(table, Put(key, {"by": n}, ABSENT), Put(Key(key.pk, f"{n}"), {})) for n in range(20)]
    adds = [table.transact([Update(count, add={"n": 1})]) for _ in range(20)]
    won = (await asyncio.gather(*claims, *adds))[:20]
    assert won.count(True) == 1
    assert (await table.get(key))["by"] == won.index(True)
    assert (await table.get(count))["n"] == 20
    assert len(await query_all(table, key.pk)) == 3


async def test_get_many_takes_any_number_of_keys_with_repeats(table, key):
    keys = [Key(key.pk, f"{n}") for n in range(230)]
    await table.transact([Put(each, {}) for each in keys[::3]])
    assert set(await table.get_many(keys * 2)) == set(keys[::3])
    assert await table.get_many([]) == {}


async def test_a_partition_is_paged_in_byte_order_within_its_bounds(table, key):
    await table.transact([Put(Key(key.pk, sk), {}) for sk in ["b1", "a", "b🎉", "B", "b2", "c"]])
    assert await pages(table, key.pk, limit=3) == [["B", "a", "b1"], ["b2", "b🎉", "c"]]
    assert await pages(table, key.pk, prefix="b", limit=2, descending=True) == [["b🎉", "b2"], ["b1"]]
    assert await pages(table, key.pk, between=("a", "b2"), limit=2) == [["a", "b1"], ["b2"]]
    assert await pages(table, key.pk, prefix="z") == [[]]


@pytest.mark.parametrize("index", ["GSI1", "GSI2", "GSI3"])
async def test_an_index_holds_keys_only_and_follows_its_items(table, key, index):
    pk, sk = f"{index}PK", f"{index}SK"
    keys = [Key(key.pk, f"{n}") for n in range(5)]
    await table.transact([Put(each, {pk: key.pk, sk: "same", "secret": 1}) for each in keys])
    await table.transact([Update(keys[0], {pk: None}), Delete(keys[1]), Update(keys[4], {sk: "first"})])
    first = await table.query(key.pk, index=index, limit=1)
    assert first.items == [{"PK": key.pk, "SK": "4", pk: key.pk, sk: "first"}]
    for descending in (False, True):
        found = await pages(table, key.pk, index=index, limit=1, descending=descending)
        assert sorted(found) == [["2"], ["3"], ["4"]]


async def test_large_items_are_all_reached_by_paging(table, key):
    await table.transact([Put(Key(key.pk, f"{n}"), {"text": "x" * 390_000}) for n in range(5)])
    assert [item["SK"] for item in await query_all(table, key.pk)] == list("01234")


async def test_a_cursor_that_this_list_did_not_give_is_refused(table, key):
    await table.transact([Put(Key(key.pk, sk), {}) for sk in "ab"])
    cursor = (await table.query(key.pk, limit=1)).next
    for partition, prefix, bad in [
        (key.pk, "", "né!"),
        (key.pk, "", "e30"),
        ("x", "", cursor),
        (key.pk, "b", cursor),
    ]:
        with pytest.raises(Invalid, match="cursor"):
            await table.query(partition, prefix=prefix, cursor=bad)


@pytest.mark.parametrize(
    ("operations", "error"),
    [
        (lambda key: [Put(key, {"text": "é" * 205_000})], TooLarge),
        (lambda key: [Put(Key(key.pk, f"{n}"), {"text": "x" * 400_000}) for n in range(11)], TooLarge),
        (lambda key: [Put(Key(key.pk, f"{n}"), {}) for n in range(101)], ValueError),
        (lambda key: [Put(key, {}), Check(key, ABSENT)], ValueError),
        (lambda key: [Put(key, {"price": 1.5})], TypeError),
        (lambda key: [Put(key, {"GSI1PK": ""})], Invalid),
        (lambda key: [Put(Key(key.pk, "x" * 1025), {})], Invalid),
    ],
)
async def test_what_dynamodb_would_refuse_is_refused(table, key, operations, error):
    with pytest.raises(error):
        await table.transact(operations(key))
    assert await query_all(table, key.pk) == []


async def test_an_update_cannot_grow_an_item_past_the_limit(table, key):
    await table.transact([Put(key, {"a": "x" * 300_000})])
    with pytest.raises(TooLarge):
        await table.transact([Update(key, {"b": "x" * 300_000})])
    assert "b" not in await table.get(key)


async def test_racing_starts_prepare_one_table_and_another_format_is_refused(new_url):
    url = new_url()
    tables = [open_table(url) for _ in range(3)]
    await asyncio.gather(*map(prepare, tables))
    await tables[0].transact([Update(Key("STORE", "FORMAT"), add={"version": 1})])
    with pytest.raises(Invalid, match="format 2"):
        await prepare(tables[1])
    for table in tables:
        await table.close()


@pytest.mark.parametrize("url", ["", "prosa.db", "sqlite:///", "postgres://db/prosa"])
def test_a_url_of_no_back_end_names_the_setting(url):
    with pytest.raises(Invalid, match="PROSA_STORE_URL"):
        open_table(url)


async def test_keys_are_listed_across_the_partitions_with_a_prefix(table, key):
    keys = {Key(f"{key.pk}#{n % 7}", f"{n:04}") for n in range(1100)}
    puts = [Put(each, {}) for each in (*keys, key)]
    for start in range(0, len(puts), 100):
        await table.transact(puts[start : start + 100])
    assert sorted([each async for each in table.keys(f"{key.pk}#")]) == sorted(keys)
