"""Builds folders of pages with MkDocs and with Docusaurus, and fails on any warning.

    python -m benchmarks.docs_pages --runs 0 --keep build/pages
    python benchmarks/docs_sites.py build/pages build/sites --shot click-api/click.core

Needs npm, and for screenshots Chromium.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

NPM_PACKAGES = ("@docusaurus/core@3", "@docusaurus/preset-classic@3", "react", "react-dom")
DOCUSAURUS = {
    "title": "Pages",
    "url": "http://localhost",
    "baseUrl": "/",
    "trailingSlash": True,
    "onBrokenLinks": "throw",
    "onBrokenAnchors": "throw",
    "onDuplicateRoutes": "throw",
    "presets": [["classic", {"docs": {"routeBasePath": "/"}, "blog": False, "pages": False}]],
}
MKDOCS = """\
site_name: Pages
# Its highlighter would be fetched from the web.
theme: {name: mkdocs, highlightjs: false}
validation: {anchors: warn, unrecognized_links: warn}
"""
CHROMIUM = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    " --disable-component-update --disable-sync --hide-scrollbars --window-size=1300,2200"
)


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


def run(program: str, *arguments: str, cwd: Path) -> str:
    command = [shutil.which(program) or program, *arguments]
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stdout + done.stderr)
    return done.stdout + done.stderr


def build(pages: Path, work: Path) -> dict[str, Path]:
    """Return the folder of each builder's site."""
    shutil.rmtree(work / "docs", ignore_errors=True)
    shutil.copytree(pages, work / "docs")
    if not (work / "docs/index.md").exists():
        (work / "docs/index.md").write_text("# Pages\n")
    (work / "mkdocs.yml").write_text(MKDOCS)
    run(sys.executable, "-m", "mkdocs", "build", "--strict", cwd=work)

    (work / "docusaurus.config.js").write_text(f"module.exports = {json.dumps(DOCUSAURUS)};")
    if not (work / "node_modules").exists():
        (work / "package.json").write_text('{"private": true}')
        run("npm", "install", "--no-audit", "--no-fund", *NPM_PACKAGES, cwd=work)
    output = run("npm", "exec", "--", "docusaurus", "build", "--no-minify", cwd=work)
    if "[WARNING]" in output:
        sys.exit(output)
    return {"mkdocs": work / "site", "docusaurus": work / "build"}


def screenshot(site: Path, page: str, picture: Path) -> None:
    handler = partial(QuietHandler, directory=site)
    # Chromium will not start as root with its sandbox on.
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), handler) as server,
        tempfile.TemporaryDirectory() as profile,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        options = [*CHROMIUM.split(), *as_root, f"--user-data-dir={profile}"]
        address = f"http://127.0.0.1:{server.server_port}/{page}/"
        run("chromium", *options, f"--screenshot={picture}", address, cwd=site)
        server.shutdown()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path, help="a folder of pages, or of such folders")
    parser.add_argument("work", type=Path, help="where the sites and screenshots go")
    parser.add_argument("--shot", action="append", default=[], help="a page to take pictures of")
    arguments = parser.parse_args()
    work = arguments.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    for builder, site in build(arguments.pages, work).items():
        print(f"{builder}: {len(list(arguments.pages.rglob('*.md')))} pages, no warning")
        for page in arguments.shot:
            screenshot(site, page, work / f"{builder}-{Path(page).name}.png")


if __name__ == "__main__":
    main()
