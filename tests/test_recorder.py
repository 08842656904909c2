import asyncio
import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import anthropic
import openai
import pytest

import ctxlint
from tests.builders import user
from tests.mock_provider import INPUT_TOKENS, serving

KEY = "a-key-that-must-not-be-stored"
MESSAGES = [user("你好")]
CALLS = {
    "chat": (
        openai,
        lambda client, **more: client.chat.completions.create(model="gpt-4o", messages=MESSAGES, **more),
    ),
    "responses": (
        openai,
        lambda client, **more: client.responses.create(model="gpt-4o", input=MESSAGES, **more),
    ),
    "messages": (
        anthropic,
        lambda client, **more: client.messages.create(
            model="claude-sonnet-4-6", max_tokens=9, messages=MESSAGES, **more
        ),
    ),
}


@pytest.fixture
def server():
    with serving() as running:
        yield running


def client_of(sdk, server, path="run.jsonl", is_async=False):
    name = "Async" * is_async + ("OpenAI" if sdk is openai else "Anthropic")
    http_client = (sdk.DefaultAsyncHttpxClient if is_async else sdk.DefaultHttpxClient)(trust_env=False)
    return getattr(sdk, name)(
        api_key=KEY,
        base_url=server.url,
        default_query={"key": KEY},
        http_client=ctxlint.record(http_client, path),
    )


def lines():
    return [json.loads(line) for line in Path("run.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.parametrize("stream", [False, True], ids=["whole", "streamed"])
@pytest.mark.parametrize("is_async", [False, True], ids=["sync", "async"])
@pytest.mark.parametrize("api", CALLS)
def test_a_call_is_recorded_as_sent_with_its_usage_and_time(api, is_async, stream, server):
    sdk, call = CALLS[api]
    client = client_of(sdk, server, is_async=is_async)

    async def make_call():
        reply = await call(client, stream=stream) if is_async else call(client, stream=stream)
        return [reply] if not stream else [event async for event in reply] if is_async else list(reply)

    assert len(asyncio.run(make_call())) == 1 + stream
    (line,) = lines()
    assert line["request"]["body"] == server.received[0] and line["time"].endswith("+00:00")
    assert [one.reported_tokens for one in ctxlint.audit("run.jsonl").calls] == [INPUT_TOKENS]
    assert KEY not in json.dumps(line)


def test_a_stream_is_not_held_back_and_is_recorded_when_dropped(server):
    server.may_go_on.clear()
    with CALLS["chat"][1](client_of(openai, server), stream=True) as stream:
        assert next(stream).choices[0].delta.content == "Hello"
        assert not Path("run.jsonl").exists()
    server.may_go_on.set()
    assert lines()[0]["response"] == {"status": 200, "body": {"id": "r1", "model": "gpt-4o"}}


def test_a_refused_call_still_raises_and_is_recorded(server):
    with pytest.raises(openai.BadRequestError):
        client_of(openai, server).chat.completions.create(model="refused", messages=MESSAGES)
    assert lines()[0]["response"]["status"] == 400


def test_an_unwritable_file_costs_one_warning_and_no_call(server, caplog):
    Path("taken").mkdir()
    client = client_of(openai, server, "taken")
    assert [CALLS["chat"][1](client).choices[0].message.content for _ in range(2)] == ["Hello", "Hello"]
    assert caplog.text.count("could not record") == 1


def test_concurrent_calls_keep_lines_whole_in_a_private_file(server):
    client = client_of(openai, server)

    def call(number):
        client.chat.completions.create(model="gpt-4o", messages=[user(str(number) * 100_000)])

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(call, range(10)))
    assert sorted(line["request"]["body"]["messages"][0]["content"][0] for line in lines()) == list(
        "0123456789"
    )
    assert os.name == "nt" or Path("run.jsonl").stat().st_mode & 0o777 == 0o600


def test_the_sdk_client_itself_is_refused_with_the_right_form():
    with pytest.raises(TypeError, match="http_client="):
        ctxlint.record(openai.OpenAI(api_key=KEY), "run.jsonl")
