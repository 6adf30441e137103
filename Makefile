# A front for CMake. Each target first installs what it lacks, and says so.
PYTHON := .venv/bin/python
# The libraries are position-independent from the start, so the Python module needs no second build.
CONFIGURE := cmake --preset default -DSPRAT_WITH_PIC=ON
ADD_MODULE := $(CONFIGURE) -DSPRAT_BUILD_PYTHON=ON -DPython_EXECUTABLE="$(CURDIR)/$(PYTHON)"
DIGITS := examples/digits

.PHONY: all demo test test-targets windows test-windows bench lint docs dist clean

all:
	@scripts/setup build
	@test -f build/build.ninja || $(CONFIGURE) -DSPRAT_UNITY=ON
	@cmake --build --preset default --target sprat

demo: all
	@scripts/setup arm
	@$(DIGITS)/demo build/sprat

test: all
	@scripts/setup arm riscv xtensa aarch64 test python
	@$(ADD_MODULE)
	cmake --build --preset default
	ctest --preset default -j 2
	$(PYTHON) -m pytest -q -n 2
	@test -f build/sanitize/build.ninja || cmake --preset sanitize
	cmake --build --preset sanitize
	ctest --preset sanitize -j 2
	ASAN_OPTIONS=detect_leaks=0 SPRAT=build/sanitize/sprat \
	  $(PYTHON) -m pytest -q -n 2 --models 1 tests/differential tests/cli/test_convert.py

# The differential tests for other targets and for Windows. All of tests/differential takes about
# five minutes for each.
TESTS := tests/differential/test_layers.py tests/differential/test_layer_edges.py
test-targets: all
	@scripts/setup riscv xtensa aarch64 python
	$(PYTHON) -m pytest -q -n 2 --models 1 --target rv32imc $(TESTS)
	$(PYTHON) -m pytest -q -n 2 --models 1 --target xtensa $(TESTS)
	$(PYTHON) -m pytest -q -n 2 --models 1 --target aarch64 --interpreter $(TESTS) \
	  tests/differential/test_shared_cases.py

windows:
	@scripts/setup build windows
	@test -f build/windows/build.ninja || cmake --preset windows
	cmake --build --preset windows

test-windows: all windows
	@scripts/setup wine arm test python
	tests/windows/run -q -n 2 --models 1 tests/windows tests/cli tests/released $(TESTS) \
	  tests/differential/test_shared_cases.py tests/firmware/test_on_a_board.py

bench: all
	@scripts/setup arm riscv aarch64 python
	@cmake --build --preset default --target host_timer
	$(PYTHON) -m bench $(BENCH_ARGS)

lint: all
	@scripts/setup lint windows python
	@$(ADD_MODULE) -B build/tidy -DSPRAT_UNITY=ON
	scripts/lint

# The pages that are generated from the code.
docs: all
	build/sprat operators > docs/operators.md

dist: all windows
	@scripts/setup python
	scripts/dist

clean:
	rm -rf build .venv
