# Build from the repository's root: docker build -f deploy/Dockerfile .
FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/kaimu && /opt/kaimu/bin/pip install --no-cache-dir --constraint requirements.lock .

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --home-dir /var/lib/kaimu --create-home kaimu
COPY --from=build /opt/kaimu /opt/kaimu
# Numba keeps compiled code beside its source unless told otherwise, and only root may write there.
ENV PATH=/opt/kaimu/bin:$PATH NUMBA_CACHE_DIR=/var/lib/kaimu/cache PYTHONUNBUFFERED=1
USER 10001
WORKDIR /var/lib/kaimu
ENTRYPOINT ["kaimu"]
CMD ["--help"]
