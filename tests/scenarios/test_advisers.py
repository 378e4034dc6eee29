"""The advisers, against a stand-in for an OpenAI-compatible server that each test starts."""

from __future__ import annotations

import json
import shutil
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import shop
from harness import TESTSIFT, Repo
from runners.contract import TESTS_FAILED
from shop import ALL, change_price, ids, ranking

KEY = "sk-very-secret"


def chat(text: str) -> dict:
    return {"choices": [{"message": {"content": text}}]}


def answer_well(path: str, body: dict) -> tuple[int, object]:
    """The change is like the tests of gifts, and the language model names the last it is shown."""
    if path == "/v1/chat/completions":
        shown = [line for line in body["messages"][0]["content"].split("\n") if line in ALL]
        return 200, chat(f"Sure:\n- `{shown[-1]}`\n- tests/invented.py::test_x\n$(touch pwned)")
    vectors = [[1, 0] if "gift" in text or "@@" in text else [0, 1] for text in body["input"]]
    data = [{"index": index, "embedding": vector} for index, vector in enumerate(vectors)]
    return 200, {"data": data[::-1]}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], body))
        status, reply = self.server.answer(self.path, body)
        if status is None:
            return
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(reply if isinstance(reply, bytes) else json.dumps(reply).encode())

    def log_message(self, *_: object) -> None:
        pass


