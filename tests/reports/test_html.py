"""The HTML report, in a real browser."""

from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.builders import FIXTURES, chat, prose, run_of, save, tool_use, user
from tests.tools import required

BAD = FIXTURES / "support-bad.jsonl"


@pytest.fixture(scope="module")
def browser():
    chromium = required("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def report_of(browser, cli):
    """Opens a report, and afterwards checks that it logged no error and fetched nothing."""
    page, problems, requests = browser.new_page(), [], []
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", problems.append)
    page.on("request", lambda request: requests.append(request.url))

    def open_report(*paths):
        cli("audit", *paths, "--format", "html", "-o", "report.html")
        page.goto(Path("report.html").absolute().as_uri())
        return page

    yield open_report
    page.close()
    assert problems == []
    assert requests == [Path("report.html").absolute().as_uri()]


def test_a_click_on_a_finding_shows_its_text(report_of):
    page = report_of(BAD)
    page.locator(".finding", has_text="buried-constraint").click()
    assert (
        page.locator("#block mark").inner_text()
        == "From now on, any refund over 1000 has to go to a human first."
    )
    assert (page.locator(".pin").count(), page.locator(".arc").count()) == (6, 2)


def test_it_works_by_keyboard(report_of):
    page = report_of(BAD)
    page.get_by_role("slider").press("ArrowLeft")
    assert "call 5," in page.locator("#call").inner_text()
    page.locator(".pin[aria-label*='standing rule']").press("Enter")
    assert "any refund over 1000" in page.locator("#block").inner_text()


def test_findings_can_be_filtered(report_of):
    page = report_of(BAD)
    page.get_by_label("level").select_option("warning")
    assert page.locator(".finding").count() == 5
    page.get_by_label("Filter the findings").fill("refund over")
    assert page.locator(".finding").count() == 1


def test_markup_in_a_transcript_is_not_run(report_of):
    markup = "😀</script><script>window.ran=1</script><img src=x onerror=window.ran=1><!--"
    page = report_of(
        save("run.json", chat(user(markup), tool_use(markup, f'{{"html": "{markup} and so on!')))
    )
    page.locator(".finding").click()
    assert markup in page.locator("#block pre").inner_text()
    assert page.locator("#block mark").inner_text() == "!"
    assert (page.evaluate("window.ran"), page.locator("img").count()) == (None, 0)


def test_many_files_open_on_a_sortable_overview(report_of):
    page = report_of(FIXTURES / "support-good.jsonl", BAD, FIXTURES / "formats")
    first = page.locator("#overview tbody button").first
    assert first.inner_text().endswith("support-bad.jsonl")
    page.get_by_role("button", name="Warnings").click()
    assert first.inner_text().endswith("support-good.jsonl")
    first.click()
    assert page.locator("#findings").inner_text() == "No findings."


def test_each_text_is_embedded_once(cli):
    prompt = prose(200)
    page = cli(
        "audit",
        save("a.jsonl", run_of(9, lambda n: prompt)),
        save("b.json", chat(user(prompt))),
        "--format",
        "html",
    ).stdout
    assert page.count(prompt) == 1
    assert "contains the transcript" in page
