"""docs/tutorial.md, followed block by block."""

import subprocess

from conformance.platforms import split_words
from tests.project.test_docs import tokens_of
from tests.support import ROOT, gpuconform


def test_each_command_prints_what_is_shown_and_the_gate_ends_green(tmp_path):
    # This stands for the commands that install.
    (tmp_path / "node_modules").symlink_to(ROOT / "node_modules")
    (tmp_path / "package.json").write_text("{}")
    statuses = []
    for block in (each for each in tokens_of(ROOT / "docs/tutorial.md") if each.type == "fence"):
        if block.info == "js":
            (tmp_path / "gpuconform.adapter.mjs").write_text(block.content)
        elif block.info == "toml":
            with (tmp_path / "gpuconform.toml").open("a") as settings:
                settings.write(block.content)
        elif block.info == "console":
            command, *shown = block.content.splitlines()
            _, program, *arguments = split_words(command)
            if program == "gpuconform":
                done = gpuconform(*arguments, cwd=tmp_path, timeout=900)
            else:
                done = subprocess.run([program, *arguments], cwd=tmp_path, capture_output=True, text=True)
            statuses.append(done.returncode)
            missing = [line for line in shown if f"\n{line.removesuffix('…')}" not in f"\n{done.stdout}"]
            assert missing == [], done.stdout + done.stderr
    assert statuses == [0, 1, 0, 1, 1, 0]
