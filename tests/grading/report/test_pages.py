"""The pages in a real browser, with no network."""

import csv
import shutil

import pytest

from octave_port.resources import REFERENCE_DIRECTORY
from tests.grading.solutions import python

MARKUP = "<img src=x onerror=document.title='ran'>"


@pytest.fixture(scope="module")
def page(missing):
    from playwright.sync_api import sync_playwright

    executable = shutil.which("chromium") or missing("chromium is not installed")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=executable).new_page(offline=True)
        problems = []
        page.on("pageerror", lambda error: problems.append(error))
        page.on(
            "request",
            lambda request: request.is_navigation_request() or problems.append(request.url),
        )
        yield page
        assert not problems


def test_overview_sorts_the_grid_and_counts_mistakes(page, example_output_directory):
    page.goto((example_output_directory / "index.html").as_uri())
    scores = page.locator("#grid tbody td:nth-of-type(2)")
    page.get_by_role("button", name="Score").click()
    assert scores.all_inner_texts() == ["review", "30", "46", "50", "52", "60"]
    page.get_by_role("button", name="Score").click()
    assert scores.first.inner_text() == "60"
    count, cause, *_ = page.locator("#mistakes tr").nth(1).locator("td").all_inner_texts()
    assert (count, "population" in cause) == ("2", True)


def test_grid_cell_opens_the_code_side_by_side_with_both_curves(page, example_output_directory):
    page.goto((example_output_directory / "index.html").as_uri())
    page.get_by_role("link", name="failed 7").first.click()
    section = page.locator(":target")
    reference, student = section.locator(".code pre").all()[:2]
    assert "function [theta, J_history]" in reference.inner_text()
    assert "def gradientDescent" in student.inner_text()
    left, right = reference.bounding_box(), student.bounding_box()
    assert left["y"] == right["y"]
    assert left["x"] + left["width"] <= right["x"]
    assert len({line.get_attribute("points") for line in section.locator("polyline").all()}) == 2
    assert not page.locator("#grid").is_visible()
    page.get_by_role("link", name="The class").click()
    assert page.locator("#grid").is_visible()


def test_feedback_page_discloses_no_reference_and_no_other_submission(
    page, example_output_directory
):
    feedback_path = example_output_directory / "feedback" / "student-04.html"
    page.goto(feedback_path.as_uri())
    text = page.locator("body").text_content()
    assert all(
        fragment in text for fragment in ["before the update", "Expected", "Yours", "num_iters"]
    )
    lines = [
        line.strip()
        for path in REFERENCE_DIRECTORY.glob("*.m")
        for line in path.read_text().splitlines()
    ]
    assert not [line for line in lines if len(line) > 12 and line in text]
    assert feedback_path.read_text().count("student-0") == feedback_path.read_text().count(
        "student-04"
    )
    assert not page.locator("a").count()


def test_markup_in_names_code_and_messages_is_escaped(
    page, grade, create_output_directory, monkeypatch
):
    monkeypatch.setattr("octave_port.report.grading.pages.SUBMISSIONS_PER_PAGE", 1)
    output_directory, files = (
        create_output_directory(),
        python("computeCost", f'# </pre>{MARKUP}\nraise ValueError("{MARKUP}")'),
    )
    grade({MARKUP: files, "=1+1": files}, "--only", "computeCost", out=output_directory)
    pages = list(output_directory.rglob("*.html"))
    assert len(pages) == 4
    for path in pages:
        page.goto(path.as_uri())
        assert MARKUP in page.locator("body").text_content()
        assert not page.locator("img").count()
    page.goto((output_directory / "index.html").as_uri())
    page.locator("#grid").get_by_role("link", name="=1+1").click()
    page.wait_for_url("**/submissions-2.html*")
    assert page.locator(":target h2").inner_text() == "=1+1: 0 of 10"
    rows = list(csv.reader((output_directory / "grades.csv").read_text().splitlines()))
    assert [row[0] for row in rows[1:]] == [MARKUP, "'=1+1"]
