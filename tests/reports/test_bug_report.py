"""A cause's Markdown names the guilty call in the driver's words, and shows what the adapter ran."""

import pytest

from tests.reports.test_standalone import causes_of, planted
from tests.support import gpuconform

WEBGPU = """
export const createWebGPUEngine = (device) => ({
  texture: {
    create({ width, height, data }) {
      const usage = GPUTextureUsage.COPY_DST | GPUTextureUsage.TEXTURE_BINDING;
      const texture = device.createTexture({ size: [width, height], format: "rgba8unorm", usage });
      device.queue.writeTexture({ texture }, data[0], { bytesPerRow: 4 * width }, [width, height]);
      if (width < 0) {
        throw new Error("never run");
      }
      return texture;
    },
    update(texture, { x, y, width, height, data }) {
      const [layout, size] = [{ bytesPerRow: 4 * width }, [width, height]];
      device.queue.writeTexture({ texture, origin: [x + 99, y] }, data, layout, size);
      device.queue.submit([]);
    },
    draw: (texture) => ({ texture }),
    dispose: (texture) => texture.destroy(),
  },
  close() {},
});
"""
CASES = {
    "mine.mjs": (
        planted("draw.mjs", {"2D, 0, x, y,": "2D, 0, x + 99, y,"}),
        "gl.texSubImage2D(TEXTURE_2D, 0, 99, 0,",
        "GL_INVALID_VALUE: ",
    ),
    "gpu.mjs": (
        WEBGPU,
        "GPUQueue#1.writeTexture({texture: GPUTexture#1, origin: [99, 0]}",
        "touches outside of",
    ),
    "mine.py:Target": (
        planted("draw.py", {"(change.x, change.y,": "(change.x + 99, change.y,"}),
        "Texture#1.write(",
        "GL_INVALID_VALUE in glTexSubImage2D(xoffset 99",
    ),
}


@pytest.mark.parametrize("target", CASES)
def test_an_error_is_put_on_its_call_with_the_drivers_words_and_the_adapters_lines(tmp_path, target):
    source, call, words = CASES[target]
    file = target.partition(":")[0]
    (tmp_path / file).write_text(source)
    [cause], printed = causes_of(tmp_path, target, "--clause=CONT-13", "--fail-fast")
    text = (tmp_path / "out" / cause["reproducer"]).with_suffix(".md").read_text()
    guilty, message, *_ = text.partition("## The call that raised the error\n\n```text\n")[2].splitlines()
    number, line = next((at, each) for at, each in enumerate(source.splitlines(), 1) if "+ 99" in each)
    assert (guilty.startswith(call), f"{file}:{number}" in guilty, words in message) == (True, True, True), (
        text
    )
    assert f"guilty:   {call}" in printed
    listing = text.partition("## How the steps called the engine")[2]
    assert any(each.split(None, 1) == [str(number), line.strip()] for each in listing.splitlines()), text
    assert ("never run" in listing, len(text.splitlines()) < 120) == (False, True)


def test_replay_of_a_directory_says_which_are_fixed(tmp_path):
    misplaced, leaky = {"(change.x, change.y,": "(0, change.y,"}, {"native.release()": "pass"}
    (tmp_path / "mine.py").write_text(planted("draw.py", misplaced | leaky))
    gpuconform("certify", "mine.py:Target", "--rounds=0", "--clause=CONT-3", "--clause=LIFE-2", cwd=tmp_path)
    (tmp_path / "mine.py").write_text(planted("draw.py", leaky))
    result = gpuconform("replay", cwd=tmp_path)
    fixed, *failing, total = result.stdout.splitlines()
    assert (fixed.startswith("fixed "), "CONT-3" in fixed, result.returncode) == (True, True, 1), (
        result.stdout
    )
    assert {line.partition("  ")[0] for line in failing} == {"still fails"}
    assert total == f"Fixed: 1 of {len(failing) + 1} reproducers."
    (tmp_path / "mine.py").write_text(planted("draw.py", {}))
    assert gpuconform("replay", "gpuconform-out", cwd=tmp_path).returncode == 0
    (tmp_path / "gpuconform-out/reproducers/broken.json").write_text("{")
    assert gpuconform("replay", cwd=tmp_path).returncode == 2
    assert "there is no reproducer" in gpuconform("replay", ".", cwd=tmp_path).stderr


def test_a_format_that_failed_is_not_called_untested(tmp_path):
    (tmp_path / "mine.py").write_text(planted("draw.py", {}) + "\nTarget.kinds = ['r8unorm']\n")
    _, printed = causes_of(tmp_path, "mine.py:Target", "--profile=content", "--verbose")
    untested = (tmp_path / "out/index.html").read_text().partition("Not tested")[2].partition("</dl>")[0]
    assert ("failed with r8unorm" in " ".join(printed.split()), "r8unorm" in untested) == (True, False)
