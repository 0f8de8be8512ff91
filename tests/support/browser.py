"""Headless Chromium, for pages that must work offline."""

import os
import shutil
import subprocess

import pytest


def page_after_scripts(page, profile):
    """The page's HTML once its scripts have run."""
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not chromium:
        pytest.skip("Chromium is not on PATH")
    quiet = "no-first-run disable-background-networking disable-component-update disable-sync disable-quic"
    flags = ["--headless", "--disable-gpu", f"--user-data-dir={profile}", *(f"--{f}" for f in quiet.split())]
    flags += ["--host-resolver-rules=MAP * ~NOTFOUND", "--virtual-time-budget=3000"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")
    command = [chromium, *flags, "--dump-dom", page.as_uri()]
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
