"""One session in the one-file editor, in Firefox and WebKitGTK, driven by Selenium."""

import base64
import os
import shutil
import signal
import socket
import subprocess
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.common.utils import free_port
from selenium.webdriver.support.expected_conditions import visibility_of_element_located
from selenium.webdriver.support.ui import WebDriverWait

import civtools
from tests.browsing import needs_pyodide

pytestmark = needs_pyodide

READ_DOWNLOAD = """
const [link, done] = arguments;
fetch(link.href).then((reply) => reply.blob()).then((blob) => {
  const reader = new FileReader();
  reader.onload = () => done(reader.result.split(",")[1]);
  reader.readAsDataURL(blob);
});"""


def needs(*programs):
    is_here = all(map(shutil.which, programs))
    return pytest.mark.skipif(not is_here, reason=f"it needs {' and '.join(programs)}")


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr")
    options.add_argument("-headless")
    service = webdriver.FirefoxService(shutil.which("geckodriver"))
    with webdriver.Firefox(options, service) as driver:
        yield driver


@contextmanager
def webkit():
    port = free_port()
    command = ["xvfb-run", "-a", "dbus-run-session", "WebKitWebDriver", f"--port={port}"]
    with subprocess.Popen(command, start_new_session=True) as process:
        try:
            waiting = WebDriverWait(("127.0.0.1", port), 30, ignored_exceptions=[OSError])
            waiting.until(socket.create_connection).close()
            options = webdriver.WebKitGTKOptions()
            with webdriver.Remote(f"http://127.0.0.1:{port}", options=options) as driver:
                yield driver
        finally:
            os.killpg(process.pid, signal.SIGTERM)


class Page:
    def __init__(self, driver):
        self.driver = driver

    def find(self, path):
        waiting = WebDriverWait(self.driver, 120, poll_frequency=0.1)
        whole_path = f"//body[@aria-busy='false']{path}"
        return waiting.until(visibility_of_element_located((By.XPATH, whole_path)))

    def press(self, text):
        self.find(f"//*[self::button or @role='button'][contains(., '{text}')]").click()

    def download(self, name):
        link = self.find(f"//a[@download='{name}']")
        return base64.b64decode(self.driver.execute_async_script(READ_DOWNLOAD, link))


@pytest.mark.parametrize(
    "start",
    [
        pytest.param(firefox, marks=needs("firefox-esr", "geckodriver")),
        pytest.param(webkit, marks=needs("WebKitWebDriver", "xvfb-run", "dbus-run-session")),
    ],
)
def test_an_edit_and_a_civil_war(start, one_file, demo):
    with start() as driver:
        driver.set_window_size(1300, 850)
        driver.get(one_file)
        page = Page(driver)
        page.press("Open the sample")
        page.press("Game")
        page.press("Greeks")
        page.find("//input[@aria-label='Gold']").send_keys(Keys.END, Keys.BACKSPACE * 5, "900")
        page.press("Civil war")
        page.press("Athens (Greeks)")
        page.press("Replay its capture")
        page.press("Keep this result")
        page.find("//button[@id='to-save']").click()
        saved = [page.download(f"CIVIL0.{suffix}") for suffix in ("SVE", "MAP")]
    wanted = civtools.replay(civtools.patch(demo, ["Greeks.gold=900"]).after, "Athens").after
    assert saved == [wanted.sve_bytes(), wanted.map_bytes()]
