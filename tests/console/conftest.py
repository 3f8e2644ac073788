import os

import pytest

from tests.console.office import Desk, Visitor, playbooks_in
from tests.harness.lagging import lagging_indexes
from tests.harness.proxy import Mishap, relay_to
from tests.standins.crm import Crm
from tests.standins.meta import Meta


@pytest.fixture(scope="package")
async def store(request):
    """With `INDEX_LAG=1` in the environment, it is DynamoDB with indexes that are a second behind."""
    if not (lag := os.environ.get("INDEX_LAG")):
        yield "sqlite", {}
        return
    async with lagging_indexes(request.getfixturevalue("dynamodb_endpoint"), float(lag)) as endpoint:
        yield "dynamodb", {"AWS_ENDPOINT_URL_DYNAMODB": endpoint}


@pytest.fixture(scope="package")
async def office(start_stack, store, tmp_path_factory):
    """A stack, with its stand-ins as `meta` and `crm`."""
    async with Meta() as meta, Crm() as crm:
        env = meta.env | crm.env | store[1] | {"PROSA_TEMPORAL_UI_URL": "http://127.0.0.1:1"}
        playbooks = playbooks_in(tmp_path_factory.mktemp("playbooks"))
        async with start_stack(playbooks=playbooks, store=store[0], env=env) as stack:
            stack.meta, stack.crm, meta.targets = meta, crm, [stack.url]
            yield stack


@pytest.fixture(scope="package")
async def ana(office):
    return await Visitor.signed_in(office, "ana")


@pytest.fixture
async def desk(office):
    return await Desk().open(office)


@pytest.fixture
async def tab(browser, office):
    """`await tab(path, as_=visitor)`, in a browser of its own. A script error or a CSP breach fails."""
    contexts, errors = [], []

    async def open_tab(path, as_=None, **options):
        contexts.append(context := await browser.new_context(**{"locale": "en-US", **options}))
        if as_:
            cookie = {"name": "prosa_sign_in", "value": as_.http.cookies["prosa_sign_in"], "url": office.url}
            await context.add_cookies([cookie])
        page = await context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        if path:
            await page.goto(office.url + path)
        return page

    yield open_tab
    for context in contexts:
        await context.close()
    assert errors == []


@pytest.fixture
async def slow_tab(office, tab):
    """`await slow_tab(path, as_, seconds)`: once it has loaded, each piece of a request is that late."""
    async with relay_to(office.url.removeprefix("http://")) as relay:

        async def open_tab(path, as_, seconds):
            page = await tab(None, as_=as_)
            await page.goto(f"http://{relay.address}{path}")
            relay.chaos = lambda _: Mishap(delay=seconds)
            return page

        yield open_tab
