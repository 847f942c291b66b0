import pytest
from fastapi.testclient import TestClient

from parser.formats.conllu import parse_conllu
from parser.server.app import create_app

TEXT = "Zoë can't come. We met."
EVERYTHING = {"tokenizer": "", "tagger": "", "parser": ""}


@pytest.fixture(scope="module")
def client(english):
    with TestClient(create_app(english)) as client:
        yield client


def process(client, **parameters):
    return parse_conllu(client.post("/process", data=parameters).json()["result"])


def test_models(client):
    expected = {"models": {"en": ["tokenizer", "tagger", "parser"]}, "default_model": "en"}
    assert client.get("/models").json() == client.post("/models").json() == expected


def test_every_way_of_sending_gives_what_the_command_gives(client, cli):
    parameters = {"data": TEXT, **EVERYTHING}
    responses = [
        client.get("/process", params=parameters),
        client.post("/process", data=parameters),
        client.post("/process", files={name: (None, value) for name, value in parameters.items()}),
        client.post("/process", params=EVERYTHING, files={"data": ("a.txt", "\ufeff" + TEXT)}),
    ]
    expected = {"model": "en", "acknowledgements": [], "result": cli("parse", stdin=TEXT).stdout}
    assert [response.json() for response in responses] == [expected] * 4


def test_only_the_named_steps_run(client, sentences):
    tokenised, _ = process(client, data=TEXT, tokenizer="")
    assert set(tokenised.upos + tokenised.heads) == {None}

    given = sentences[1]
    given.upos, given.deprels = ["X"] * 5, ["dep"] * 5
    [tagged] = process(client, data=given.to_conllu(), tagger="")
    assert (tagged.upos[0], tagged.deprels, tagged.misc) == ("PRON", given.deprels, given.misc)
    [parsed] = process(client, data=given.to_conllu(), parser="")
    assert (parsed.upos, parsed.deprels[0]) == (given.upos, "nsubj")


@pytest.mark.parametrize(
    "parameters",
    [
        {"input": "horizontal", "data": "New\xa0York  sleeps\r\n\r\nHi\r\n"},
        {"input": "vertical", "data": "\nNew York\r\nsleeps\tVERB\r\n\r\nHi"},
    ],
)
def test_tokenised_input(client, parameters):
    assert [s.forms for s in process(client, **parameters)] == [["New York", "sleeps"], ["Hi"]]


def test_tokenizer_options(client):
    [sentence] = process(client, data=TEXT, tokenizer="presegmented;ranges", tagger="", parser="")
    for token in sentence.tokens:
        start, end = map(int, token.misc.partition("TokenRange=")[2].split(":"))
        assert TEXT[start:end] == token.form


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("horizontal", "They opened talks in New\xa0York\n"),
        ("vertical", "They\nopened\ntalks\nin\nNew York\n\n"),
        ("plaintext", "They opened talks in New York\n"),
    ],
)
def test_output_formats(client, sentences, output, expected):
    response = client.post("/process", data={"data": sentences[1].to_conllu(), "output": output})
    assert response.json()["result"] == expected


@pytest.mark.parametrize("model", ["", "en", "english", "english-ewt-ud-2.15-241121"])
def test_udpipes_names_for_english_are_served(client, model):
    response = client.post("/process", data={"data": "Hi", "model": model, **EVERYTHING})
    assert response.json()["model"] == "en"


def test_a_model_name_is_never_a_path(client, english):
    for model in str(english.folder), "../en", "en-/../en", "czech":
        response = client.post("/process", data={"data": "Hi", "model": model, **EVERYTHING})
        assert response.status_code == 400 and "does not exist" in response.text


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ({"data": EVERYTHING}, "'data' is required"),
        ({"data": {"data": "Prose, and no tokenizer."}}, "data:1:"),
        ({"data": {"data": "", "output": "epe"}}, "unknown output"),
        ({"data": {"data": "", "input": "presegmented"}}, "unknown input"),
        ({"files": {"data": ("a.txt", "café".encode("cp1252"))}}, "UTF-8"),
        ({"json": {"data": ""}}, "as a form"),
        ({"content": b"x", "headers": {"Content-Type": "multipart/form-data"}}, "damaged"),
    ],
)
def test_errors_are_400_and_plain_text(client, request_, cause):
    response = client.post("/process", **request_)
    assert response.status_code == 400 and cause in response.text
    assert response.headers["Content-Type"].startswith("text/plain")
