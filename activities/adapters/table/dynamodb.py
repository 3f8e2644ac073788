"""The production store: one on-demand DynamoDB table, through boto3's low-level client."""

import asyncio
import random
import uuid
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError, HTTPClientError, NoRegionError

from activities.adapters.aws import aws_session
from activities.adapters.table import rules
from activities.adapters.table.port import (
    Check,
    ConditionFailed,
    Delete,
    Index,
    Item,
    Key,
    Operation,
    Page,
    Put,
    Update,
    Value,
)
from domain.errors import Invalid, Unavailable

CONNECTIONS = 32
ATTEMPTS = 8
# DynamoDB completes a transaction whose answer was lost only for a retry that comes this long after it.
IN_PROGRESS_SECONDS = 5
BATCH_KEYS = 100
CREATE_SECONDS = 120
EXPIRY = {"Enabled": True, "AttributeName": "ttl"}

# These say that nothing was written, so any call may be repeated.
_BUSY = {
    "ProvisionedThroughputExceeded",
    "ProvisionedThroughputExceededException",
    "RequestLimitExceeded",
    "ThrottlingError",
    "ThrottlingException",
    "TransactionConflict",
    "TransactionConflictException",
    "TransactionInProgressException",
}
_SINGLE = {"Put": "put_item", "Update": "update_item", "Delete": "delete_item"}

_Json = dict[str, Any]


def definition(name: str) -> _Json:
    """The arguments of CreateTable."""

    def schema(index: str) -> list[_Json]:
        return [
            {"AttributeName": f"{index}PK", "KeyType": "HASH"},
            {"AttributeName": f"{index}SK", "KeyType": "RANGE"},
        ]

    return {
        "TableName": name,
        "BillingMode": "PAY_PER_REQUEST",
        "KeySchema": schema(""),
        "AttributeDefinitions": [
            {"AttributeName": index + part, "AttributeType": "S"}
            for index in ("", *rules.INDEXES)
            for part in ("PK", "SK")
        ],
        "GlobalSecondaryIndexes": [
            {"IndexName": index, "KeySchema": schema(index), "Projection": {"ProjectionType": "KEYS_ONLY"}}
            for index in rules.INDEXES
        ],
    }


