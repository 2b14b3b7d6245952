"""Other people's machines. macOS and Windows are simulated here, and not run."""

import ctypes
import json
import os
import re
import shutil
import tomllib
from types import SimpleNamespace

import psutil
import pytest

from conformance import platforms
from conformance.browser.choice import BrowserChoice
from conformance.browser.launching import open_browser
from conformance.files.gpus import kind_of, preference
from conformance.harness.python.gpu import wgpu_device
from conformance.messages.errors import CannotJudge
from conformance.observe.python.events import Listener
from conformance.observe.python.gl.contexts import GlContexts
from conformance.observe.python.gl.entry_points import EntryPoints
from conformance.observe.python.libraries import RANGES
from conformance.observe.python.watcher import Watcher
from conformance.workers.targets import Target
from tests.reports.targets import WRONG_ID
from tests.support import ROOT, gpuconform

ONE_CLAUSE = ("--clause=TEX-1", "--rounds=0")
SNAP_STUB = "#!/bin/sh\nexec /snap/bin/chromium"
LIKE_WINDOWS = """
import os, signal, sys
sys.modules["fcntl"] = None
del os.killpg, os.geteuid, signal.SIGHUP
from conformance import platforms
platforms.SYSTEM = "win32"
"""


def program(path, text="#!/bin/sh\nexit 1"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return str(path)


@pytest.fixture
def bare(monkeypatch, tmp_path):
    """A machine with nothing on it."""
    for name in ("PATH", "HOME", "PROGRAMFILES", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(tmp_path))
    for name in ("GPUCONFORM_CHROMIUM", "GPUCONFORM_FIREFOX"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path


@pytest.mark.parametrize(
    ("system", "browser", "place", "hint"),
    [
        ("darwin", "chromium", "Applications/Google Chrome.app/Contents/MacOS/Google Chrome", "brew install"),
        ("darwin", "firefox", "Applications/Firefox.app/Contents/MacOS/firefox", "brew install"),
        ("win32", "chromium", "Microsoft/Edge/Application/msedge.exe", "winget install Google.Chrome"),
        ("win32", "firefox", "Mozilla Firefox/firefox.exe", "winget install Mozilla.Firefox"),
    ],
)
def test_a_browser_is_found_in_its_usual_place(bare, monkeypatch, system, browser, place, hint):
    monkeypatch.setattr(platforms, "SYSTEM", system)
    with pytest.raises(CannotJudge, match=hint):
        BrowserChoice(browser).programs()
    installed = program(bare / place)
    assert BrowserChoice(browser).programs() == [installed]


def test_the_hint_is_for_the_package_manager_that_is_there(bare):
    program(bare / "dnf")
    assert platforms.install_hint("vulkan") == "run `dnf install vulkan-loader mesa-vulkan-drivers`"


def test_a_snap_comes_after_every_other_browser(bare):
    stub, chrome, own = (
        program(bare / "chromium-browser", SNAP_STUB),
        program(bare / "google-chrome"),
        program(bare / "own"),
    )
    assert BrowserChoice("chromium").programs([own, str(bare / "absent")]) == [chrome, own, stub]


def test_a_browser_that_does_not_start_gives_way_to_the_next_whatever_the_temporary_directory(tmp_path):
    real = BrowserChoice("chromium").programs()[0]
    program(tmp_path / "bin/chromium")
    (tmp_path / "bin/microsoft-edge").symlink_to(real)
    (long := tmp_path / ("long" * 25)).mkdir()
    environment = {
        "PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}",
        "TMPDIR": str(long),
        "GPUCONFORM_CHROMIUM": "",
    }
    result = gpuconform("certify", "chromium", *ONE_CLAUSE, cwd=tmp_path, env=environment)
    assert result.returncode == 0, result.stderr
    page = ROOT / "tests/audit/samples/every-frame.html"
    assert gpuconform("audit", page, "--frames=4", cwd=tmp_path, env=environment).returncode == 0


def test_the_sandbox_is_off_only_with_a_notice(tmp_path):
    real = BrowserChoice("chromium").programs()[0]
    script = f"""#!/bin/sh
        echo "$*" >> {tmp_path}/starts
        case "$*" in *--no-sandbox*) exec {real} "$@";; *) exit 1;; esac"""
    (tmp_path / "sitecustomize.py").write_text("import os\nos.geteuid = lambda: 1000")
    arguments = "certify", "chromium", *ONE_CLAUSE, f"--chromium={program(tmp_path / 'browser', script)}"
    result = gpuconform(*arguments, cwd=tmp_path, env={"PYTHONPATH": str(tmp_path)})
    assert "cannot start its sandbox" in result.stdout, result.stderr
    assert ["--no-sandbox" in line for line in (tmp_path / "starts").read_text().splitlines()][:2] == [
        False,
        True,
    ]


def test_a_fault_is_found_without_what_windows_lacks(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(LIKE_WINDOWS)
    (tmp_path / "mine.py").write_text(WRONG_ID)
    environment = {"PYTHONPATH": str(tmp_path)}
    assert gpuconform("--help", env=environment).returncode == 0
    result = gpuconform("certify", "mine.py:Texture", *ONE_CLAUSE, cwd=tmp_path, env=environment)
    assert (result.returncode, "FAILED TEX-1" in result.stdout, result.stderr) == (1, True, "")


@pytest.mark.parametrize(
    ("driver", "kind"),
    [
        ("llvmpipe (LLVM 15.0.6, 256 bits), OpenGL 4.5", "software"),
        ("WebGL2 on ANGLE (Microsoft, Microsoft Basic Render Driver Direct3D11)", "software"),
        ("WebGPU on google swiftshader", "software"),
        ("Apple Software Renderer", "software"),
        ("NVIDIA GeForce RTX 4070 (DiscreteGPU) via Vulkan", "hardware"),
        ("AMD Radeon RX 6800 (radeonsi, navi21, LLVM 15.0.6)", "hardware"),
    ],
)
def test_a_driver_is_told_by_its_name(driver, kind):
    assert kind_of(driver) == kind
    assert not preference(driver, kind)
    assert preference(driver, "auto") == (kind == "software")


@pytest.mark.parametrize(
    "command",
    [
        ("certify", "wgpu", "--adapter=llvmpipe"),
        ("certify", "chromium"),
        ("audit", ROOT / "tests/audit/samples/every-frame.html"),
    ],
)
def test_hardware_is_an_error_when_software_answers(command, tmp_path):
    flags = {"GPUCONFORM_CHROMIUM_FLAGS": "--use-angle=swiftshader"}
    result = gpuconform(*command, "--gpu=hardware", cwd=tmp_path, env=flags)
    assert (result.returncode, "only a software renderer answered" in result.stderr) == (2, True), (
        result.stderr
    )


def test_software_is_had_on_every_driver():
    lines = gpuconform("doctor", "--gpu=software").stdout.splitlines()
    found = [line for line in lines if " notice " not in line]
    assert [line.split()[0] for line in found] == ["moderngl", "wgpu", *["chromium"] * 2, *["firefox"] * 2]
    assert all(line.endswith("(software)") for line in found), lines


def test_the_declared_versions_are_those_that_are_accepted():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    assert [extras[name][0] for name in RANGES] == [f"{name}>={a},<{b}" for name, (a, b) in RANGES.items()]


def test_a_version_outside_them_is_refused_only_where_it_is_used(tmp_path):
    (tmp_path / "wgpu-0.29.0.dist-info").mkdir()
    (tmp_path / "wgpu-0.29.0.dist-info/METADATA").write_text("Name: wgpu\nVersion: 0.29.0\n")
    for name in ("pygfx_scene.py", "moderngl_scene.py"):
        shutil.copy(ROOT / "examples/audit" / name, tmp_path)
    run = {"cwd": tmp_path, "env": {"PYTHONPATH": str(tmp_path)}}
    for command in (("certify", "wgpu"), ("audit", "pygfx_scene.py", "--frames=3", "--timeout=5")):
        result = gpuconform(*command, **run)
        assert (result.returncode, "wgpu 0.29.0 cannot be observed" in result.stderr) == (2, True), (
            result.stderr
        )
    assert gpuconform("audit", "moderngl_scene.py", "--frames=8", **run).returncode == 0
    assert json.loads((tmp_path / "gpuconform-out/audit.json").read_text())["steady"]["calls"]


def test_a_backslash_is_a_part_of_a_path_on_windows(monkeypatch):
    command = r'C:\tools\engine.exe "D:\my files\it.js" #1'
    assert platforms.split_words(r"a\ b 'c d' #1") == ["a b", "c d", "#1"]
    monkeypatch.setattr(platforms, "SYSTEM", "win32")
    words = Target(command, is_command=True).argv
    assert (words, platforms.join_words(words)) == (
        [r"C:\tools\engine.exe", r"D:\my files\it.js", "#1"],
        command,
    )


def test_chromium_keeps_off_every_feature_that_playwright_switches_off():
    with open_browser(choice=BrowserChoice("chromium")) as browser:
        processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
        [pid] = [each["id"] for each in processes if each["type"] == "browser"]
        flags = re.findall(r"--disable-features=(\S+)", " ".join(psutil.Process(pid).cmdline()))
    theirs, ours = (set(each.split(",")) for each in flags)
    assert ("AutoDeElevate" in theirs, theirs - ours) == (True, set())


def test_the_advice_for_ubuntu_is_no_snap(monkeypatch):
    monkeypatch.setattr(platforms, "_is_ubuntu", lambda: True)
    assert "Mozilla's own" in platforms.install_hint("firefox")


@pytest.mark.parametrize(("gpu", "chosen"), [("auto", 1), ("software", 1), ("hardware", 0)])
def test_wgpus_opengl_backend_is_the_last_choice(monkeypatch, gpu, chosen):
    adapters = [
        SimpleNamespace(summary=f"{name} via {backend}", info={"backend_type": backend})
        for name, backend in (("Radeon", "OpenGL"), ("llvmpipe", "Vulkan"))
    ]
    monkeypatch.setenv("GPUCONFORM_GPU", gpu)
    monkeypatch.setattr(wgpu_device.wgpu.gpu, "enumerate_adapters_sync", lambda: adapters)
    assert wgpu_device.adapter.__wrapped__() is adapters[chosen]


@pytest.mark.parametrize("name", ["wglDeleteContext", "CGLDestroyContext"])
def test_a_context_of_windows_or_macos_is_heard_to_end(name):
    with Watcher(Listener()) as watcher:
        entry_points = EntryPoints(watcher)
        device = GlContexts(watcher, entry_points)._context(7).device
        destroy = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p)(lambda _: 1)
        destroy.__name__ = name
        entry_points.install()
        destroy(7)
    assert device.is_lost
