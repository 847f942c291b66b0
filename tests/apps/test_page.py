"""The server's pages, in headless Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium")

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs chromium on PATH")
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=flags)


@pytest.fixture
def page(browser, server):
    """The page, which must ask no other host for anything, break no policy and raise no error."""
    page, addresses, faults = browser.new_page(), [], []
    page.on("request", lambda request: addresses.append(request.url))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: "Policy" in message.text and faults.append(message.text))
    page.goto(server)
    yield page
    page.close()
    assert all(address.startswith(server) for address in addresses) and not faults


def parse(page, text):
    page.get_by_label("Text", exact=True).fill(text)
    page.get_by_role("button", name="Parse").click()


def test_pasted_text_gives_trees_senses_and_a_download(page, english):
    text = "The dog chased a cat. It slept."
    parse(page, text)
    expect(page.locator("svg")).to_have_count(2)
    expect(page.locator(".word").nth(1)).to_contain_text("dog.n.01")
    expect(page.locator(".arc").first).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.path().read_text("utf-8") == english(text).to_conllu()


def test_markup_in_the_text_stays_text(page):
    text = """<script>alert(1)</script> <img src=x onerror="alert(1)"> '=1+1'"""
    page.get_by_label("Kind of input").select_option("tokens")
    parse(page, text)
    expect(page.locator("figcaption")).to_contain_text(text)
    assert page.locator("#trees script, #trees img").count() == 0


def test_a_refusal_is_shown(page):
    parse(page, "word " * 11_000)
    expect(page.get_by_role("status")).to_contain_text("larger than 50,000 bytes")


def test_the_api_reference_needs_no_other_host(page):
    page.get_by_role("link", name="API").click()
    expect(page.get_by_role("heading", name="POST /process")).to_be_visible()
