"""Makes the icons, the keep-awake video and the docs' pictures. With a folder, photographs every screen there.

Run it from the checkout: .venv/bin/python -m scripts.make_pictures [FOLDER]
"""

import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from companion.config import Config
from hardware.wiring import as_svg
from tests.browser import phones, scenes
from tests.party import NAMES, Party

ROOT = Path(__file__).parent.parent
STATIC, PICTURES = ROOT / "web" / "static", ROOT / "docs" / "pictures"
IN_THE_README = {("verdict", "/"), ("accusing", "/"), ("chant", "/"), ("flipping", "/"), ("verdict", "/tv")}


def make_icons(browser: Browser) -> None:
    drawings = (ROOT / "web" / "templates" / "drawings.svg").read_text()
    rat = re.findall(r'<symbol id="rat".*?>(.*?)</symbol>', drawings, re.DOTALL)[0]
    background = '<rect x="-10" y="-5" width="120" height="120" fill="#17131f"/>'
    icon = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-10 -5 120 120" color="#ffd23f">{background}{rat}</svg>'
    (STATIC / "icon.svg").write_text(icon + "\n")
    for size in (180, 512):
        page = browser.new_page(viewport={"width": size, "height": size})
        page.set_content(f'<body style="margin: 0">{icon}')
        page.screenshot(path=STATIC / f"icon-{size}.png")


def make_awake_video() -> None:
    sources = "-f lavfi -i color=black:s=16x16:r=1 -f lavfi -i anullsrc=r=8000:cl=mono"
    encoding = "-t 10 -c:v libx264 -profile:v baseline -pix_fmt yuv420p -c:a aac -movflags +faststart -bitexact"
    subprocess.run(["ffmpeg", "-y", "-v", "error", *f"{sources} {encoding}".split(), STATIC / "awake.mp4"], check=True)


def photograph(
    browser: Browser, count: int, names: tuple[str, ...], file_for: Callable[[str, str, tuple[int, int]], Path | None]
) -> None:
    views = [("/", phones.PHONE), ("/", phones.TALL_PHONE), ("/", phones.LANDSCAPE), ("/tv", phones.TV)]
    with tempfile.TemporaryDirectory() as data, closing(Party(Path(data))) as party, phones.serving(party) as port:
        phone = phones.Phone(browser, port, party.box.access.secrets.code)
        for scene, sheet in scenes.scenes(party, count, names):
            for path, size in [*views, ("/pads", phones.PHONE)] if scene == "verdict" else views[: 3 if sheet else 4]:
                if file := file_for(scene, path, size):
                    phone.resize(size)
                    scenes.show(phone, party, sheet, path)
                    phone.page.screenshot(path=file)
        phone.context.close()


def for_the_readme(scene: str, path: str, size: tuple[int, int]) -> Path | None:
    is_wanted = (scene, path) in IN_THE_README and size in (phones.PHONE, phones.TV)
    return PICTURES / f"{path.strip('/') or scene}.png" if is_wanted else None


def main() -> None:
    with sync_playwright() as playwright:
        browser = phones.launch(playwright)
        if len(sys.argv) == 1:
            make_icons(browser)
            make_awake_video()
            (PICTURES / "wiring.svg").write_text(as_svg(Config()))
            photograph(browser, 6, NAMES, for_the_readme)
            return
        for count, names in ((2, NAMES), (10, scenes.AWKWARD_NAMES)):
            folder = Path(sys.argv[1]) / f"{count}-players"
            photograph(browser, count, names, lambda s, p, z, f=folder: f / f"{z[0]}x{z[1]}" / f"{s}{p[1:]}.png")


if __name__ == "__main__":
    main()
