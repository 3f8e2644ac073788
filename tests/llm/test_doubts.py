"""What is left to a model: close topics and unsure passages, within a context's calls of the day."""

from tests.llm.office import PASSAGE, PLAYBOOKS, QUESTION, WORDED, Caller, alert
from tests.standins.model import Reply

EITHER = "a câmera vive caindo"


async def test_the_model_chooses_among_topics_that_the_rules_find_close(office, model):
    model.will(Reply(report={"intent": "topic", "topic": "redes"}))
    assert (await Caller(office).say(EITHER))["asking"] == "pontos"
    assert sorted(model.calls[0].content["likeliest_topics"]) == ["cameras", "redes"]


async def test_passages_that_the_search_is_unsure_of_are_worded_or_else_offered(office, model):
    question, asks = "o cabeamento dura quanto?", Reply(report={"intent": "question"})
    model.will(asks, Reply("O cabeamento tem 5 anos."), asks, Reply("O cabeamento não tem garantia."))
    assert (await Caller(office).say(question))["reply"].startswith("O cabeamento tem 5 anos.")
    assert model.calls[1].content["passages"][0]["text"] == PASSAGE
    assert QUESTION in (await Caller(office).say(question))["choices"]


async def test_a_context_has_so_many_calls_a_day_however_many_contacts_write(start_stack, provider, model):
    env = provider.env("compatible") | {"PROSA_MODEL_CONTEXT_CALLS_PER_DAY": 2}
    async with start_stack(playbooks=PLAYBOOKS, env=env) as stack:
        model.will(*[Reply(WORDED)] * 3)
        replies = [(await Caller(stack).say(QUESTION))["reply"] for _ in range(3)]
        assert [reply.startswith(WORDED) for reply in replies] == [True, True, False]
        assert len(model.calls) == 2
        assert "PROSA_MODEL_CONTEXT_CALLS_PER_DAY" in await alert(stack, "model_cap:vendas")
