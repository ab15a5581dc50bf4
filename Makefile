# A front for Meson. docs/development.md describes each target.
PREFIX ?= $(HOME)/.local
MESON_OPTIONS ?=
SEED ?= 1
SECTIONS ?=
FUZZ_SECONDS ?= 20
FUZZ_SEED ?= 1

# What a target waits for in an environment. One that is a link is its owner's to maintain.
environment = $(shell test -L $1 || echo $1/ready)
WITH_ENV = PATH="$(CURDIR)/.env/bin:$$PATH" PKG_CONFIG_PATH="$(CURDIR)/.env/lib/pkgconfig"
WITH_SANITIZERS = UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1 \
    LSAN_OPTIONS=suppressions=$(CURDIR)/tests/leaks.supp:print_suppressions=0
FILES = find $(wildcard include src tests bench examples python) -name
PYTHON_SOURCE = $(shell $(FILES) '*.py' -not -path 'tests/*')

.PHONY: all test demo sanitize fuzz test-peers test-slurm test-condor bench lint format install clean
all: build/build.ninja
	$(WITH_ENV) ninja -C build chorus libchorus.so

test: build/build.ninja
	$(WITH_ENV) python tests/run.py build

# `report` loads the ordinary library, since Python cannot load a sanitized one.
sanitize: all build-sanitize/build.ninja
	$(WITH_ENV) $(WITH_SANITIZERS) python tests/run.py build-sanitize

fuzz: build-sanitize/build.ninja
	$(WITH_ENV) ninja -C build-sanitize fuzz
	for parser in configuration prior table fit noise envelope; do \
	    $(WITH_SANITIZERS) build-sanitize/fuzz $$parser \
	    $(FUZZ_SECONDS) $(FUZZ_SEED) build-sanitize/fuzz-input tests/fuzz/seeds/$$parser* || exit; done

demo: all
	build/chorus run examples/demo.ini
	build/chorus report out/demo

test-peers: all $(call environment,.env-peers)
	.env-peers/bin/python -m pytest tests/peers

test-slurm test-condor: test-%: all
	tests/schedulers/with_scheduler.sh $* .env/bin/python -m pytest tests/schedulers

bench: all $(call environment,.env-peers)
	$(WITH_ENV) ninja -C build bench_models bench_seobnr_calls
	.env-peers/bin/python bench/run.py --seed $(SEED) $(SECTIONS)

lint: build/build.ninja $(call environment,.env-lint)
	$(FILES) '*.[ch]' | xargs .env-lint/bin/clang-format --dry-run --Werror
	.env-lint/bin/ruff format --check
	.env-lint/bin/ruff check
	$(if $(PYTHON_SOURCE),.env-lint/bin/mypy $(PYTHON_SOURCE))
	$(WITH_ENV) ninja -C build build.ninja
	$(FILES) '*.c' | xargs -P $$(nproc) -n 4 .env-lint/bin/clang-tidy --quiet -p build \
	    --extra-arg=-isystem$(CURDIR)/.env/include

format: $(call environment,.env-lint)
	$(FILES) '*.[ch]' | xargs .env-lint/bin/clang-format -i
	.env-lint/bin/ruff format

install: build/build.ninja
	$(WITH_ENV) meson configure build --prefix $(abspath $(PREFIX)) --libdir lib
	$(WITH_ENV) meson install -C build

clean:
	rm -rf build build-sanitize

build-sanitize/build.ninja: VARIANT = -Db_sanitize=address,undefined -Db_lundef=false -Doptimization=2
build/build.ninja build-sanitize/build.ninja: $(call environment,.env)
	rm -rf $(@D)
	$(WITH_ENV) CC="$(CURDIR)/.env/bin/gcc" LDFLAGS="-Wl,-rpath,$(CURDIR)/.env/lib" \
	    meson setup $(@D) $(VARIANT) $(MESON_OPTIONS)

.env/ready: environment.yml
	environments/create.sh $(@D) $^

.env-lint/ready: environments/lint.yml
	environments/create.sh $(@D) $^

.env-peers/ready: environments/peers.yml environments/peers.txt
	environments/create.sh $(@D) $^
