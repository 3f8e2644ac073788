"""What a playbook says that its topics sound like."""

from typing import NamedTuple

from domain.playbook.model import Playbook
from domain.topics.guess import OUT_OF_SCOPE


class Example(NamedTuple):
    topic: str
    text: str
    # Tells apart the subjects that are out of scope, which have nothing in common but their fate.
    group: int = 0


def examples_of(playbook: Playbook) -> list[Example]:
    """A title is an example too, so a topic that has no others can still be named."""
    examples = [
        Example(topic.id, text)
        for topic in playbook.offered
        for text in dict.fromkeys([topic.title, *topic.examples])
    ]
    return examples + [Example(OUT_OF_SCOPE, text, group) for group, text in enumerate(playbook.out_of_scope)]
