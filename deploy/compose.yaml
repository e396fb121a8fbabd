# Needs its secrets in deploy/.env and your settings in deploy/kaimu.env: see docs/cluster.md.
x-kaimu: &kaimu
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  restart: unless-stopped
  init: true
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  tmpfs: [/tmp]
  volumes: ["files:/var/lib/kaimu"]
  stop_grace_period: 30s
  env_file: [kaimu.env]
  environment: &environment
    KAIMU_STORE: postgresql://kaimu:${POSTGRES_PASSWORD:?set it in deploy/.env}@postgres/kaimu
    KAIMU_BROKER: redis://:${REDIS_PASSWORD:?set it in deploy/.env}@redis
    KAIMU_SEARXNG: http://searxng:8080
    KAIMU_LOG_FORMAT: json
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}
    searxng: {condition: service_healthy}
  healthcheck:
    test: [CMD, kaimu, alive]
    interval: 30s
    timeout: 20s
    start_period: 1m

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: kaimu
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    ports: ["127.0.0.1:5432:5432"]
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, because the server that runs while the database is being made listens on its socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=kaimu]
      interval: 5s
      start_period: 1m

  redis:
    image: redis:7.4
    restart: unless-stopped
    # It keeps nothing on disk: all that matters is in the store.
    command:
      - redis-server
      - --save
      - ""
      - --maxmemory-policy
      - noeviction
      - --requirepass
      - ${REDIS_PASSWORD:?set it in deploy/.env}
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in deploy/.env}
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s

  searxng:
    # Not pinned: its engines stop working unless it is kept up to date.
    image: searxng/searxng:latest
    restart: unless-stopped
    environment:
      SEARXNG_SECRET: ${SEARXNG_SECRET:?set it in deploy/.env}
    volumes: ["./searxng.yml:/etc/searxng/settings.yml:ro"]
    healthcheck:
      test: [CMD, wget, --quiet, --spider, "http://127.0.0.1:8080/healthz"]
      interval: 10s
      start_period: 30s

  crawler:
    <<: *kaimu
    command: [worker, --queues, crawl]

  extractor:
    <<: *kaimu
    command: [worker, --queues, extract]

  verifier:
    <<: *kaimu
    command: [worker, --queues, verify]

  scheduler:
    <<: *kaimu
    command: [schedule]

  console:
    <<: *kaimu
    command: [console, --host, 0.0.0.0, --port, "8000"]
    environment:
      <<: *environment
      KAIMU_CONSOLE_PASSWORD: ${CONSOLE_PASSWORD:?set it in deploy/.env}
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/health')"]
      interval: 30s
      start_period: 1m

volumes:
  postgres:
  files:
