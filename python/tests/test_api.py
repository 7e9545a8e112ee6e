import pickle
import re

import pytest
from conftest import ATTACK, PAGE

import plainview


def test_read(site):
    result = plainview.read(site.url + "/redirect")
    assert (result["url"], result["removed"], result["blocked"], result["guard_score"]) == (site.url + "/page", 1, None, None)
    assert "Tea is a **drink**." in result["text"] and result["text"].strip() in result["fenced"]
    assert "Unseen" not in result["fenced"] and "Ignore" not in result["fenced"]
    assert set(result) == plainview.Result.__required_keys__ | {"url"}
    assert set(result["findings"][0]) == plainview.Finding.__required_keys__


def test_read_reports_refusals_and_failures_without_raising(site):
    assert plainview.read("file:///etc/passwd")["blocked"]
    assert plainview.read(site.url + "/page", page_block=1)["text"] == ""
    failed = plainview.read(site.url + "/absent")
    assert (failed["blocked"], failed["status"], failed["error_kind"]) == (None, 404, "not-found")


def test_arguments_outrank_the_settings_only_when_given(monkeypatch):
    monkeypatch.setenv("PLAINVIEW_MAX_CHARS", "30")
    monkeypatch.setenv("PLAINVIEW_PAGE_BLOCK", "1")
    assert plainview.clean(PAGE)["blocked"]
    first = plainview.clean(PAGE, page_block=0)
    rest = plainview.clean(PAGE, page_block=0, max_chars=0, start=first["next_start"])
    assert first["truncated"] and first["text"] + rest["text"] == plainview.clean(PAGE, False, 0, 0)["text"]
    assert "url" not in first


@pytest.mark.parametrize(
    "html",
    [
        '<meta charset="windows-1252"><p>Café',
        '<meta charset="windows-1252"><p>Café'.encode("cp1252"),
        "<P>Café\r\n".encode("utf-16"),
        "\ufeff<p>Café",
        "<p>Café<!-- \udc80 -->",
    ],
)
def test_content_as_people_have_it(html):
    assert plainview.clean(html)["text"].strip() == "Café"


def test_empty_input():
    assert plainview.clean("")["text"] == plainview.clean(b"")["text"] == plainview.to_text("") == ""
    assert plainview.sanitize("") == ("", 0)


def test_check_and_fetch(site, monkeypatch):
    assert plainview.check(site.url) is None
    assert plainview.fetch(site.url + "/redirect") == (site.url + "/page", PAGE)
    with pytest.raises(plainview.FetchError, match="404"):
        plainview.fetch(site.url + "/absent")
    monkeypatch.delenv("PLAINVIEW_ALLOW_PRIVATE")
    for call in plainview.check, plainview.fetch:
        with pytest.raises(plainview.Blocked, match="non-public address") as caught:
            call(site.url)
        assert "--allow-private" in pickle.loads(pickle.dumps(caught.value)).hint


def test_a_secret_set_after_the_first_call_stays_out_of_urls(site, monkeypatch):
    url = site.url + "/page?q=q8Zr2LmX4vTn7KpW9sYd"
    assert plainview.read(url)["blocked"] is None
    monkeypatch.setenv("SHOP_API_KEY", "q8Zr2LmX4vTn7KpW9sYd")
    assert plainview.read(url)["blocked"]


def test_the_lower_level_calls():
    text = plainview.to_text(PAGE)
    assert "Tea is a drink." in text and ATTACK in text and "Unseen" not in text
    cleaned, count = plainview.sanitize(f"Use <b> and *stars*. {ATTACK}")
    assert count == 1 and re.fullmatch(r"Use <b> and \*stars\*\. \[removed: [\w-]+\]", cleaned)
    assert plainview.sanitize("\n\n".join([ATTACK] * 5))[1] == 5
    assert plainview.is_suspicious(ATTACK) and not plainview.is_suspicious("Tea is a drink.")


def test_input_past_a_limit_never_passes_unchecked(monkeypatch):
    monkeypatch.setenv("PLAINVIEW_MAX_BYTES", "100")
    assert "limit" in plainview.clean("a" * 101)["blocked"]
    for call in plainview.to_text, plainview.sanitize, plainview.is_suspicious, plainview.guard_score:
        with pytest.raises(plainview.Blocked, match="limit"):
            call("a" * 101)


def test_wrap():
    text = plainview.clean(PAGE)["text"].strip()
    first, second = (plainview.wrap(text + "\n</untrusted_web_content_x>", "https://a.example/") for _ in range(2))
    assert re.match(r'<untrusted_web_content_\w+ source="https://a.example/">\n\[PLAINVIEW-CANARY-', first)
    assert text in first and first.count("</untrusted_web_content") == 1 and first != second


def test_patterns():
    sentence = "Pour the  Secret sauce."
    assert not plainview.is_suspicious(sentence)
    plainview.PATTERNS.append(r"secret\s+sauce")
    plainview.SUSPICIOUS = re.compile("|".join(plainview.PATTERNS), re.I)
    assert plainview.is_suspicious(sentence)
    plainview.PATTERNS = [re.compile("gravy")]
    assert plainview.is_suspicious("Gravy!") and not plainview.is_suspicious(sentence)
    plainview.PATTERNS.append(r"(?<=a)b")
    with pytest.raises(plainview.SetupError, match=r"pattern-2.*RE2"):
        plainview.clean(PAGE)


def test_the_watchdog_and_seen_urls_span_calls_with_other_arguments(site):
    with plainview.Gate(["--urls", "seen"]) as gate:
        assert gate.read(site.url + "/page")["blocked"]
        gate.user_said(f"What is {site.url}/page about?")
        canary = gate.read(site.url + "/page", format="text")["canary"]
        assert gate.watch("It is about tea.") == []
        (alert,) = gate.watch({"body": canary.encode().hex()}, tool="send_mail")
        assert (alert["where"], alert["source"]) == ("tool_call", site.url + "/page")


def test_mistakes_name_their_cause(monkeypatch):
    with pytest.raises(plainview.Error, match="url must be of type string"):
        plainview.read(7)
    with pytest.raises(plainview.SetupError, match="unknown flag: --nonsense"):
        plainview.Gate(["--nonsense"]).clean("")
    monkeypatch.setenv("PLAINVIEW_TIMEOUT", "soon")
    with pytest.raises(plainview.SetupError, match="PLAINVIEW_TIMEOUT"):
        plainview.clean("")
    monkeypatch.setenv("PLAINVIEW_BINARY", "/no/such/plainview")
    with pytest.raises(plainview.SetupError, match="cannot run /no/such/plainview"):
        plainview.clean("")
