import secrets
from contextlib import AsyncExitStack

import pytest

from tests.standins.crm import Crm
from tests.standins.model import Model
from tests.whatsapp.shop import running_shop


@pytest.fixture(scope="package")
async def model():
    async with Model() as model:
        yield model


@pytest.fixture(scope="package")
async def crm():
    async with Crm() as crm:
        yield crm


@pytest.fixture(scope="package")
async def shops(start_stack, model, crm, dynamodb_endpoint):
    """One on SQLite and a folder, and one on DynamoDB and S3."""
    import boto3

    bucket = f"media-{secrets.token_hex(4)}"
    boto3.client("s3", endpoint_url=dynamodb_endpoint).create_bucket(Bucket=bucket)
    env = model.env() | model.transcription_env | {"PROSA_LOG_LEVEL": "DEBUG", "PROSA_OTP_RESEND_SECONDS": 0}
    async with AsyncExitStack() as exits:
        env |= crm.env
        yield [
            await exits.enter_async_context(running_shop(start_stack, env | more, store=store))
            for store, more in (("sqlite", {}), ("dynamodb", {"PROSA_MEDIA_URL": f"s3://{bucket}"}))
        ]


@pytest.fixture(scope="package")
def shop(shops):
    return shops[0]
