import base64
import hashlib
import random
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import product
from threading import Barrier

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ctxlint
from ctxlint.providers.packed_tokens import all_ranks
from ctxlint.providers.text_tokens import SAFE_CUT, TextCounter
from ctxlint.providers.vocabulary import PATTERNS, Vocabulary, vocabulary
from tests.builders import assistant, chat, count_tokens, prose, random_key, system, tools, user

ORIGINALS = {
    "o200k_base": "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d",
    "cl100k_base": "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7",
    "qwen": "b2b1b8dfb5cc5f024bafc373121c6aba3f66f9a5a0269e243470a1de16a33186",
    "qwen3_5": "8dde380a6405e935f5de16a99eb61c824f3f814dd1ed298784c72babb7a03cdd",
}


def estimate(request):
    return ctxlint.audit(request).calls[-1].estimated_tokens


@pytest.mark.parametrize("name", ORIGINALS)
def test_the_vocabularies_are_the_originals(name):
    ranks = sorted((rank, token) for token, rank in all_ranks(name).items())
    original = b"".join(b"%s %d\n" % (base64.b64encode(token), rank) for rank, token in ranks)
    assert hashlib.sha256(original).hexdigest() == ORIGINALS[name]


@cache
def whole_vocabulary():
    return Vocabulary("o200k_base")  # it is told of no text ahead


# A small and a large recording get different parts.
PADDINGS = pytest.mark.parametrize("padding", [0, 10**6])


@PADDINGS
@settings(max_examples=5)
@given(st.lists(st.text(), min_size=30, max_size=30))
def test_part_of_a_vocabulary_gives_the_same_tokens_as_the_whole(padding, texts):
    texts = [*texts, prose(300), prose(300, chinese=True), "lone \ud83d and paired \ud83d\ude00"]
    part = Vocabulary("o200k_base")
    part.expect([*texts, " " * padding])
    for text in (*texts, texts[-3][7:90]):
        assert part.encode(text) == whole_vocabulary().encode(text)


BATCHES = ["Where is my kettle?", "水壶在哪里", "Где мой чайник?", "Où est ma bouilloire ?", "ケトルはどこ"]


def test_threads_that_share_a_vocabulary_get_the_same_tokens_as_from_the_whole():
    shared, together = Vocabulary("o200k_base"), Barrier(len(BATCHES))

    def tokens(text):
        together.wait()
        shared.expect([text])
        together.wait()
        return shared.encode(text)

    with ThreadPoolExecutor(len(BATCHES)) as pool:
        assert list(pool.map(tokens, BATCHES)) == list(map(whole_vocabulary().encode, BATCHES))


def test_each_further_batch_gets_the_same_tokens_as_from_the_whole():
    growing = Vocabulary("o200k_base")
    for number, batch in enumerate(BATCHES, 1):
        growing.expect([batch])
        for text in BATCHES[:number]:
            assert growing.encode(text) == whole_vocabulary().encode(text)


@PADDINGS
@pytest.mark.parametrize("word", [" unexpectedly", "the", "订", "lo", " été", " это"])
def test_a_word_is_one_token_whether_or_not_the_part_was_made_for_it(word, padding):
    part = Vocabulary("o200k_base")
    part.expect(["hello é", " " * padding])
    assert len(part.encode(word)) == 1


@pytest.mark.parametrize("chinese", [False, True])
@pytest.mark.parametrize("name", PATTERNS)
def test_counting_in_pieces_and_on_threads_is_exact(name, chinese):
    text, counter = prose(3000, chinese=chinese) * 40, TextCounter(name)
    counter.prepare([text])
    assert counter(text) == len(vocabulary(name).encode(text))


def test_a_remembered_count_serves_only_the_same_text_and_tokenizer():
    text = prose(400).ljust(4000)
    misread = text.encode("ascii").decode("utf-16-le")
    for name, one in product(["o200k_base", "qwen"], [text, misread]):
        assert TextCounter(name)(one) == len(vocabulary(name).encode(one))
    assert TextCounter("qwen", {"tokens": 2})(text) == 2 * TextCounter("qwen")(text)


