"""`report`, with its page in Chromium. A page that errs or makes a request fails its test."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from playwright.sync_api import Browser, Page, expect

import tiny
from browser import chromium
from harness import CANNOT_RUN, Repo
from runners.contract import TESTS_FAILED

REPORT = ".testsift/report.html"
Opener = Callable[..., Page]


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    with chromium() as launched:
        yield launched


@pytest.fixture
def open_report(browser: Browser) -> Iterator[Opener]:
    """Writes a repository's report with these flags, and opens it."""
    page = browser.new_page(offline=True, viewport={"width": 1280, "height": 800})
    troubles: list[str] = []
    page.on("pageerror", lambda error: troubles.append(str(error)))
    page.on("console", lambda message: troubles.append(message.text))
    page.on("request", lambda sent: sent.url.endswith(REPORT) or troubles.append(sent.url))

    def write_and_open(repo: Repo, *flags: str) -> Page:
        repo.testsift("report", *flags, check=True)
        assert str(repo.root.parent) not in repo.read(REPORT)
        page.goto((repo.root / REPORT).as_uri())
        return page

    yield write_and_open
    page.close()
    assert troubles == []


def names(page: Page, within: str) -> list[str]:
    return page.locator(f"{within} .row code").all_text_contents()


def open_by_search(page: Page, query: str, name: str) -> None:
    page.get_by_role("searchbox").fill(query)
    page.keyboard.press("Enter")
    expect(page.locator(".subject h3")).to_have_text(name)


def tile_area(page: Page, path: str) -> float:
    box = page.locator("#treemap").get_by_role("link", name=f"{path}:").bounding_box()
    assert box
    return box["width"] * box["height"]


def test_each_file_lists_what_select_gives_and_each_test_leads_back(
    pitfalls: Repo, open_report: Opener
) -> None:
    page = open_report(pitfalls)
    for path in pitfalls.git("ls-files").splitlines():
        verdict = pitfalls.select("--format", "json", path).json
        count = verdict["total"] if verdict["decision"] == "all" else verdict["changes"][0]["count"]
        assert page.evaluate("path => fileByPath.get(path).cost.tests", path) == count, path

    costliest = names(page, "#detail")[0]
    open_by_search(page, costliest.upper(), costliest)
    test = names(page, "#detail")[0]
    page.locator("#detail a.row").first.click()
    expect(page.locator(".subject h3")).to_have_text(test)
    assert costliest in names(page, "#detail")
    page.go_back()
    expect(page.locator(".subject h3")).to_have_text(costliest)


def test_a_map_alone_gives_test_counts_and_empty_states(repo: Repo, open_report: Opener) -> None:
    tiny.start(repo, files={"tool.py": "print(1)\n"})
    page = open_report(repo)
    expect(page.locator("#impact-lead")).to_contain_text("The map has no durations")
    assert tile_area(page, "src/a.x") / tile_area(page, "src/b.x") == pytest.approx(2, rel=0.1)
    assert names(page, "#untested") == ["tool.py"]
    empty = page.locator(".empty strong").all_text_contents()
    assert empty == ["No selection yet", "No shadow run yet", "No history yet"]

    repo.edit("src/b.x", "two", "2")
    page = open_report(repo)
    expect(page.locator(".verdict")).to_contain_text("Run 1 of 3 tests")
    assert names(page, "#selection") == ["src/b.x", *tiny.B]
    expect(page.locator("#selection .row").first).to_contain_text("The tests that touched it")


def test_a_manifest_costs_its_own_suite(repo: Repo, open_report: Opener) -> None:
    suites = [{"name": name, "runner": "pytest", "root": name, "depends_on": []} for name in "ab"]
    coverage = {f"{name}/test_it.py::test_{name}": [f"{name}/it.py"] for name in "ab"}
    files = {f"{suite}/{name}": "" for suite in "ab" for name in ("it.py", "test_it.py")}
    repo.start(files | {"a/pytest.ini": "", ".testsift.json": json.dumps({"suites": suites})})
    repo.build_json(coverage)
    repo.write({"a/pytest.ini": "[pytest]\n"})
    page = open_report(repo)
    expect(page.locator(".verdict strong")).to_have_text("Run everything in a")
    open_by_search(page, "a/pytest.ini", "a/pytest.ini")
    assert names(page, "#detail") == ["a/test_it.py::test_a"]


def test_hostile_names_stay_text(tmp_path: Path, open_report: Opener) -> None:
    shown = {
        "</script><img src=x onerror=alert(1)>.py": "</script><img src=x onerror=alert(1)>.py",
        "<!-- script --><!--<script>.py": "<!-- script --><!--<script>.py",
        "\"'&amp;%zz#+\\.py": "\"'&amp;%zz#+\\.py",
        "__proto__/new\nline\u202e.py": "__proto__/new\\x0aline\\u202e.py",
    }
    repo = Repo(tmp_path / "<b>repo")
    repo.start(dict.fromkeys([*shown, os.fsdecode(b"bad\xff.py")], "x = 1\n"))
    repo.build_json({f"test {path}".replace("\n", " "): [path] for path in shown})
    repo.write(dict.fromkeys(shown, "x = 2\n"))
    page = open_report(repo)

    expect(page.locator("#project")).to_have_text("<b>repo")
    assert names(page, "#untested") == ["bad\ufffd.py"]
    assert set(names(page, "#selection")) >= set(shown.values())
    for path, text in shown.items():
        open_by_search(page, path[:9], text)
        page.locator("#detail a.row").click()
        expect(page.locator(".subject h3")).to_contain_text("test ")
        assert text in names(page, "#detail")
    assert page.locator("img, b").count() == 0
    assert page.locator("script").count() == 2


