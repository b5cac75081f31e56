"""Opens the reports in Chromium, and checks what it draws."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from support import Database

MARKUP = """</title></svg>"'><img src=x onerror=alert(1)><script>alert(1)</script> &amp; %s \\1 @."""
ELEMENTS = """html head meta title style body header main footer section h1 h2 h3 p div span strong dl dt dd ul li table
              thead tbody tr th td mark i b svg g line polyline circle text""".split()


class Browser:
    def __init__(self, driver: Any, folder: Path) -> None:
        self.driver, self.folder = driver, folder

    def open(self, database: Database, call: str) -> None:
        """Also checks what holds for every report."""
        page = self.folder / "report.html"
        page.write_text(database.run(f"SELECT kgpredict.{call}"), encoding="utf-8")
        self.driver.get(page.as_uri())
        for width in 400, 1200:
            metrics = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
            self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
            assert self.each("html", "e.scrollWidth - e.clientWidth") == [0], "the page scrolls sideways"
        assert set(self.each("*", "e.localName")) <= set(ELEMENTS)
        assert self.driver.get_log("browser") == [], "something failed to parse, or tried to load"
        inside = """(b => b.left >= s.left && b.right <= s.right && b.top >= s.top && b.bottom <= s.bottom)(
                    (s = e.closest('svg').getBoundingClientRect(), e.getBoundingClientRect()))"""
        assert all(self.each("polyline, circle, svg text", inside)), "a chart is cut off"

    def each(self, selector: str, expression: str = "e.innerText") -> list[Any]:
        script = f"return [...document.querySelectorAll(arguments[0])].map(e => {expression})"
        return list(self.driver.execute_script(script, selector))

    def lines(self, chart: int, kind: str = "series1") -> list[Any]:
        """The points of some lines, in the units of a plot 440 wide and 210 high, with y from the bottom."""
        selector = f"section:nth-of-type({chart}) .{kind} polyline"
        return self.each(selector, "[...e.points].map(p => [p.x, 210 - p.y])")

    def rows(self, section: int) -> list[Any]:
        return self.each(f"section:nth-of-type({section}) tbody tr", "[...e.cells].map(c => c.innerText.trim())")


@pytest.fixture(scope="module")
def browser(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Browser]:
    options: Any = webdriver.ChromeOptions()
    for flag in "headless", "disable-gpu", "disable-background-networking", "disable-component-update", "disable-sync":
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    driver = webdriver.Chrome(service=Service(shutil.which("chromedriver") or "chromedriver"), options=options)
    yield Browser(driver, tmp_path_factory.mktemp("pages"))
    driver.quit()


def test_review(browser: Browser, sample: Database) -> None:
    sample.run("SELECT FROM kgpredict.cal_start('sea', 'documents', 'ship at sea')")
    browser.open(sample, "cal_report('sea')")
    assert browser.each("h2") == ["Gain curve", "Stopping test", "Reviewers", "Keywords", "What was found"]
    assert browser.each("svg") == [] and browser.each(".warn strong")[0].startswith("Go on")

    sample.run("""DO $$ BEGIN FOR i IN 1..39 LOOP
        PERFORM kgpredict.cal_judge('sea', item, item IN (TABLE sea_films), (ARRAY['bo', 'ann', 'ann'])[i % 3 + 1])
        FROM kgpredict.cal_next('sea', 10); END LOOP; END $$""")
    browser.open(sample, "cal_report('sea', max_rows => 5)")
    assert browser.each(".good strong")[0].startswith("You can stop")
    assert browser.each("dt + dd")[:3] == ["41", "390", "10"]
    (gain,) = browser.lines(1)
    assert gain[0] == [0, 0] and gain[-1] == pytest.approx([440 * 390 / 400, 210 * 41 / 50], abs=0.1)
    (p_values,), (thresholds,) = browser.lines(2), browser.lines(2, "guide")
    assert p_values[0][1] > thresholds[0][1] and p_values[-1][1] < thresholds[-1][1]
    assert [row[:2] for row in browser.rows(3)] == [["ann", "260"], ["bo", "130"]]
    assert "ship" in browser.each(".tags li")
    assert len(browser.rows(5)) == 5 and "These are the first 5 of 41." in browser.each(".note")


def test_model(browser: Browser, trained: Database) -> None:
    browser.open(trained, "model_report('films')")
    assert browser.each("h2") == ["Loss", "Calibration", "Accuracy by relation", "Options"]
    assert browser.each("dt + dd")[:2] == ["438", "1,621"]
    (losses,) = browser.lines(1)
    assert len(losses) == int(trained.run("SELECT max(epoch) FROM kgp.training_history WHERE phase = 'graph'"))
    assert losses[0][1] > losses[-1][1]
    (calibration,) = browser.lines(2)
    shares = trained.run("SELECT share_correct FROM kgp.model_calibration ORDER BY probability").split()
    assert [y / 210 for _, y in calibration] == pytest.approx([float(share) for share in shares], abs=0.001)
    assert sorted(row[0] for row in browser.rows(3)[:4]) == ["country", "director", "genre", "studio"]
    recalls = [float(row[3].rstrip("%")) / 100 for row in browser.rows(3) if row[3]]
    widths = browser.each("td:nth-child(4) i", "e.offsetWidth / e.parentNode.offsetWidth")
    assert widths == pytest.approx(recalls, abs=0.02)

    trained.run("""SELECT FROM kgpredict.train('graph', 'triples', options => '{"epochs": 1}')""")
    browser.open(trained, "model_report('graph')")
    assert len(browser.each("svg")) == len(browser.each("circle")) == 1 and browser.each("table") == []


def test_users_text_stays_text(browser: Browser, sample: Database) -> None:
    text = f"$text${MARKUP}$text$"
    name = f"'kgp.' || {text}"
    sample.run(f"""
        SET search_path = public, kgpredict;
        CREATE VIEW graph AS SELECT head, {text} AS relation, tail FROM triples WHERE relation = 'genre';
        SELECT FROM train({name}, 'graph', 'TABLE documents LIMIT 40', options => '{{"epochs": 2}}');
        CREATE TABLE texts AS SELECT {text} AS doc_id, {text} || ' in ' || repeat('x', 300) AS body;
        CREATE TABLE spans AS SELECT doc_id, m.* FROM texts, LATERAL (
            VALUES (0, length(doc_id), doc_id), (length(body) - 300, length(body), 'x')
        ) m (start_char, end_char, entity);
        SELECT FROM trr_start({name}, 'texts', 'spans', {text}, ARRAY[{text}]);
        SELECT cal_add_pair({name}, {text}, 'x', true, {text}), cal_add_pair({name}, 'x', 'not linked');
        SELECT FROM cal_start('topic', 'texts', {text});
        SELECT cal_judge('topic', {text}, true, {text})""")

    browser.open(sample, f"model_report({name})")
    assert browser.each("h1") == [MARKUP] and browser.rows(3)[0][0] == MARKUP
    assert browser.driver.title == f"{MARKUP}: Model"
    browser.open(sample, f"cal_report({name})")
    assert browser.each("h1") == browser.each(".tags li") == browser.each("mark.head") == [MARKUP]
    assert MARKUP in browser.each("header")[0] and MARKUP in [row[0] for row in browser.rows(3)]
    assert browser.rows(5)[0][::3] == [MARKUP, MARKUP] and browser.rows(5)[1] == ["x", "not linked", "", ""]
    browser.open(sample, "cal_report('topic')")
    assert MARKUP in browser.each("header")[0] and browser.rows(5)[0][1].startswith(MARKUP)
