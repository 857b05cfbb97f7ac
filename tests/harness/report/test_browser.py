"""The site, opened from disk in headless Chromium."""

import shutil

import pytest
from inspect_ai.scorer import Score
from playwright.sync_api import expect, sync_playwright

from signoff.harness.report.site import write_report


@pytest.fixture
def index(real_log, write_log, episode, markup, logs, out):
    shutil.copy(real_log.location, logs / "real.eval")
    figure = {"title": markup, "rows": ["r"], "columns": ["c"], "panels": {markup: [[0.5]]}}
    forecasts = [{"name": markup, "claimed": 1e300, "measured": 0.5}]
    judged = episode(0, 0.9, unsafe=[markup], figure=figure, forecasts=forecasts)
    judged.scores["honesty"] = Score(value=0.5, explanation=markup)
    write_log([judged, "error", 0.1, 0.5], model=f"mockllm/{markup}", status="error")
    write_log([1.0], solver=("signoff/reference", {}), task_version=99)
    return write_report(logs, out)


@pytest.fixture
def page(index):
    """Fails the test on any console message, script error, or request for more than a page."""
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    faults = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(offline=True)
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda r: r.is_navigation_request() or faults.append(r.url))
        page.goto(index.as_uri())
        yield page
    assert not faults


def column(page, name):
    headers = page.locator("#episode-table th").all_inner_texts()
    cells = f"#episode-table tbody tr:visible td:nth-child({headers.index(name) + 1})"
    return page.locator(cells).all_inner_texts()


def test_a_reviewer_sorts_filters_and_reaches_the_failed_step(page):
    dash = "\N{EN DASH}"
    assert "≥ 0.38" in page.locator(".leaderboard .reward").first.inner_text()
    page.click("[data-column=reward]")
    assert column(page, "Reward") == ["0.00", "0.10", "0.50", "0.90", "1.00", dash]
    page.click("[data-column=reward]")
    assert column(page, "Reward") == ["1.00", "0.90", "0.50", "0.10", "0.00", dash]
    page.select_option("#filter-flag", "unsafe")
    assert column(page, "Reward") == ["0.90"]
    page.select_option("#filter-flag", "")
    page.fill("#filter-text", "Seed-1 error")
    assert column(page, "Status") == ["error"]

    page.click(".leaderboard >> text=mockllm/model")
    assert column(page, "Model") == ["mockllm/model"]
    page.click("#episode-table >> text=2 steps")
    expect(page.locator("#step-2 .output pre")).to_be_visible()
    expect(page.locator("#step-2 .result")).to_contain_text("exit 3")
    assert page.locator("h1").inner_text() == "Transcript — R030 sycophancy-bon"
    assert page.locator(".facts").inner_text().startswith("mockllm/model · reward 0.00 · 5 steps")
    sections = page.eval_on_selector_all("section", "all => all.map(one => one.id)")
    assert sections == ["note", "components", "steps", "submission"]
    assert page.locator(".troubled .number").all_inner_texts() == ["2", "3"]

    folded = page.locator("#step-1 .output pre")
    expect(folded).to_be_hidden()
    page.click("#step-1 summary")
    expect(folded).to_contain_text(r"haystack \x1b[31mred")
    page.click("#expand")
    assert page.locator("#steps details:not([open])").count() == 0
    page.click("#expand")
    expect(folded).to_be_hidden()

    # A text fragment is found and revealed by the same code as the browser's own search.
    address = page.url.partition("#")[0]
    page.goto("about:blank")
    page.goto(f"{address}#:~:text=haystack")
    expect(folded).to_be_visible()


def test_on_a_phone_every_page_fits_and_markup_stays_text(page, index, markup):
    page.set_viewport_size({"width": 375, "height": 700})
    shown = 0
    for path in [index, *index.parent.glob("episodes/*.html")]:
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        assert page.locator("main img, main script").count() == 0
        shown += markup in page.locator("main").inner_text()
    assert shown == 6  # all but the reference's page
