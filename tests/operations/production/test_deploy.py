"""The deployment files agree with the code."""

import re

from ruamel.yaml import YAML

from activities.adapters.table import dynamodb
from starters.settings import Settings
from tests.harness.stack import ROOT

AWS = YAML(typ="safe").load(ROOT / "deploy" / "aws.yml")["Resources"]
COMPOSE = YAML(typ="safe").load(ROOT / "docker-compose.yml")["services"]


def action(service, method):
    return f"{service}:{method.title().replace('_', '')}"


def test_the_template_defines_the_table_that_prosa_would_create():
    table = AWS["Table"]["Properties"]
    assert dynamodb.definition(table["TableName"]).items() <= table.items()
    assert table["TimeToLiveSpecification"] == dynamodb.EXPIRY


def test_the_policy_allows_exactly_the_calls_that_prosa_makes():
    table, bucket = AWS["Policy"]["Properties"]["PolicyDocument"]["Statement"]
    source = (ROOT / "activities/adapters/table/dynamodb.py").read_text()
    calls = {*re.findall(r'self\._call\(\s*"(\w+)"', source), *dynamodb._SINGLE.values()}
    # The template makes the table. IAM judges a transaction by each of its operations.
    calls ^= {"create_table", "update_time_to_live", "transact_write_items", "condition_check_item"}
    assert set(table["Action"]) == {action("dynamodb", call) for call in calls}

    source = (ROOT / "activities/adapters/media.py").read_text()
    calls = {call.replace("get_paginator", "list_bucket") for call in re.findall(r"_s3\.(\w+)\(", source)}
    assert set(bucket["Fn::If"][1]["Action"]) == {action("s3", call) for call in calls}


def test_compose_pins_checks_and_keeps_to_loopback():
    for name, service in COMPOSE.items():
        assert "build" in service or re.search(r":v?\d+\.\d+", service["image"]), name
        assert all(port.startswith("127.0.0.1:") for port in service.get("ports", [])), name
        # Prosa's own check is in its image, and the jobs that set Temporal up only run once.
        assert "healthcheck" in service or "build" in service or "restart" not in service, name


def test_the_deployment_files_name_only_settings_that_exist():
    known = {f"PROSA_{name.upper()}" for name in Settings.model_fields}
    for file in ("Dockerfile", "docker-compose.yml", "deploy/server.yml", ".env.example"):
        assert set(re.findall(r"PROSA_[A-Z_]+", (ROOT / file).read_text())) <= known, file
