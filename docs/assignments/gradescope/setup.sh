#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the autograder's image. It has not been tried there.
set -euo pipefail

apt-get update
# The usual image's default Java is 11, which lacks methods such as nextInt(1, 7).
apt-get install --yes --no-install-recommends gcc g++ openjdk-17-jdk-headless python3-pip

# The usual image has Python 3.10, and diceshell needs 3.11 or newer. uv downloads one.
python3 -m pip install uv
export UV_PYTHON_INSTALL_DIR=/opt/python  # The student's account cannot read root's home.
python3 -m uv venv --python 3.12 /opt/diceshell
python3 -m uv pip install --python /opt/diceshell /autograder/source/diceshell-*.whl

# A submission runs under this account, since the container may have no sandbox.
adduser --no-create-home --disabled-password --gecos "" student
