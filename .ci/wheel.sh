# Installs the wheel into a new environment in the given directory, and uses it from there as a user would.

check_wheel() (
    local checkout=$PWD port
    .venv/bin/python -m build --outdir "$1/dist" >"$1/build.log" 2>&1 || { cat "$1/build.log"; exit 1; }
    cd "$1"
    python3 -m venv installed
    # Without the pins: a user gets the newest releases that pyproject.toml allows.
    installed/bin/pip install --quiet --disable-pip-version-check dist/*.whl

    # Every template, static file and compiled catalogue of the checkout must have come along.
    (cd "$checkout" && find config games replays -type f ! -name '*.pyc' ! -name '*.po') | while read -r file; do
        compgen -G "installed/lib/*/site-packages/$file" >/dev/null || { echo "The wheel lacks $file"; exit 1; }
    done

    export ZONGYANG_DATA_DIR=$1/installed-data
    installed/bin/zongyang verify - <<<'{"players": ["A", "B", "C", "D"], "hands": [{"exhausted": true}]}' >/dev/null

    installed/bin/zongyang createclub riverside >/dev/null
    installed/bin/zongyang importgames riverside "$checkout/tests/replays/imports/sheets/cases/merged.ods" >/dev/null

    port=$(free_port)
    installed/bin/zongyang serve --port "$port" --no-demo &
    server=$!
    trap 'kill "$server" && wait "$server"' EXIT
    fetch() { curl --silent --show-error --location --header 'Accept-Language: zh' "${@:2}" "http://127.0.0.1:$port$1"; }
    fetch /healthz --fail --retry 30 --retry-delay 1 --retry-connrefused --no-show-error >/dev/null
    fetch / --fail | grep 枞阳 >/dev/null
    fetch /static/drf_spectacular_sidecar/swagger-ui-dist/swagger-ui.css --fail >/dev/null
    fetch /api/v1/me/ | grep 请先登录 >/dev/null
)
