# Build from the repository's root: docker build -f deploy/Dockerfile .
FROM debian:12-slim

# Bots run on the system's languages. `arena doctor` names the packages of the others.
ARG LANGUAGE_PACKAGES=python3-numpy
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        bubblewrap ca-certificates libseccomp2 python3 python3-venv redis-server tini \
        $LANGUAGE_PACKAGES \
    && rm -rf /var/lib/apt/lists/*

COPY . /usr/src/arena
# "[openspiel]" adds OpenSpiel's games.
ARG EXTRAS=
RUN python3 -m venv /opt/arena \
    && /opt/arena/bin/pip install --no-cache-dir -c /usr/src/arena/constraints.txt \
        "/usr/src/arena$EXTRAS" \
    && useradd --system --home-dir /var/lib/arena arena \
    && install -d -m 700 -o arena -g arena /var/lib/arena

USER arena
WORKDIR /var/lib/arena
ENV ARENA_DATA=/var/lib/arena PATH=/opt/arena/bin:$PATH
EXPOSE 8000
ENTRYPOINT ["tini", "--", "arena"]
CMD ["serve", "--host", "0.0.0.0"]
