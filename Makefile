# Every target sets up what it needs: the virtual environment, the software drivers and the npm packages.
PYTHON ?= python3
BIN := .venv/bin
# The checks start thousands of processes, and each would compile the suite again.
unexport PYTHONDONTWRITEBYTECODE
SOURCES := refmodel conformance backends tests evidence examples tools

.PHONY: nightly certify test quick lint faults causes fault-seeds seeds oldest gl41 mutation drivers engines regressions matrix bench python system node

certify: python system
	$(BIN)/gpuconform certify moderngl wgpu chromium firefox --out build/certify $(ARGS)

test: python system node
	@tools/install-actionlint.sh
	$(BIN)/pytest -n 2 $(ARGS)

QUICK := model judge backends observe generate formats/test_formats.py harness/test_kit.py audit/test_python.py \
	audit/test_reports.py run/test_fail_fast.py run/test_shrink.py project/test_spec.py
quick: python system node
	$(BIN)/pytest -n 2 $(addprefix tests/,$(QUICK)) $(ARGS)

lint: python node
	$(BIN)/ruff check .
	$(BIN)/ruff format --check $(SOURCES)
	$(BIN)/mypy
	$(BIN)/mypy examples/texture.py
	$(BIN)/lint-imports
	npm run --silent lint

faults: python system
	$(BIN)/python -m evidence.faults $(ARGS)

causes: python system
	$(BIN)/python -m evidence.causes $(ARGS)

nightly: faults engines
	$(BIN)/python -m evidence.faults --browser firefox --sample 4
	ALL_DEFECTS=1 $(BIN)/pytest -n 2 tests/evidence/test_engine_defects.py

fault-seeds: python system
	$(BIN)/python -m evidence.faults --seeds 10

seeds: python system
	$(BIN)/python -m evidence.seeds moderngl wgpu chromium

oldest: system
	$(PYTHON) -m venv build/oldest
	build/oldest/bin/pip install --quiet --editable . $$($(PYTHON) tools/lower_bounds.py moderngl wgpu chromium)
	build/oldest/bin/gpuconform certify moderngl wgpu chromium --out build/certify-oldest $(ARGS)

# macOS has OpenGL 4.1, and few later extensions.
gl41: python system
	MESA_GL_VERSION_OVERRIDE=4.1 MESA_GLSL_VERSION_OVERRIDE=410 MESA_EXTENSION_MAX_YEAR=2010 \
		MESA_EXTENSION_OVERRIDE="$(LATER_GL:%=-GL_%)" \
		$(BIN)/gpuconform certify moderngl --gpu software --out build/certify-gl41 $(ARGS)
LATER_GL := ARB_framebuffer_no_attachments ARB_direct_state_access ARB_ES3_compatibility ARB_buffer_storage \
	ARB_shader_storage_buffer_object ARB_copy_image ARB_compute_shader ARB_clear_texture ARB_invalidate_subdata KHR_texture_compression_astc_ldr

mutation: python system
	$(BIN)/pip install --quiet --editable '.[mutation]'
	$(BIN)/python -m evidence.mutation model
	$(BIN)/python -m evidence.mutation backends

drivers: python system
	$(BIN)/python -m evidence.drivers

engines: python system node
	$(BIN)/python -m evidence.engines $(ARGS)

regressions: python system node
	$(BIN)/python -m evidence.regressions $(ARGS)

matrix: engines
	$(BIN)/python -m evidence.engines --firefox
	$(BIN)/python -m evidence.engines.matrix --firefox

bench: python system node
	$(BIN)/python -m evidence.bench $(ARGS)

python: .venv/installed
.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

system:
	@tools/install-drivers.sh

node: node_modules/.package-lock.json
node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund
	touch $@
