"""The reference pages are complete and true."""

import re

from activities.config import Config
from tests.harness.stack import ROOT

ROUTE = re.compile(r"^\| `([A-Z]+) (/\S*)` \| (\w+) \|", re.M)


def test_every_setting_is_listed_with_its_default():
    listed = dict(re.findall(r"^\| `PROSA_(\w+)` \|(.*?)\|", (ROOT / "docs/settings.md").read_text(), re.M))
    assert set(listed) == {name.upper() for name in Config.model_fields}
    for name, default in Config():
        if default and name != "trusted_proxies":
            assert listed[name.upper()].strip() == f"`{default}`"


async def test_every_route_is_listed(site):
    paths = (await site.stack.anonymous.get("/openapi.json")).json()["paths"]
    listed = {(method, path) for method, path, _ in ROUTE.findall((ROOT / "docs/api.md").read_text())}
    assert listed == {(method.upper(), path) for path, methods in paths.items() for method in methods}


async def test_every_route_turns_away_whom_the_manual_leaves_out(site):
    stack = site.stack
    talk = stack.client(stack.env["PROSA_TALK_TOKEN"])
    left_out = {"Talk": [stack.bruno], "Admin": [stack.bruno, talk], "Reader": [talk], "Operator": [talk]}
    for method, path, caller in ROUTE.findall((ROOT / "docs/api.md").read_text()):
        url = re.sub(r"{\w+}", "vendas", path)
        for client in [] if caller == "Anyone" else [stack.anonymous, *left_out.get(caller, [])]:
            assert (await client.request(method, url)).status_code in (401, 403), (method, path)
