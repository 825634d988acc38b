#!/bin/sh
# ./fleet copy | build | calibrate | check | start | stop | logs, for the robots in fleet.toml
python=$interpreter
[ -x "$python" ] || python=python3
exec "$python" -m swarmsmith fleet "$(dirname "$0")" "$@"
