"""Examples of different topics that say the same, so that the classifier cannot tell the topics apart."""

from dataclasses import dataclass

from domain.playbook.model import Playbook
from domain.topics.examples import examples_of
from domain.topics.guess import OUT_OF_SCOPE

# The likeness from which two examples collide.
TOO_ALIKE = 0.8


@dataclass(frozen=True)
class Collision:
    topic: str
    example: str
    other: str
    other_example: str

    def __str__(self) -> str:
        other = "`out_of_scope`" if self.other == OUT_OF_SCOPE else f"topic '{self.other}'"
        return (
            f"the examples of topic '{self.topic}' and {other} collide: '{self.example}' is too like "
            f"'{self.other_example}'. Reword or remove one"
        )


def collisions(playbook: Playbook) -> list[Collision]:
    """The closest two examples of each pair of topics that collide. Titles count as examples."""
    if not (examples := examples_of(playbook)):
        return []
    from activities.adapters.knowledge.terms import terms_of
    from activities.adapters.topics.similarity import Similarity

    terms = terms_of(playbook.language, playbook.synonyms)
    # "Quero cancelar" and "preciso cancelar" differ in nothing that names a topic. "Why" and "when" do.
    words = [[word for word in terms.words(each.text) if word not in terms.chatter] for each in examples]
    labels = {topic: label for label, topic in enumerate(dict.fromkeys(each.topic for each in examples))}
    likeness = Similarity(words, [labels[each.topic] for each in examples], terms).among_examples()
    close = sorted(zip(*(likeness >= TOO_ALIKE).nonzero(), strict=True), key=lambda pair: -likeness[pair])
    found: dict[tuple[str, str], Collision] = {}
    for one, other in ((examples[row], examples[column]) for row, column in close if row < column):
        if one.topic != other.topic:
            found.setdefault(
                (one.topic, other.topic), Collision(one.topic, one.text, other.topic, other.text)
            )
    return list(found.values())
