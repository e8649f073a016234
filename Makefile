PYTHON ?= python3
HOST = 127.0.0.1
PORT ?= 8000
JOBS ?= auto
BIN := .venv/bin
CATALOGUE := config/locale/zh_Hans/LC_MESSAGES/django

.PHONY: run test drills setup lint scripts clients bench messages

run: .venv/requirements.installed
	exec $(BIN)/python manage.py serve --host $(HOST) --port $(PORT) $(ARGS)

# One process for each core; an idle one takes tests from the others. JOBS=0 runs them in this process.
test: setup
	$(BIN)/python -m pytest --numprocesses $(JOBS) --maxprocesses 8 --dist worksteal -m "not drill" $(ARGS)

# The slow tests of real servers, workers and browsers.
drills:
	$(MAKE) test ARGS="-m drill $(ARGS)"

setup: .venv/requirements-dev.installed

lint: setup
	$(BIN)/python -m ruff check .
	$(BIN)/python -m ruff format --check .
	$(BIN)/python -m mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run

# Checks the site's scripts against the oldest supported browsers. Needs Node.js 18.18 or later.
scripts: .venv/scripts/installed
	cp tests/scripts/eslint.config.mjs .venv/scripts
	.venv/scripts/node_modules/.bin/eslint --config .venv/scripts/eslint.config.mjs replays/web/static/js

# Generates both API clients and uses them. Needs Node.js 18 or later.
clients: setup .venv/clients/installed
	$(BIN)/python -m pytest tests/clients/generated.py $(ARGS)

bench: setup $(patsubst %.txt,.venv/%.installed,$(wildcard benchmarks/requirements.txt))
	$(BIN)/python -m benchmarks $(ARGS)

# Needs GNU gettext. Run it, translate the new entries of the .po, and run it again.
messages: setup
	$(BIN)/python manage.py makemessages --locale zh_Hans --no-location --no-obsolete --no-wrap \
		--ignore tests --ignore benchmarks --ignore build --ignore data
	msgfmt --check-format --statistics --output-file $(CATALOGUE).mo $(CATALOGUE).po

# pip comes last, so an environment that was left half built is finished on the next run.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.12 ...")'
	$(PYTHON) -m venv .venv

# The generators have an environment of their own, so that their pins never clash with the service's.
.venv/clients/installed: tests/clients/requirements.txt tests/clients/package-lock.json | $(BIN)/pip
	$(BIN)/python -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --disable-pip-version-check --requirement $<
	cp tests/clients/package*.json $(@D) && cd $(@D) && npm ci --no-audit --no-fund --ignore-scripts
	@touch $@

.venv/scripts/installed: tests/scripts/package-lock.json
	mkdir -p $(@D) && cp tests/scripts/package*.json $(@D) && cd $(@D) && npm ci --no-audit --no-fund --ignore-scripts
	@touch $@

.venv/%.installed: %.txt requirements.txt | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --requirement $<
	@mkdir -p $(@D) && touch $@