class DynamoTable:
    def __init__(self, name: str) -> None:
        self._name = name
        config = Config(
            connect_timeout=2,
            read_timeout=5,
            # botocore would repeat a write whose answer was lost, and so add to a counter twice.
            retries={"total_max_attempts": 1},
            max_pool_connections=CONNECTIONS,
            parameter_validation=False,
            tcp_keepalive=True,
        )
        try:
            self._client = aws_session().client("dynamodb", config=config)
        except NoRegionError:
            raise Invalid("bad_store_url", "DynamoDB needs a region: set AWS_REGION.") from None
        self._threads = ThreadPoolExecutor(CONNECTIONS, thread_name_prefix="dynamodb")

    async def _call(self, method: str, expected: str = "", /, **request: Any) -> _Json:
        """The `expected` error ("not there yet", "another did it first") gives an empty answer."""
        loop = asyncio.get_running_loop()
        send: Callable[..., _Json] = getattr(self._client, method)
        attempt = 0
        while True:
            attempt += 1
            # A transaction carries a token, and a read changes nothing.
            may_repeat = attempt == 1 and method not in _SINGLE.values()
            try:
                return await loop.run_in_executor(self._threads, lambda: send(**request))
            except ClientError as error:
                reasons = error.response.get("CancellationReasons", [])
                codes = {error.response["Error"].get("Code"), *(reason.get("Code") for reason in reasons)}
                if expected in codes:
                    return {}
                if codes & {"ConditionalCheckFailed", "ConditionalCheckFailedException"}:
                    raise ConditionFailed from None
                if "exceeded the maximum allowed size" in f"{error} {reasons}":
                    raise rules.item_too_large() from None
                if codes & {"ValidationException", "ValidationError"}:
                    # No retry would mend it, and a conversation would wait on it for ever.
                    raise ValueError(f"DynamoDB refused a malformed {error.operation_name}") from error
                faulted = error.response["ResponseMetadata"]["HTTPStatusCode"] >= 500
                if attempt == ATTEMPTS or not (codes & _BUSY or (faulted and may_repeat)):
                    # Its own message names the AWS account, and this one may reach any caller.
                    code = error.response["Error"].get("Code")
                    raise _unavailable(f"{code} on {error.operation_name}") from error
                if "TransactionInProgressException" in codes:
                    await asyncio.sleep(IN_PROGRESS_SECONDS / (ATTEMPTS - 2))
            except BotoCoreError as error:
                if not (isinstance(error, HTTPClientError) and may_repeat):
                    raise _unavailable(error) from error
            await _back_off(attempt)

    async def create(self) -> None:
        if await self._is_ready():
            return
        await self._call("create_table", "ResourceInUseException", **definition(self._name))
        try:
            async with asyncio.timeout(CREATE_SECONDS):
                while not await self._is_ready():
                    await asyncio.sleep(0.5)
        except TimeoutError:
            raise _unavailable(f"the table {self._name} was not ready after {CREATE_SECONDS} s") from None
        await self._call(
            "update_time_to_live", "ValidationException", TableName=self._name, TimeToLiveSpecification=EXPIRY
        )

    async def expires_items(self) -> bool:
        """A table restored from a backup comes back with its expiry turned off."""
        found = (await self._call("describe_time_to_live", TableName=self._name))["TimeToLiveDescription"]
        is_on = found["TimeToLiveStatus"] in ("ENABLED", "ENABLING")
        return is_on and found.get("AttributeName") == EXPIRY["AttributeName"]

    async def _is_ready(self) -> bool:
        answer = await self._call("describe_table", "ResourceNotFoundException", TableName=self._name)
        if not answer:
            return False
        indexes = {index["IndexName"] for index in answer["Table"].get("GlobalSecondaryIndexes", [])}
        if answer["Table"]["TableStatus"] not in ("ACTIVE", "UPDATING"):
            return False
        if missing := set(rules.INDEXES) - indexes:
            raise Invalid("bad_table", f"The table {self._name} lacks {', '.join(sorted(missing))}.")
        return True

    async def get(self, key: Key) -> Item | None:
        answer = await self._call("get_item", TableName=self._name, Key=_key(key), ConsistentRead=True)
        return _decode(answer["Item"]) if "Item" in answer else None

    async def get_many(self, keys: Sequence[Key]) -> dict[Key, Item]:
        unique = [_key(key) for key in dict.fromkeys(keys)]
        batches = (unique[start : start + BATCH_KEYS] for start in range(0, len(unique), BATCH_KEYS))
        found = await asyncio.gather(*map(self._get_batch, batches))
        return {Key.of(item): item for items in found for item in items}

    async def _get_batch(self, keys: list[_Json]) -> list[Item]:
        items: list[Item] = []
        stalls = 0
        while stalls < ATTEMPTS:
            request = {self._name: {"Keys": keys, "ConsistentRead": True}}
            answer = await self._call("batch_get_item", RequestItems=request)
            items += map(_decode, answer["Responses"].get(self._name, []))
            if not (left := answer.get("UnprocessedKeys", {}).get(self._name, {}).get("Keys")):
                return items
            # An answer holds at most 1 MB of a partition, so large items take many rounds.
            stalls, keys = stalls + (len(left) == len(keys)), left
            await _back_off(stalls)
        raise _unavailable("reads are being throttled")

    async def query(
        self,
        partition: str,
        *,
        index: Index | None = None,
        prefix: str = "",
        between: tuple[str, str] | None = None,
        descending: bool = False,
        limit: int = 100,
        cursor: str | None = None,
    ) -> Page:
        span = rules.Span.of(partition, index, prefix, between, cursor)
        pk, sk = span.names
        terms = _Terms()
        condition = f"{terms.name(pk)} = {terms.value(partition)}"
        if between:
            low, high = map(terms.value, between)
            condition += f" AND {terms.name(sk)} BETWEEN {low} AND {high}"
        elif prefix:
            condition += f" AND begins_with({terms.name(sk)}, {terms.value(prefix)})"
        request: _Json = {"IndexName": index} if index else {"ConsistentRead": True}
        if span.after:
            sort, *key = span.after
            request["ExclusiveStartKey"] = _encode({pk: partition, sk: sort}) | _key(Key(*key))
        answer = await self._call(
            "query",
            TableName=self._name,
            KeyConditionExpression=condition,
            ScanIndexForward=not descending,
            Limit=limit + 1,
            **request,
            **terms.request,
        )
        items = [_decode(item) for item in answer["Items"]]
        return span.page(items, limit, cut_short=bool(items) and "LastEvaluatedKey" in answer)

    async def keys(self, prefix: str) -> AsyncIterator[Key]:
        terms = _Terms()
        request: _Json = {"FilterExpression": f"begins_with({terms.name('PK')}, {terms.value(prefix)})"}
        request |= {"ProjectionExpression": "PK, SK", "ConsistentRead": True, **terms.request}
        while True:
            answer = await self._call("scan", TableName=self._name, **request)
            for item in answer["Items"]:
                yield Key.of(_decode(item))
            if "LastEvaluatedKey" not in answer:
                return
            request["ExclusiveStartKey"] = answer["LastEvaluatedKey"]

    async def transact(self, operations: Sequence[Operation]) -> None:
        rules.check_transaction(operations)
        writes = [self._write(operation) for operation in operations]
        # A transaction costs twice as much as a plain write.
        if len(writes) == 1 and writes[0][0] in _SINGLE:
            kind, request = writes[0]
            await self._call(_SINGLE[kind], **request)
        elif writes:
            items = [{kind: request} for kind, request in writes]
            await self._call("transact_write_items", TransactItems=items, ClientRequestToken=uuid.uuid4().hex)

    def _write(self, operation: Operation) -> tuple[str, _Json]:
        terms = _Terms()
        request: _Json
        match operation:
            case Put(key, attributes):
                kind, request = "Put", {"Item": _encode(rules.item_of(key, attributes))}
            case Update(key):
                kind, request = "Update", {"Key": _key(key), "UpdateExpression": terms.update(operation)}
            case Delete(key):
                kind, request = "Delete", {"Key": _key(key)}
            case Check(key):
                kind, request = "ConditionCheck", {"Key": _key(key)}
        if operation.expect:
            request["ConditionExpression"] = " AND ".join(
                f"attribute_not_exists({terms.name(name)})" if value is None else terms.equal(name, value)
                for name, value in operation.expect.items()
            )
        return kind, {"TableName": self._name, **request, **terms.request}

    async def close(self) -> None:
        await asyncio.to_thread(self._threads.shutdown)
        self._client.close()


