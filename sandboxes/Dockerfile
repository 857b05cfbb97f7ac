# Built by image.py, which puts wheels/ and guest/ beside this file.
ARG BASE_IMAGE=python:3.11-slim
FROM ${BASE_IMAGE}

# Agents reach for ps and pkill. Nothing of the sandbox's own needs them, so an engine with no
# network builds without.
RUN command -v pkill \
    || (apt-get update -qq -o Acquire::Retries=0 && apt-get install -y -qq --no-install-recommends procps) \
    || echo "Building without ps and pkill."; \
    rm -rf /var/lib/apt/lists/*

RUN useradd --uid 1001 --user-group --home-dir /workspace --shell /bin/bash agent \
    && install -d -o agent -g agent /workspace \
    && mkdir /task \
    && echo 'PATH="/opt/venv/bin:$PATH"' > /etc/profile.d/venv.sh \
    && python3 -m venv /opt/venv

COPY wheels /tmp/wheels
RUN /opt/venv/bin/pip install --no-index --no-deps --no-cache-dir --progress-bar off /tmp/wheels/*.whl \
    && /opt/venv/bin/pip uninstall --yes --quiet pip \
    && rm -r /tmp/wheels

COPY guest /tmp/guest
RUN target="$(echo /opt/venv/lib/python*/site-packages)/_sandbox" \
    && mv /tmp/guest "$target" \
    && chmod -R a+rX "$target" \
    && /opt/venv/bin/python -m compileall -q "$target"

ENV PATH=/opt/venv/bin:$PATH
USER 1001:1001
WORKDIR /workspace
ENTRYPOINT []
