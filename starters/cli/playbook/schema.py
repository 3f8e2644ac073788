"""`prosa schema`."""

import json

from domain.playbook.model import Playbook
from domain.playbook.script import Script
from domain.playbook.validation import Authored


def schema(*, scripts: bool = False) -> None:
    """Print the JSON Schema of a playbook, for editors.

    Parameters
    ----------
    scripts
        Print that of a script instead.
    """
    print(schema_text(Script if scripts else Playbook))


def schema_text(model: type[Authored]) -> str:
    return json.dumps(model.model_json_schema(), indent=2)
