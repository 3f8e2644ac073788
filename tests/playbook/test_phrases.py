from domain.languages import LEXICONS
from domain.phrases import PHRASES, placeholders, tables
from domain.playbook.model import Playbook


def test_every_phrase_has_both_languages_with_the_same_placeholders():
    for key, texts in PHRASES.items():
        assert placeholders(texts["pt-BR"]) == placeholders(texts["en"]), key


def test_no_table_hides_a_phrase_of_another():
    for language in LEXICONS:
        assert sorted(key for table in tables(language) for key in table) == sorted(PHRASES)


def test_an_override_wins_and_values_stay_text():
    playbook = Playbook(id="a", phrases={"opens_later": "{weekday} / {time}"})
    assert playbook.say("opens_later", weekday="{time} \\1", time="{0.x}", date="") == "{time} \\1 / {0.x}"


def test_an_edited_playbook_never_shares_a_cache_entry_with_the_old_one():
    old, new = Playbook(id="a"), Playbook(id="a")
    assert len({old, old, new}) == 2
