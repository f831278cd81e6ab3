import shutil

import pytest
from spacy import displacy
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from spacy_defx.writers import render

playwright = pytest.importorskip("playwright.sync_api")
BOXES = "all => all.map(element => element.getBoundingClientRect().toJSON())"


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("needs Chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a page, which must neither fail nor ask for anything."""
    page, file, trouble = browser.new_page(offline=True), tmp_path / "page.html", []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda request: request.url == file.as_uri() or trouble.append(request.url))

    def open_page(*results, html=None):
        file.write_text(html or "".join(render("html", results)), "utf-8")
        page.goto(file.as_uri())
        return page

    yield open_page
    page.close()
    assert not trouble


def assert_stacked(bars):
    """Two tokens, each with the outer term's bar and, below it, an inner term's."""
    outer_left, inner_left, outer_right, inner_right = bars
    assert outer_left["top"] == outer_right["top"]
    assert outer_left["bottom"] < inner_left["top"] == inner_right["top"]


def test_a_symbol_leads_to_the_definition_in_force(show, english):
    page = show(english)
    mentions = page.locator("main .symbol", has_text="q")
    for index, meaning in [(1, "heat flux"), (3, "electric charge")]:
        page.fill("#search", "speed")
        mentions.nth(index).click()
        playwright.expect(page.locator(":target .text")).to_have_text(meaning)
        playwright.expect(page.locator(":target")).to_be_in_viewport()


def test_equations_are_typeset_and_linked(show, english):
    page = show(english)
    assert page.locator(".display .fraction sub").all_text_contents() == ["c", "max"]
    page.locator(".display .symbol").first.click()
    playwright.expect(page.locator(":target .text")).to_have_text("cutting speed")


def test_search_and_links_to_terms(show, english, japanese):
    page = show(english, japanese)
    page.fill("#search", "切削速")
    assert page.locator(".entry:visible .text").all_text_contents() == ["切削速度"]
    assert page.locator("#terms .text:visible").all_text_contents() == ["速度", "切削速度"]
    page.locator("#glossary .chips").get_by_text("切削", exact=True).click()
    playwright.expect(page.locator("#terms :target .text")).to_be_visible()
    page.fill("#search", "XI")
    assert page.locator(".entry:visible .name").all_text_contents() == ["ξ"]


def test_japanese_terms_stack_without_spaces(show, make):
    page = show(make("高い切削速度で削る。", terms=["切削速度", "切削", "速度"], lang="ja"))
    assert page.text_content(".paragraph") == "高い切削速度で削る。"
    bars = page.eval_on_selector_all(".bar", BOXES)
    assert_stacked(bars)
    assert bars[0]["right"] == pytest.approx(bars[2]["left"], abs=0.5)


def test_stock_displacy_stacks_nested_terms(show):
    doc = Doc(Vocab(), words=["切削", "速度", "を", "上げる"], spaces=[False] * 4)
    doc.spans["terms"] = [Span(doc, 0, 2, "TERM"), Span(doc, 0, 1, "TERM"), Span(doc, 1, 2, "TERM")]
    page = show(html='<meta charset="utf-8">' + displacy.render(doc, style="span", options={"spans_key": "terms"}))
    assert_stacked(page.eval_on_selector_all(".spans > span > span:not(:has(span))", BOXES))


def test_text_stays_text(show, make):
    text = '"><img src=x></script>{0}{{1}}&amp;'
    page = show(make(f"${text}$ {text}", {text: [(text, text)]}, [text], name=text, lang=text, label=text))
    assert page.locator("img").count() == 0
    assert page.title() == page.text_content(".meaning .text") == page.text_content(".start > span:not(:empty)") == text


def test_every_link_has_a_target(show, jumbled):
    page = show(*jumbled)
    broken = "all => all.map(link => link.hash).filter(hash => !document.getElementById(hash.slice(1)))"
    assert page.eval_on_selector_all("a[href]", broken) == []
    assert page.locator("body > main > article").count() == len(jumbled)
