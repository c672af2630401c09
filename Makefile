# Shortcuts for CMake. Each goal first installs the packages that it lacks: see scripts/packages.txt.
#
#   make          the libraries, the examples and build/troupe, optimised
#   make run      plays the arena
#   make test     runs the tests
#   make test-ports   runs them on other platforms, or with PORTS="arm64 mingw" only on those
#   make bench    runs the benchmarks ROUNDS times, or with ROWS="spawn tick" only those rows
#   make fuzz     fuzzes each reader for SECONDS, or with TARGETS="saves gltf" only those
#   make install  installs under /usr/local, or under PREFIX
#   make package  leaves a source archive, a .deb and a zip for Windows in build/packages
#   make test-package   tests those, FetchContent and add_subdirectory; it builds Troupe afresh
#   make docs     writes the API reference to build/reference.html
#   make clean
#
# BUILD names another build folder, and CMAKE_FLAGS adds options for CMake.

BUILD ?= build
PREFIX ?= /usr/local
ROUNDS ?= 3
SECONDS ?= 300
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
export CMAKE_GENERATOR ?= Ninja

# $(call build,package group,CMake options,target)
define build
@scripts/install-packages build $(1)
@cmake -S . -B "$(BUILD)" -DTROUPE_TESTS=OFF -DTROUPE_BENCH=OFF $(2) $(CMAKE_FLAGS)
@cmake --build "$(BUILD)" --parallel $(JOBS) --target $(3)
endef

.PHONY: all docs run test test-ports bench fuzz install package test-package clean
.NOTPARALLEL:

all:
	$(call build,editor,,all)

run:
	$(call build,,,run_arena)

test:
	$(call build,editor test,-DTROUPE_TESTS=ON,all)
	@ctest --test-dir "$(BUILD)" --parallel $(JOBS) --output-on-failure --no-tests=error --timeout 300

test-ports:
	@JOBS=$(JOBS) scripts/test-ports "$(BUILD)/ports" $(PORTS)

bench:
	@test -d bench/colyseus/node_modules/@colyseus || npm --prefix bench/colyseus ci --ignore-scripts || \
	  echo "The net rows will have no peer: it needs npm."
	$(call build,bench,-DTROUPE_BENCH=ON -DTROUPE_BENCH_ROWS="$(ROWS)" -DTROUPE_BENCH_ROUNDS=$(ROUNDS),run_bench)

FUZZ_OPTIONS = -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=None -DTROUPE_TESTS=ON -DTROUPE_FUZZ=ON \
  -DTROUPE_SANITIZE=address,undefined -DTROUPE_EDITOR_PAGE=OFF \
  -DCMAKE_C_FLAGS="-O1 -gline-tables-only -fsanitize=fuzzer-no-link"
fuzz: override BUILD := $(BUILD)-fuzz
fuzz:
	$(call build,fuzz,$(FUZZ_OPTIONS),fuzzers)
	@tests/fuzz/run "$(BUILD)" $(SECONDS) $(TARGETS)

install: all
	@cmake --install "$(BUILD)" --prefix "$(PREFIX)"

package:
	$(call build,editor package,,all)
	@cpack --config "$(BUILD)/CPackSourceConfig.cmake"
	@cpack --config "$(BUILD)/CPackConfig.cmake"
	@JOBS=$(JOBS) scripts/package-windows "$(BUILD)/ports" "$(BUILD)/packages"

test-package: package
	@scripts/install-packages test ports-mingw
	@CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS) tests/package/from_source_test "$(BUILD)/packages"
	@CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS) tests/package/windows_test "$(BUILD)/packages"

docs:
	$(call build,,,troupe_reference)

clean:
	@if [ -f "$(BUILD)/CMakeCache.txt" ]; then cmake --build "$(BUILD)" --target clean; fi
