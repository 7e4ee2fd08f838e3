#!/bin/bash
# Installs what the task's folder and the repository declare, and goes on past any failure.
for folder in "$PWD" "$1"; do
    if [ -f "$folder/requirements.txt" ]; then
        pip install --quiet --requirement "$folder/requirements.txt"
    fi
    [ "$PWD" != "$1" ] || break
done
if [ -f "$1/pyproject.toml" ] || [ -f "$1/setup.py" ]; then
    pip install --quiet "$1"
fi
