"""Installed outside the checkout, the product must still have its pages, font and sounds."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.server import Server

ROOT = Path(__file__).parents[1]
PIP = [sys.executable, "-m", "pip", "--quiet"]


def sh(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr[-2000:]


@pytest.fixture
def source(tmp_path):
    return shutil.copytree(ROOT, tmp_path / "source", ignore=shutil.ignore_patterns(".*", "*.egg-info", "build"))


def as_a_wheel(source):
    sh(*PIP, "wheel", "--no-deps", "--wheel-dir", source.parent, source)
    return next(source.parent.glob("*.whl"))


def as_a_git_url(source):
    shutil.copy(ROOT / ".gitignore", source)
    for command in ("init", "add .", "-c user.name=test -c user.email=test@test.invalid commit -m test"):
        sh("git", *command.split(), cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("packaged", [as_a_wheel, as_a_git_url])
def test_it_plays_a_game_once_installed(tmp_path, source, packaged):
    sh(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    sh(*PIP, "--python", tmp_path / "venv/bin/python", "install", "-c", ROOT / "constraints.txt", packaged(source))
    shutil.rmtree(source)
    with Server(tmp_path / "data", command=[tmp_path / "venv/bin/rat-referee"], cwd=tmp_path) as server:
        server.plays("rat_hiders")
        for move in ("chant", "pile_empty", "reveal", "crown"):
            server.do(move)
            assert server.fetch("/")[0] == 200
        static = [f"/static/{p.relative_to(ROOT / 'web/static')}" for p in (ROOT / "web/static").rglob("*.*")]
        for path in ("/sheets/help", "/sheets/rat_hiders/ladder", "/font.ttf", "/sounds/ratcusation.wav", *static):
            assert server.fetch(path)[0] == 200, path


@pytest.mark.parametrize(("python", "newest_glibc"), [("3.11", 36), ("3.13", 41)])
def test_every_dependency_has_a_wheel_for_a_64_bit_pi(tmp_path, source, python, newest_glibc):
    platforms = [f"--platform=manylinux_2_{minor}_aarch64" for minor in range(17, newest_glibc + 1)]
    target = [*platforms, "--platform=manylinux2014_aarch64", "--python-version", python, "--only-binary=:all:"]
    sh(*PIP, "download", *target, "-c", ROOT / "constraints.txt", "-d", tmp_path / "wheels", as_a_wheel(source))
    assert len(list((tmp_path / "wheels").glob("gpiod-*aarch64*"))) == 1
