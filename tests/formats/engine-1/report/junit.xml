<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="gpuconform" tests="68" failures="10" errors="10" skipped="6">
  <testsuite name="my-engine" tests="68" failures="10" errors="10" skipped="6">
    <testcase classname="my-engine.counters" name="CNT-1 Four cumulative counters" />
    <testcase classname="my-engine.counters" name="CNT-2 Every call counts once">
      <failure message="failed: added to gpu.uploadCalls: expected 1, got 2">FAILED CNT-2 Every call counts once (my-engine, on webgl)
   1  {"call": "bufferData", "args": ["ARRAY_BUFFER", 0, "STATIC_DRAW"]}
  added to gpu.uploadCalls at step 1
  expected: 1
  actual:   2
  replay:   gpuconform replay report/reproducers/my-engine-CNT-2.json</failure>
    </testcase>
    <testcase classname="my-engine.counters" name="CNT-3 Buffer bytes and texture bytes">
      <error message="not exercised: masked by the failure of CNT-2, HOOK-1, HOOK-5" />
    </testcase>
    <testcase classname="my-engine.counters" name="CNT-4 Nothing else counts" />
    <testcase classname="my-engine.counters" name="BYTE-1 A buffer upload counts what it reads">
      <error message="not exercised: masked by the failure of CNT-2, HOOK-1, HOOK-5" />
    </testcase>
    <testcase classname="my-engine.counters" name="BYTE-2 To the end">
      <error message="not exercised: masked by the failure of CNT-2, HOOK-1, HOOK-5" />
    </testcase>
    <testcase classname="my-engine.counters" name="BYTE-3 An allocation counts its size">
      <error message="not exercised: masked by the failure of CNT-2, HOOK-1, HOOK-5" />
    </testcase>
    <testcase classname="my-engine.counters" name="BYTE-4 A texture upload counts its region">
      <error message="not exercised: masked by the failure of CNT-2, HOOK-1, HOOK-5" />
    </testcase>
    <testcase classname="my-engine.counters" name="BYTE-4.a Pairs of WebGL1 extensions">
      <skipped message="not exercised: masked by the failure of CNT-2, HOOK-1, HOOK-5" />
    </testcase>
    <testcase classname="my-engine.counters" name="BYTE-5 An unknown format or type counts the view">
      <error message="not exercised: masked by the failure of CNT-2, HOOK-1, HOOK-5" />
    </testcase>
    <testcase classname="my-engine.counters" name="BYTE-6 A compressed upload counts the bytes handed over">
      <error message="not exercised: masked by the failure of CNT-2, HOOK-1, HOOK-5" />
    </testcase>
    <testcase classname="my-engine.counters" name="BYTE-7 writeTexture counts its rows">
      <skipped message="not applicable: lacks webgpu-calls: wraps no WebGPU queue" />
    </testcase>
    <testcase classname="my-engine.counters" name="BYTE-8 writeTexture without bytesPerRow">
      <skipped message="not applicable: lacks webgpu-calls: wraps no WebGPU queue" />
    </testcase>
    <testcase classname="my-engine.counters" name="BYTE-9 An image counts four bytes a texel">
      <skipped message="not applicable: lacks image-sources: Python's GPU libraries take no image-like sources" />
    </testcase>
    <testcase classname="my-engine.counters" name="BYTE-10 A pixel buffer or null counts 0">
      <error message="not exercised: masked by the failure of CNT-2, HOOK-1, HOOK-5" />
    </testcase>
    <testcase classname="my-engine.counters" name="BYTE-11 The arguments alone decide">
      <error message="not exercised: masked by the failure of CNT-2, HOOK-1, HOOK-5" />
    </testcase>
    <testcase classname="my-engine.counters" name="BYTE-12 Large counts are exact">
      <error message="not exercised: masked by the failure of CNT-2, HOOK-1, HOOK-5" />
    </testcase>
    <testcase classname="my-engine.counters" name="HOOK-1 Installing is idempotent">
      <failure message="failed: added to gpu.uploadCalls: expected 1, got 2">FAILED HOOK-1 Installing is idempotent (my-engine, on webgl)
   1  {"op": "install"}
   2  {"call": "bufferData", "args": ["ARRAY_BUFFER", 0, "STATIC_DRAW"]}
  added to gpu.uploadCalls at step 2
  expected: 1
  actual:   2
  replay:   gpuconform replay report/reproducers/my-engine-HOOK-1.json</failure>
    </testcase>
    <testcase classname="my-engine.counters" name="HOOK-2 Wrappers are own properties" />
    <testcase classname="my-engine.counters" name="HOOK-3 Wrappers outlive a context loss">
      <skipped message="not applicable: lacks context-restore: only a browser restores a lost context" />
    </testcase>
    <testcase classname="my-engine.counters" name="HOOK-4 A wrapper forwards exactly" />
    <testcase classname="my-engine.counters" name="HOOK-5 Accounting never throws">
      <failure message="failed: added to gpu.uploadCalls: expected 1, got 2">FAILED HOOK-5 Accounting never throws (my-engine, on webgl)
   1  {"call": "bufferData", "args": ["ARRAY_BUFFER", {"$": "DataView", "length": 0, "detached": true}, "STATIC_COPY"]}
  added to gpu.uploadCalls at step 1
  expected: 1
  actual:   2
  replay:   gpuconform replay report/reproducers/my-engine-HOOK-5.json</failure>
    </testcase>
    <testcase classname="my-engine.counters" name="HOOK-6 A wrapper has no other effect" />
    <testcase classname="my-engine.counters" name="HOOK-7 Absent entry points stay absent">
      <skipped message="not applicable: lacks webgl1: only a browser has WebGL1" />
    </testcase>
    <testcase classname="my-engine.texture" name="TEX-1 Identity">
      <failure message="failed: id: expected &quot;texture-&lt;n&gt;&quot;, got &quot;image-1&quot;">FAILED TEX-1 Identity (my-engine, on python)
   1  {"op": "create", "texture": "a", "source": {"width": 1, "height": 1}}
  id at step 1
  expected: "texture-&lt;n&gt;"
  actual:   "image-1"
  replay:   gpuconform replay report/reproducers/my-engine-TEX-1.json</failure>
    </testcase>
    <testcase classname="my-engine.texture" name="TEX-2 Defaults" />
    <testcase classname="my-engine.texture" name="TEX-3 Colour space" />
    <testcase classname="my-engine.texture" name="TEX-4 Minification filter" />
    <testcase classname="my-engine.texture" name="TEX-5 Size" />
    <testcase classname="my-engine.texture" name="TEX-6 Size with mipmaps" />
    <testcase classname="my-engine.texture" name="TEX-7 Held by reference" />
    <testcase classname="my-engine.texture" name="TEX-8 Assigning a source" />
    <testcase classname="my-engine.texture" name="TEX-9 Validation" />
    <testcase classname="my-engine.texture" name="TEX-10 Only 2D" />
    <testcase classname="my-engine.texture" name="TEX-11 Version" />
    <testcase classname="my-engine.texture" name="TEX-12 The dirty region">
      <failure message="failed: region: expected null, got {&quot;x&quot;: 0, &quot;y&quot;: 0, &quot;width&quot;: 1, &quot;height&quot;: 1}">FAILED TEX-12 The dirty region (my-engine, on python)
   1  {"op": "create", "texture": "a", "source": {"width": 1, "height": 1}, "as": "v"}
   2  {"op": "mark", "texture": "a"}
   3  {"op": "mark", "texture": "a", "region": {"x": 0, "y": 0, "width": 1, "height": 1}}
   4  {"op": "ask", "texture": "a", "since": "v"}
  region at step 4
  expected: null
  actual:   {"x": 0, "y": 0, "width": 1, "height": 1}
  replay:   gpuconform replay report/reproducers/my-engine-TEX-12.json</failure>
    </testcase>
    <testcase classname="my-engine.texture" name="TEX-12.a The region is exact" />
    <testcase classname="my-engine.texture" name="TEX-12.b A version from the future gives null" />
    <testcase classname="my-engine.texture" name="TEX-12.c A bad region is refused" />
    <testcase classname="my-engine.texture" name="TEX-13 Readers are independent">
      <failure message="failed: region: expected null, or a region inside the texture that covers {&quot;x&quot;: 0, &quot;y&quot;: 0, &quot;width&quot;: 2, &quot;height&quot;: 1}, got {&quot;x&quot;: 1, &quot;y&quot;: 0, &quot;width&quot;: 1, &quot;height&quot;: 1}">FAILED TEX-13 Readers are independent (my-engine, on python)
   1  {"op": "create", "texture": "a", "source": {"width": 2, "height": 1}, "as": "v0"}
   2  {"op": "mark", "texture": "a", "region": {"x": 0, "y": 0, "width": 1, "height": 1}}
   3  {"op": "mark", "texture": "a", "region": {"x": 1, "y": 0, "width": 1, "height": 1}, "times": 2}
   4  {"op": "ask", "texture": "a", "since": "v0"}
  region at step 4
  expected: null, or a region inside the texture that covers {"x": 0, "y": 0, "width": 2, "height": 1}
  actual:   {"x": 1, "y": 0, "width": 1, "height": 1}
  replay:   gpuconform replay report/reproducers/my-engine-TEX-13.json</failure>
    </testcase>
    <testcase classname="my-engine.texture" name="TEX-13.a The history holds 16 updates" />
    <testcase classname="my-engine.texture" name="TEX-14 Dispose" />
    <testcase classname="my-engine.texture" name="TEX-15 Disposed for good" />
    <testcase classname="my-engine.texture" name="TEX-16 Process totals" />
    <testcase classname="my-engine.texture" name="TEX-17 Totals do not drift" />
    <testcase classname="my-engine.texture" name="TEX-17.a An announced switch is billed" />
    <testcase classname="my-engine.cache" name="CACHE-1 First use uploads everything" />
    <testcase classname="my-engine.cache" name="CACHE-2 Keyed on id, checked by version" />
    <testcase classname="my-engine.cache" name="CACHE-3 Announced texels arrive">
      <failure message="failed: texels: expected [111, 55, 41, 29] at texel (1, 0), got [121, 72, 205, 28] (1 of 2 differ)">FAILED CACHE-3 Announced texels arrive (my-engine, on moderngl)
   1  {"op": "create", "texture": "a", "source": {"width": 2, "height": 1, "data": 0}}
   2  {"op": "use", "texture": "a"}
   3  {"op": "mark", "texture": "a", "data": 1}
   4  {"op": "mark", "texture": "a", "region": {"x": 0, "y": 0, "width": 1, "height": 1}}
   5  {"op": "use", "texture": "a"}
  texels at step 5
  expected: [111, 55, 41, 29] at texel (1, 0)
  actual:   [121, 72, 205, 28] (1 of 2 differ)
  replay:   gpuconform replay report/reproducers/my-engine-CACHE-3.json</failure>
    </testcase>
    <testcase classname="my-engine.cache" name="CACHE-4 Unannounced edits do not arrive" />
    <testcase classname="my-engine.cache" name="CACHE-5 Regional updates stay regional" />
    <testcase classname="my-engine.cache" name="CACHE-6 Storage fits" />
    <testcase classname="my-engine.cache" name="CACHE-7 The mip chain exists and is current">
      <failure message="failed: texels: expected [8, 104, 69, 128] at level 0 texel (0, 0), got [173, 133, 198, 1] (28 of 32 differ)">FAILED CACHE-7 The mip chain exists and is current (my-engine, on moderngl)
   1  {"op": "create", "texture": "a", "source": {"width": 4, "height": 8, "dimension": "2d", "minFilter": "nearest", "data": 616}}
   2  {"op": "set", "texture": "a", "fields": {"mipmaps": true}}
   3  {"op": "mark", "texture": "a", "region": {"x": 0, "y": 6, "width": 4, "height": 2}, "data": 263}
   4  {"op": "use", "texture": "a"}
   5  {"op": "lose"}
   6  {"op": "use", "texture": "a"}
   7  {"op": "lose"}
   8  {"op": "use", "texture": "a"}
   9  {"op": "use", "texture": "a"}
  10  {"op": "mark", "texture": "a", "data": [8, 104, 69, 128]}
  11  {"op": "mark", "texture": "a", "region": {"x": 1, "y": 4, "width": 2, "height": 2}, "data": 846}
  12  {"op": "use", "texture": "a"}
  13  {"op": "mark", "texture": "a", "region": {"x": 1, "y": 4, "width": 2, "height": 2}, "data": [8, 104, 69, 128]}
  14  {"op": "use", "texture": "a"}
  texels at step 14
  expected: [8, 104, 69, 128] at level 0 texel (0, 0)
  actual:   [173, 133, 198, 1] (28 of 32 differ)
  replay:   gpuconform replay report/reproducers/my-engine-CACHE-7.json</failure>
    </testcase>
    <testcase classname="my-engine.cache" name="CACHE-8 Sampler state is read at upload" />
    <testcase classname="my-engine.cache" name="CACHE-9 Anisotropy is a request" />
    <testcase classname="my-engine.cache" name="CACHE-10 sRGB is decoded once" />
    <testcase classname="my-engine.cache" name="CACHE-11 A disposed texture is not drawn" />
    <testcase classname="my-engine.cache" name="CACHE-12 Backends are independent">
      <failure message="failed: texels: expected [111, 55, 41, 29] at texel (0, 1), got [121, 72, 205, 28] (1 of 2 differ)">FAILED CACHE-12 Backends are independent (my-engine, on moderngl)
   1  {"op": "create", "texture": "a", "source": {"width": 1, "height": 2, "data": 0}}
   2  {"op": "use", "texture": "a", "reader": 1}
   3  {"op": "mark", "texture": "a", "data": 1}
   4  {"op": "use", "texture": "a"}
   5  {"op": "mark", "texture": "a", "region": {"x": 0, "y": 0, "width": 1, "height": 1}}
   6  {"op": "use", "texture": "a", "reader": 1}
  texels at step 6
  expected: [111, 55, 41, 29] at texel (0, 1)
  actual:   [121, 72, 205, 28] (1 of 2 differ)
  replay:   gpuconform replay report/reproducers/my-engine-CACHE-12.json</failure>
    </testcase>
    <testcase classname="my-engine.cache" name="CACHE-13 Recovery from loss" />
    <testcase classname="my-engine.cache" name="CACHE-14 prepareTexture" />
    <testcase classname="my-engine.frame" name="FRAME-1 Buffers are versioned like textures" />
    <testcase classname="my-engine.frame" name="FRAME-2 A buffer is uploaded once, if it changed" />
    <testcase classname="my-engine.frame" name="FRAME-3 A usage hint causes no upload" />
    <testcase classname="my-engine.frame" name="FRAME-4 Shared data is shared" />
    <testcase classname="my-engine.frame" name="FRAME-4.a A private uniform does not split the shared group" />
    <testcase classname="my-engine.frame" name="FRAME-5 A render target is rendered once" />
    <testcase classname="my-engine.frame" name="FRAME-6 Host sources and atlases">
      <failure message="failed: pictures: expected [33, 217, 48, 255] at picture 0 pixel (3, 0), got [180, 133, 215, 255] (1 of 8 differ)">FAILED FRAME-6 Host sources and atlases (my-engine, on moderngl)
   1  {"op": "scene", "meshes": {"a": {}}, "materials": {"a": {"map": "host"}}}
   2  {"op": "frame"}
   3  {"op": "host", "host": "host"}
   4  {"op": "frame"}
  pictures at step 4
  expected: [33, 217, 48, 255] at picture 0 pixel (3, 0)
  actual:   [180, 133, 215, 255] (1 of 8 differ)
  replay:   gpuconform replay report/reproducers/my-engine-FRAME-6.json</failure>
    </testcase>
    <testcase classname="my-engine.frame" name="FRAME-7 An idle frame uploads nothing" />
  </testsuite>
</testsuites>
