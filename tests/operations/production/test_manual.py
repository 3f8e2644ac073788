"""The reference pages are complete and true."""

import re
import subprocess

from activities.config import Config
from tests.harness.stack import PROSA, ROOT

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


def test_every_link_leads_to_a_file_and_a_heading():
    broken = []
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in _anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []


def _anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return [re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_readmes_playbook_loads_and_is_the_same_in_both_languages(tmp_path):
    [playbook] = {re.search(r"```yaml\n(.*?)```", it.read_text(), re.S)[1] for it in ROOT.glob("README*.md")}
    (tmp_path / "clinica.yaml").write_text(playbook)
    subprocess.run([*PROSA, "check", tmp_path], cwd=ROOT, check=True)