def test_a_large_folder_works_by_keyboard_on_a_narrow_screen(
    repo: Repo, open_report: Opener
) -> None:
    paths = [f"src/{folder}/{'long_' * 20}{number}.x" for folder in "ab" for number in range(600)]
    repo.start(dict.fromkeys(paths, ""))
    repo.build_json({f"test {n}": [path] for n, path in enumerate(paths)} | {"more": [paths[0]]})
    page = open_report(repo)
    page.set_viewport_size({"width": 340, "height": 700})
    page.reload()
    assert page.locator(".tile").count() < 20

    page.get_by_role("link", name="All files", exact=True).focus()
    for key in ("Tab", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#crumbs a")).to_have_count(3)
    expect(page.locator(".tile:focus")).to_have_count(1)
    page.locator("#detail .more").press("Enter")
    assert len(names(page, "#detail")) == 140

    page.keyboard.press("/")
    page.keyboard.type("b/ _599")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator(".subject h3")).to_have_text(paths[-1])
    expect(page.locator(".subject h3")).to_be_in_viewport()
    assert page.evaluate("() => document.documentElement.scrollWidth") == 340


# The map is not told that test_secret reads quick.txt, and the source does not spell its name.
PROJECT_WITH_A_SECRET = {
    "pytest.ini": "[pytest]\n",
    "quick.txt": "good",
    "slow.txt": "good",
    "test_all.py": """\
import os, time, pytest

def read(name):
    return open(f"{name}.txt").read()

def test_quick():
    assert read("quick")

def test_secret():
    time.sleep(0.3)
    assert read("slow") and "good" in read("quick")

@pytest.mark.parametrize("_", ["</script>"])
def test_moody(_):
    assert "MOODY" not in os.environ
""",
}
SECRET = "test_all.py::test_secret"
MOODY = "test_all.py::test_moody[</script>]"


def test_the_history_gives_durations_a_miss_and_a_flaky_test(
    repo: Repo, open_report: Opener
) -> None:
    repo.start(PROJECT_WITH_A_SECRET)
    repo.build_json(
        {"test_all.py::test_quick": ["quick.txt"], MOODY: ["quick.txt"], SECRET: ["slow.txt"]}
    )
    repo.write({"quick.txt": "still good"})
    repo.testsift("run", "--shadow", check=True)
    page = open_report(repo)
    expect(page.locator("#shadow .empty strong")).to_have_text("No failure seen yet")
    expect(page.locator("#flaky .empty strong")).to_have_text("No flaky test seen")
    assert tile_area(page, "slow.txt") > tile_area(page, "quick.txt")
    page.get_by_role("radio", name="Tests").check()
    assert tile_area(page, "slow.txt") < tile_area(page, "quick.txt")

    assert repo.testsift("run", "--shadow", env={"MOODY": "1"}).code == TESTS_FAILED
    repo.write({"quick.txt": "bad"})
    assert repo.testsift("run", "--shadow").code == TESTS_FAILED
    repo.git("restore", ".")
    page = open_report(repo)
    expect(page.locator("#summary")).to_contain_text("1 of 21 missed in 2 measured changes")
    assert names(page, "#shadow")[0] == SECRET
    assert page.locator(".column .missed").count() == page.locator(".column .caught").count() == 1
    assert names(page, "#flaky") == [MOODY]
    expect(page.locator(".verdict")).to_contain_text("From the run of")
    assert names(page, "#selection") == ["quick.txt"]


def test_the_page_is_no_change_and_overwrites_nothing_through_a_link(mapped: Repo) -> None:
    (mapped.root / REPORT).symlink_to("../README.md")
    assert REPORT in mapped.testsift("report", check=True).err
    assert mapped.git("status", "--porcelain") == ""
    mapped.testsift("report", "--output", "../out/page.html", check=True)
    assert "default-src 'none'" in mapped.read("../out/page.html")


def test_only_a_named_base_must_exist(mapped: Repo) -> None:
    assert mapped.testsift("report", "--since", "nowhere").code == CANNOT_RUN
    mapped.git("checkout", "--quiet", "--orphan", "unrelated")
    mapped.commit()
    result = mapped.testsift("report", check=True)
    assert "leaves out the checkout's change" in result.err


def test_without_a_map_it_says_how_to_make_one(repo: Repo) -> None:
    repo.start(tiny.FILES)
    result = repo.testsift("report")
    assert (result.code, "testsift record" in result.err) == (CANNOT_RUN, True), str(result)
    assert not (repo.root / REPORT).exists()
