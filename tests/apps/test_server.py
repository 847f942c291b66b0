import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

import pytest
from fastapi.testclient import TestClient

from parser import InputError
from parser.server.app import create_app
from parser.server.batching import Batcher

TEXT = "The bank didn’t approve my loan.\r\n\r\nWe sat by the river."


@pytest.fixture(scope="module")
def client(english):
    with TestClient(create_app(english, max_bytes=20_000)) as client:
        yield client


def test_answers_are_those_of_the_commands(client, cli):
    def lines(*arguments):
        return list(map(json.loads, cli(*arguments, stdin=TEXT.encode()).stdout.splitlines()))

    conllu = client.post("/parse", json={"text": TEXT, "format": "conllu"}).text
    assert conllu == cli("parse", stdin=TEXT.encode()).stdout
    sentences = client.post("/parse", json={"text": TEXT}).json()["sentences"]
    assert len(sentences) == 2 and sentences == lines("parse", "--format", "jsonl")
    triples = client.post("/extract", json={"text": TEXT}).json()["triples"]
    assert triples and triples == lines("extract", "--format", "jsonl")


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"text": ""}, []),
        ({"text": "a b\nc", "input": "tokens"}, [["a", "b"], ["c"]]),
        ({"tokens": [["New York", "sleeps"]]}, [["New York", "sleeps"]]),
        ({"text": "1\tHi" + "\t_" * 8, "input": "conllu"}, [["Hi"]]),
    ],
)
def test_kinds_of_input(client, given, expected):
    sentences = client.post("/parse", json=given).json()["sentences"]
    assert [[word["form"] for word in sentence["words"]] for sentence in sentences] == expected


@pytest.mark.parametrize(
    ("given", "status", "cause"),
    [
        ({}, 422, "either text or tokens"),
        ({"text": "Hi", "model": "other"}, 422, "model"),
        ({"text": "\ud800"}, 422, "unicode"),
        ({"\ud800": 1}, 422, "unicode"),
        ({"tokens": [["\ud800"]]}, 400, "control character"),
        ({"tokens": [[]]}, 400, "no tokens"),
        ({"tokens": [["a"] * 2001]}, 400, "limit"),
        ({"text": "# a\n1\tHi\t_\n", "input": "conllu"}, 400, "text:2:"),
    ],
)
def test_bad_requests_name_their_cause(client, given, status, cause):
    headers = {"Content-Type": "application/json"}
    response = client.post("/parse", content=json.dumps(given), headers=headers)
    assert response.status_code == status and cause in response.text


def test_a_body_that_is_not_marked_as_json_gets_415(client):
    response = client.post("/parse", data={"text": "Hi"})
    assert response.status_code == 415 and "application/json" in response.text


def test_every_route_is_described(client):
    paths, page = client.get("/openapi.json").json()["paths"], client.get("/docs").text
    assert set(paths) == {"/parse", "/extract", "/show", "/health", "/models", "/process"}
    assert all(f" {path}</code></h2>" in page for path in paths)
    assert "<code>tokenizer</code>" in page and "json | conllu" in page


def test_an_oversized_request_gets_413_with_or_without_a_length(client):
    body = json.dumps({"text": " " * 19_988}).encode()
    headers = {"Content-Type": "application/json"}
    assert len(body) == 20_000
    assert client.post("/parse", content=body, headers=headers).status_code == 200
    for content in body + b" ", iter([body, b" "]):
        response = client.post("/parse", content=content, headers=headers)
        assert response.status_code == 413 and "20,000 bytes" in response.json()["detail"]
    assert client.get("/process", params={"data": "a" * 20_000}).status_code == 413


class Held:
    """A pipeline whose work waits for `release`, and which notes the size of each batch."""

    def __init__(self, pipeline):
        self.pipeline, self.folder = pipeline, pipeline.folder
        self.entered, self.release, self.sizes = Event(), Event(), []

    def stream(self, sources, **options):
        self.sizes.append(len(sources))
        self.entered.set()
        assert self.release.wait(60)
        return self.pipeline.stream(sources, **options)


def test_an_overloaded_server_answers_503_stays_healthy_and_recovers(english):
    held = Held(english)
    with TestClient(create_app(held, max_waiting=1)) as client, ThreadPoolExecutor() as pool:
        first = pool.submit(client.post, "/parse", json={"text": "One."})
        assert held.entered.wait(60)
        refused, health = client.post("/parse", json={"text": "Two."}), client.get("/health")
        held.release.set()
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
        assert health.json() == {"status": "ok", "model": "en"}
        assert first.result().status_code == 200
        assert client.post("/parse", json={"text": "Three."}).status_code == 200


def test_waiting_requests_share_a_batch_and_a_bad_one_fails_alone(english):
    batcher = Batcher(held := Held(english))
    sources = ["One.", "Two came.", [["a"], []], "Four."]
    with ThreadPoolExecutor(4) as pool:
        futures = [pool.submit(batcher, sources[0])]
        assert held.entered.wait(60)
        futures += [pool.submit(batcher, source) for source in sources[1:]]
        while len(batcher._waiting) < 3:
            time.sleep(0.01)
        held.release.set()
    assert held.sizes[:2] == [1, 3]
    assert isinstance(futures.pop(2).exception(), InputError)
    assert [future.result().text for future in futures] == ["One.", "Two came.", "Four."]


def post(server, body):
    request = Request(f"{server}parse", body, {"Content-Type": "application/json"})
    with urlopen(request, timeout=60) as response:
        return response.read().decode()


def test_concurrent_clients_each_get_their_own_answer(server, english):
    texts = [f"Client {number} sends {'very ' * (number % 7)}short texts." for number in range(96)]
    bodies = [json.dumps({"text": text, "format": "conllu"}).encode() for text in texts]
    with ThreadPoolExecutor(32) as pool:
        answers = list(pool.map(post, [server] * len(bodies), bodies))
    assert answers == [english(text).to_conllu() for text in texts]


def test_a_client_that_is_still_sending_hears_the_413(server):
    with pytest.raises(HTTPError) as caught:
        post(server, b" " * 8_000_000)
    with caught.value as response:
        assert response.code == 413


def test_a_huge_announced_length_is_refused_before_the_body(server):
    with socket.create_connection(("127.0.0.1", urlsplit(server).port), 60) as connection:
        connection.sendall(b"POST /parse HTTP/1.1\r\nHost: a\r\nContent-Length: 9000000000\r\n\r\n")
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_a_port_in_use_is_one_line(server, cli):
    result = cli("serve", "--port", urlsplit(server).port)
    assert result.exit_code == 2 and "in use" in result.stderr