class _Terms:
    """The placeholders of one request's expressions."""

    def __init__(self) -> None:
        self.request: dict[str, _Json] = {}

    def _add(self, group: str, sign: str, meaning: object) -> str:
        known = self.request.setdefault(group, {})
        placeholder = f"{sign}t{len(known)}"
        known[placeholder] = meaning
        return placeholder

    def name(self, name: str) -> str:
        return self._add("ExpressionAttributeNames", "#", name)

    def value(self, value: Value) -> str:
        return self._add("ExpressionAttributeValues", ":", _attribute(value))

    def equal(self, name: str, value: Value) -> str:
        return f"{self.name(name)} = {self.value(value)}"

    def update(self, update: Update) -> str:
        clauses = {
            "SET": [self.equal(name, value) for name, value in update.set.items() if value is not None],
            "REMOVE": [self.name(name) for name, value in update.set.items() if value is None],
            "ADD": [f"{self.name(name)} {self.value(step)}" for name, step in update.add.items()],
        }
        expression = " ".join(f"{verb} {', '.join(parts)}" for verb, parts in clauses.items() if parts)
        # DynamoDB refuses an empty expression.
        return expression or f"REMOVE {self.name('_')}"


def _attribute(value: Value) -> _Json:
    if isinstance(value, bool):
        return {"BOOL": value}
    return {"S": value} if isinstance(value, str) else {"N": str(value)}


def _encode(item: Mapping[str, Value]) -> _Json:
    return {name: _attribute(value) for name, value in item.items()}


def _decode(item: _Json) -> Item:
    return {name: int(typed["N"]) if "N" in typed else typed.popitem()[1] for name, typed in item.items()}


def _key(key: Key) -> _Json:
    rules.check_key(key)
    return _encode({"PK": key.pk, "SK": key.sk})


async def _back_off(attempt: int) -> None:
    await asyncio.sleep(random.uniform(0, 0.01 * 2**attempt))


def _unavailable(cause: object) -> Unavailable:
    return Unavailable("store_unavailable", f"DynamoDB failed: {cause}.")
