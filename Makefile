ENV ?= $(CURDIR)/.env
export PATH := $(ENV)/bin:$(PATH)
export PKG_CONFIG_PATH := $(ENV)/lib/pkgconfig

.PHONY: all
all: build/build.ninja
	ninja -C build chorus

build/build.ninja:
	CC=$(ENV)/bin/gcc LDFLAGS=-Wl,-rpath,$(ENV)/lib meson setup build
