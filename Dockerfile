FROM python:3.13.18-slim-trixie AS base
ENV PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_NO_CACHE_DIR=1 PYTHONUNBUFFERED=1

FROM base AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/prosa && /opt/prosa/bin/pip install --constraint constraints.txt ".[postgresql,mysql]"

FROM base
RUN useradd --uid 10001 --no-create-home --home-dir /data prosa \
    && install -d -o prosa -g prosa -m 700 /data
COPY --from=build /opt/prosa /opt/prosa
ENV PATH=/opt/prosa/bin:$PATH PROSA_PLAYBOOKS=/playbooks PROSA_MEDIA_URL=/data/media
USER 10001
WORKDIR /data
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=8s --start-period=120s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/readyz', timeout=5)"]
CMD ["prosa", "serve", "--host", "0.0.0.0"]
