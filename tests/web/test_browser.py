"""`habitus ui` in Chromium. Set SCREENSHOTS to a folder to keep a picture of each step."""

import json
import os
import shutil
import signal
from pathlib import Path

import pytest
from playwright.async_api import async_playwright, expect

from tests.support.command import finish, habitus, spawn
from tests.support.provider import Say, call
from tests.support.solver import choosing

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def url(provider, bank):
    habitus("init", "--name", "Maya Chen", "--model", "openai:test", "--mcp", bank.config)
    provider.respond = choosing(otherwise=provider.respond)
    process = spawn("ui", "--json")
    yield json.loads(process.stdout.readline())["url"]
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in finish(process).err


@pytest.mark.slow
@pytest.mark.parametrize(("device", "width", "height"), [("laptop", 1200, 800), ("phone", 375, 740)])
async def test_from_a_correction_to_a_changed_call_to_undo(url, provider, bank, device, width, height):
    async def look(step):
        assert await page.evaluate(
            "[...document.querySelectorAll('body, #scroller')].every(e => e.scrollWidth <= e.clientWidth)"
        )
        if folder := os.environ.get("SCREENSHOTS"):
            await page.screenshot(path=Path(folder, f"{device}-{step}.png"))

    async def say(text):
        await page.get_by_label("Message").fill(text)
        await page.keyboard.press("Enter")

    async def text_leo(news, step):
        provider.script = [call("send_text", to="Leo", message=news), Say(f"I told Leo: {news}")]
        await say(f"Text Leo: {news}")
        await expect(page.get_by_role("button", name="Yes")).to_be_visible()
        await look(step)
        await page.get_by_role("button", name="Yes").click()
        await expect(page.get_by_text(f"I told Leo: {news}")).to_be_visible()
        await expect(page.locator("body")).not_to_contain_class("busy")

    expect.set_options(timeout=30_000)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page, errors = await browser.new_page(viewport={"width": width, "height": height}), []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: errors.append(message.text))
        await page.goto(url)
        await text_leo("Running late.", "first")
        await say("You didn't sign that. Always end my texts with my first name.")
        await expect(page.get_by_text("Kept.")).to_be_visible()
        await text_leo("Here now.", "changed")
        for name in ("Journal", "Memory", "Approvals", "Rules"):
            await page.get_by_role("link", name=name).click()
            await expect(page.get_by_role("heading", name=name, exact=True)).to_be_visible()
            await look(name.lower())
        await page.get_by_text("Evidence").click()
        await expect(page.get_by_text("You said:")).to_be_visible()
        await expect(page.locator(".chart .count")).to_have_text("1")
        await page.get_by_role("button", name="Undo").click()
        await expect(page.get_by_text("No rules yet")).to_be_visible()
        await page.get_by_role("link", name="Chat").click()
        await text_leo(MARKUP, "undone")
        assert (await page.locator("img").count(), errors) == (0, [])
        await browser.close()
    assert [text["message"] for text in bank.received] == ["Running late.", "Here now. Maya", MARKUP]