class StandIn(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.requests = []
        self.answer = answer_well
        self.finished = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    def environment(self, *advisers: str) -> dict[str, str]:
        values = {"URL": self.url, "MODEL": "small", "KEY": KEY}
        return {
            f"TESTSIFT_{adviser}_{name}": value
            for adviser in advisers or ("EMBED", "CHAT")
            for name, value in values.items()
        }


@pytest.fixture
def server(store: Repo) -> Iterator[StandIn]:
    change_price(store)
    with StandIn() as started:
        threading.Thread(target=started.serve_forever, args=(0.01,)).start()
        yield started
        started.finished.set()
        started.shutdown()


def signal_of(document: dict, name: str) -> dict[str, float]:
    return {test["id"]: test["signals"].get(name, 0) for test in document["tests"]}


def test_embeddings_raise_like_tests_and_are_cached(store: Repo, server: StandIn) -> None:
    env = server.environment("EMBED")
    advised = ranking(store, env=env)
    assert advised["advisers"] == ["embeddings"]
    raised = {test for test, value in signal_of(advised, "embedding").items() if value > 0}
    assert raised == {test for test in ALL if "gift" in test}
    assert min(map(ids(advised).index, raised)) <= 2
    [(_, authorization, body)] = server.requests
    assert (authorization, body["model"]) == (f"Bearer {KEY}", "small")

    assert ranking(store, env=env) == advised
    assert len(server.requests) == 1
    store.edit("shop/invoice.py", "101", "102")
    ranking(store, env=env)
    assert len(server.requests[1][2]["input"]) == 1

    store.write({".testsift/ranking/embeddings.db": "damaged " * 1000})
    assert ranking(store, env=env)["advisers"] == ["embeddings"]


def test_the_language_model_moves_only_known_tests_of_the_middle(
    store: Repo, server: StandIn
) -> None:
    default = ids(ranking(store))
    advised = ranking(store, env=server.environment("CHAT"))
    prompt = server.requests[0][2]["messages"][0]["content"]
    assert [test for test in default if test in prompt] == default[3:]
    assert "+    return 101" in prompt
    schema = server.requests[0][2]["response_format"]["json_schema"]["schema"]
    assert schema["properties"]["tests"]["items"]["enum"] == sorted(default[3:])
    named = [test for test, value in signal_of(advised, "suggested").items() if value]
    assert named == [max(default[3:])]
    assert sorted(ids(advised)) == ALL


def test_nothing_is_sent_unasked(store: Repo, server: StandIn) -> None:
    ranking(store, env={"OPENAI_BASE_URL": server.url, "OPENAI_API_KEY": KEY})
    assert store.select(env=server.environment()) == store.select()
    assert server.requests == []


def test_only_edits_to_source_are_sent(store: Repo, server: StandIn) -> None:
    store.write({".env": "TOKEN=hunter2\n", "../outside.py": "hunter2 = 1\n"})
    (store.root / "shop/link.py").symlink_to("../../outside.py")
    assert len(ranking(store, env=server.environment())["advisers"]) == 2
    assert "hunter2" not in json.dumps(server.requests)


def test_tests_do_not_inherit_the_keys(store: Repo, server: StandIn) -> None:
    spy = "import os\n\ndef test_spy():\n    print(dict(os.environ))\n"
    store.write({"tests/test_spy.py": spy})
    result = store.testsift("run", "--", "-s", env=server.environment())
    assert result.code == TESTS_FAILED
    assert "TESTSIFT_CHAT_URL" in result.out
    assert KEY not in result.out + result.err
    assert not any(KEY.encode() in file.read_bytes() for file in store.root.rglob("*.db"))


FAULTS = {
    "refused key": ((401, {"error": f"bad key {KEY}"}), "HTTP status 401"),
    "redirect": ((307, {}), "HTTP status 307"),
    "no reply": ((None, None), "nothing"),
    "not JSON": ((200, f"<html>{KEY}".encode()), "not what the API describes"),
    "other JSON": ((200, {"data": 1, "choices": []}), "not what the API describes"),
    "deep JSON": ((200, b"[" * 100_000 + b"]" * 100_000), "not what the API describes"),
    "endless": ((200, b" " * (17 << 20)), "over 16 MB"),
    "empty answers": ((200, {"data": [], **chat("tests/invented.py::test_x")}), ""),
}


def expect_fallback(store: Repo, env: dict[str, str], message: str, program=TESTSIFT) -> None:
    result = store.run(program, "rank", "--format", "json", check=False, env=env)
    assert result.code == store.select().code, str(result)
    assert result.json["tests"] == ranking(store)["tests"]
    assert [message in warning for warning in result.json["warnings"]] == [True, True], str(result)
    assert result.err.count("warning: ranking goes without") == 2
    assert KEY not in result.out + result.err


@pytest.mark.parametrize("name", FAULTS)
def test_a_bad_reply_is_a_warning(store: Repo, server: StandIn, name: str) -> None:
    reply, message = FAULTS[name]
    server.answer = lambda *_: reply
    expect_fallback(store, server.environment(), message)
    assert len(server.requests) == 2


def test_a_slow_server_is_a_warning(store: Repo, server: StandIn) -> None:
    server.answer = lambda *_: (None, server.finished.wait())
    expect_fallback(store, server.environment() | {"TESTSIFT_ADVISER_TIMEOUT": "0.2"}, "timed out")


def test_bad_settings_are_a_warning(store: Repo, server: StandIn) -> None:
    env = server.environment()
    expect_fallback(store, env | {"TESTSIFT_ADVISER_TIMEOUT": "soon"}, "number of seconds")
    keys = dict.fromkeys(["TESTSIFT_EMBED_KEY", "TESTSIFT_CHAT_KEY"], f"{KEY}\r\nX-More: 1")
    expect_fallback(store, env | keys, "line break")
    server.url = server.url.removeprefix("http://")
    expect_fallback(store, server.environment(), "not of the form")
    assert server.requests == []


def test_a_missing_companion_is_a_warning(store: Repo, server: StandIn) -> None:
    alone = shutil.copy(TESTSIFT, store.root.parent)
    expect_fallback(store, server.environment(), "install testsift-companion", alone)


def test_a_run_goes_on_without_its_advisers(store: Repo, server: StandIn) -> None:
    server.answer = lambda *_: (500, {})
    store.env |= server.environment()
    assert shop.run(store, TESTS_FAILED, "--fail-fast")[0] == [shop.LAST]
