"""The slides in real Chromium, on a projector and on a phone."""

import re
from importlib.resources import files

import pytest

from support import CLIPPED
from wekabridge import lecture, report
from wekabridge.lecture._wording import words

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
INSIDE = """part => {
    const [own, slide] = [part, part.closest('.slide')].map(e => e.getBoundingClientRect());
    return own.height > 100 && own.bottom <= Math.min(slide.bottom, innerHeight);
}"""


@pytest.fixture(scope="module")
def course():
    return lecture.give("roc", "en", None, None)


@pytest.fixture(scope="module")
def deck(course, tmp_path_factory):
    report.save_slides(lecture.slides_of(course), path := tmp_path_factory.mktemp("d") / "d.html")
    return path


@pytest.fixture
def at_the_sliders(deck, opened):
    page = opened(deck)
    page.keyboard.press("c")
    page.click(".contents >> text=try it")
    page.wait_for_selector(".current .sliders")
    return page


def place_of(page):
    return int(page.inner_text(".pager output").split()[0])


def test_slides_follow_the_keys_and_read_without_scripts(deck, opened):
    page = opened(deck)
    last = page.locator(".slide").count()
    moves = {"ArrowLeft": 1, "ArrowRight": 2, "Space": 3, "Shift+Space": 2, "End": last, "c": 2}
    for key, number in moves.items():
        page.keyboard.press(key)
        page.wait_for_selector(f".slide:nth-child({number})")
        assert page.locator(".slide:visible").count() == 1
    assert len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True))) == last
    assert opened(deck, java_script_enabled=False).locator(".slide:visible").count() == last


def test_the_keys_turn_the_page_after_a_click_on_any_control(at_the_sliders):
    page, place = at_the_sliders, place_of(at_the_sliders)
    for control in ("[name=threshold]", "[name=cost]", "[value=cheapest]", "[name=list]", "tbody"):
        for key in ("ArrowRight", "Space"):
            page.locator(f".current {control}").first.click()
            shown = page.inner_text(".sliders")
            page.keyboard.press(key)
            assert place_of(page) == place + 1, (control, key)
            page.click(".pager [data-move='-1']")
            assert (place_of(page), page.inner_text(".sliders")) == (place, shown)
    page.keyboard.press("Space")
    assert place_of(page) == place + 1


def test_a_slider_that_the_keyboard_led_to_keeps_the_arrows_until_escape(at_the_sliders):
    page, place = at_the_sliders, place_of(at_the_sliders)
    before = page.inner_text("[data-show=threshold]")
    for key in ("Tab", "ArrowRight"):
        page.keyboard.press(key)
    assert place_of(page) == place
    assert page.inner_text("[data-show=threshold]") != before
    for key in ("Escape", "ArrowRight"):
        page.keyboard.press(key)
    assert place_of(page) == place + 1


def test_950_mistakes_fit_on_the_slide(at_the_sliders):
    page = at_the_sliders
    page.click("[name=list]")
    page.fill("[name=threshold]", "0")
    assert page.locator("[data-list=alarms] tbody tr").count() == 950
    assert page.eval_on_selector(".mistakes", INSIDE)
    assert page.eval_on_selector(".current", "e => e.scrollHeight <= e.clientHeight + 1")
    page.locator("[data-list=alarms] tr").last.scroll_into_view_if_needed()
    assert page.eval_on_selector(".mistakes", INSIDE)


def test_a_phone_copies_wekas_line_and_finds_the_way_back(course, deck, opened):
    page = opened(deck, permissions=["clipboard-read", "clipboard-write"], **PHONE)
    for _ in range(page.locator(".slide").count()):
        assert page.evaluate(CLIPPED) == []
        page.tap(".pager [data-move='1']")
    page.tap(".current .copy")
    page.wait_for_selector(".current [aria-label=Copied]")
    assert (
        page.evaluate("navigator.clipboard.readText()") == course.lessons[0].runs[0].configuration
    )
    page.tap(".pager >> text=Contents")
    page.wait_for_selector(".current .contents")


def test_on_a_phone_the_mistakes_open_in_view(deck, opened):
    page = opened(deck, **PHONE)
    page.tap(".pager >> text=Contents")
    page.tap(".contents >> text=try it")
    page.tap("[name=list]")
    own, bar = (page.locator(part).bounding_box() for part in ("[data-list=misses]", ".pager"))
    assert 0 <= own["y"] < own["y"] + own["height"] <= bar["y"]


def test_every_word_of_the_controls_has_its_spanish():
    folder = files("wekabridge.report") / "templates"
    texts = "".join(file.read_text("utf-8") for file in folder.iterdir())
    said = {text for _, text in re.findall(r"""\b(?:say|told)\((["'])(.+?)\1\)""", texts)}
    labels = words("es")["labels"]
    assert said - set(labels) == {"Recall"}  # which is the Spanish word too
    for english in said - {"Recall"}:
        assert sorted(re.findall("{.*?}", labels[english])) == sorted(re.findall("{.*?}", english))
