"""./gfsim, in a checkout whose program is one line long."""

import os
import shutil
import subprocess

import pytest

PROJECT = """cmake_minimum_required(VERSION 3.25)
project(gfsim LANGUAGES CXX)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(gfsim ${sources})
"""
ECHO = 'extern "C" int puts(const char*); int main(int, char** v) { puts(v[1]); return STATUS; }'


@pytest.fixture
def checkout(root, tmp_path):
    folder = tmp_path / "a checkout"
    shutil.copytree(root / "scripts", folder / "scripts")
    for name in ("gfsim", "CMakePresets.json"):
        shutil.copy(root / name, folder)
    (folder / "CMakeLists.txt").write_text(PROJECT)
    (folder / "main.cpp").write_text(ECHO.replace("STATUS", "0"))
    return folder


def start(checkout, word="one word", env=None):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([checkout / "gfsim", word], cwd="/", env=env, text=True, **pipes)


def finish(process):
    output, errors = process.communicate(timeout=120)
    return process.returncode, output, errors


def test_it_builds_once_and_again_after_a_change(checkout):
    both = [finish(process) for process in [start(checkout), start(checkout)]]
    assert [result[:2] for result in both] == [(0, "one word\n")] * 2
    assert sum("building" in errors for _, _, errors in both) == 1
    assert finish(start(checkout)) == (0, "one word\n", "")

    (checkout / "main.cpp").write_text(ECHO.replace("STATUS", "2"))
    assert finish(start(checkout))[0] == 2

    (checkout / "main.cpp").write_text("broken")
    status, output, errors = finish(start(checkout))
    assert (status, output) == (1, "")
    assert "main.cpp:1" in errors


def test_a_checkout_may_be_moved(checkout):
    finish(start(checkout))
    assert finish(start(checkout.rename(checkout.with_name("moved"))))[:2] == (0, "one word\n")


@pytest.mark.skipif(not shutil.which("dpkg-query"), reason="only Debian's packages are installed")
def test_it_installs_only_what_is_missing(checkout, tmp_path):
    mocks = {
        "dpkg-query": f"{shutil.which('dpkg-query')} \"$@\" | sed 's/<libfmt-dev installed>//'",
        "apt-get": f"echo \"$@\" >>'{tmp_path}/apt.log'",
        "sudo": '"$@"',
    }
    for name, script in mocks.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    env = {**os.environ, "PATH": f"{tmp_path}:{os.environ['PATH']}"}
    status, _, errors = finish(start(checkout, env=env))
    assert status == 0
    assert "installing Debian packages: libfmt-dev\n" in errors
    assert (tmp_path / "apt.log").read_text().endswith("--no-install-recommends libfmt-dev\n")