@pytest.mark.parametrize("name", PATTERNS)
def test_no_token_spans_a_safe_cut(name):
    rng, encode = random.Random(0), vocabulary(name).encode
    pieces = [
        "the",
        "Order",
        "'s",
        " ",
        "  ",
        "\n",
        "_",
        "12",
        "3",
        "订单",
        "の",
        "é",
        ",",
        '"',
        "，",
        "。",
        ".",
    ]
    text = "".join(rng.choices(pieces, k=20_000))
    assert [token for part in SAFE_CUT.split(text) for token in encode(part)] == encode(text)


def test_openai_framing_is_four_a_message_and_three_a_request():
    texts = ["Be brief.", "Where is my kettle?", "In Leeds.", "谢谢"]
    request = chat(system(texts[0]), user(texts[1]), assistant(texts[2]), user(texts[3]))
    assert estimate(request) == sum(map(count_tokens, texts)) + 4 * 4 + 3


def test_claude_has_a_tool_preamble_and_two_tokenizers():
    def request(model, **fields):
        return chat(user(prose(1000)), model=model, **fields)

    preamble = estimate(request("claude-sonnet-4-5", tools=tools(1))) - estimate(request("claude-sonnet-4-5"))
    assert 496 < preamble < 580
    assert estimate(request("claude-opus-4-7")) > 1.2 * estimate(request("claude-opus-4-6"))


def test_old_reasoning_counts_only_where_the_model_keeps_it():
    def reasoning(model):
        thought = [
            {"type": "thinking", "thinking": prose(500), "signature": random_key(9000)},
            {"type": "text", "text": "Yes."},
        ]
        return (
            ctxlint.audit(chat(user("Hi"), assistant(thought), user("More"), model=model))
            .calls[0]
            .sections.get("reasoning", 0)
        )

    assert reasoning("claude-sonnet-4-5") == 0
    assert 500 < reasoning("claude-opus-4-5") < 900


def test_geminis_thought_summaries_are_billed_on_later_turns():
    def request(*thought):
        turns = [
            ("user", [{"text": "Hi"}]),
            ("model", [*thought, {"text": "Yes."}]),
            ("user", [{"text": "More"}]),
        ]
        return {
            "model": "gemini-2.5-pro",
            "contents": [{"role": role, "parts": parts} for role, parts in turns],
        }

    assert 450 < estimate(request({"thought": True, "text": prose(500)})) - estimate(request()) < 600


def test_base64_counts_as_text_but_not_as_media():
    payload = random_key(8000)
    pdf = {"type": "document", "source": {"type": "base64", "media_type": "application/pdf", "data": payload}}
    (call,) = ctxlint.audit(chat(user([pdf]))).calls
    assert (call.estimated_tokens < 20, call.uncounted) == (True, ("a PDF",))
    assert estimate(chat(user(payload))) > 4000


@pytest.mark.parametrize(
    "model", ["gpt-4o", "claude-sonnet-4-5", "gemini-2.5-flash", "qwen-plus", "deepseek-chat"]
)
def test_the_text_of_a_tools_schema_is_counted(model):
    def request(description):
        schema = {"type": "object", "properties": {"id": {"type": "string", "description": description}}}
        tool = {"type": "function", "function": {"name": "find", "parameters": schema}}
        return chat(user("Hi"), model=model, tools=[tool])

    assert 450 < estimate(request(prose(500))) - estimate(request("An id.")) < 700


@pytest.mark.parametrize("model", ["gpt-4o", "claude-sonnet-4-5"])
def test_the_text_of_an_output_schema_is_counted(model):
    schema = {"type": "object", "properties": {"id": {"type": "string", "description": prose(500)}}}
    wanted = {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}}
    plain = chat(user("Hi"), model=model)
    assert 450 < estimate(plain | {"response_format": wanted}) - estimate(plain) < 1000


def test_reported_usage_wins_and_the_estimate_never_sees_it():
    request = chat(system(prose(100)), user(prose(100, 1)))
    (call,) = ctxlint.audit(request | {"usage": {"prompt_tokens": 777}}).calls
    assert (call.total, sum(call.sections.values()), call.estimated_tokens) == (777, 777, estimate(request))


def test_other_models_are_labelled_as_rough(cli):
    result = cli("audit", "-", stdin='{"model": "glm-4.6", "messages": [{"role": "user", "content": "Hi"}]}')
    assert "a rough estimate" in result.stdout
