"""Each playbook's classifier, fitted once."""

from weakref import WeakKeyDictionary

from domain.playbook.model import Playbook
from domain.topics.examples import examples_of
from domain.topics.guess import Classifier, TopicGuess

_fitted: WeakKeyDictionary[Playbook, Classifier] = WeakKeyDictionary()


def classifier_of(playbook: Playbook) -> Classifier:
    """The first call for a playbook fits it, so make that call when it loads."""
    if playbook not in _fitted:
        _fitted[playbook] = _fit(playbook)
    return _fitted[playbook]


def _fit(playbook: Playbook) -> Classifier:
    if not (examples := examples_of(playbook)):
        return lambda _: TopicGuess()
    # Commands that load no topics need not wait for NumPy.
    from activities.adapters.knowledge.terms import terms_of
    from activities.adapters.topics.ridge import RidgeClassifier

    return RidgeClassifier(examples, terms_of(playbook.language, playbook.synonyms))
