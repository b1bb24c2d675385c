# Cairn on PostgreSQL and Redis. The values come from a file named .env: see docs/machines.md.
x-cairn: &cairn
  build: .
  restart: unless-stopped
  init: true
  environment:
    DATABASE_URL: postgres://cairn:${POSTGRES_PASSWORD:?}@postgres/cairn
    REDIS_URL: redis://redis:6379/0
    CAIRN_UPLOAD_STORAGE: /uploads
    CAIRN_SECRET_KEY: ${CAIRN_SECRET_KEY:?}
    CAIRN_ENCRYPTION_SECRET: ${CAIRN_ENCRYPTION_SECRET:?}
    CAIRN_PUSH_SECRET: ${CAIRN_PUSH_SECRET:?}
    CAIRN_PUBLIC_URL: ${CAIRN_PUBLIC_URL:?}
    CAIRN_TIMEZONE: ${CAIRN_TIMEZONE:-UTC}
    CAIRN_FROM_EMAIL: ${CAIRN_FROM_EMAIL:?}
    EMAIL_URL: ${EMAIL_URL:?}
    CAIRN_BACKUP_STORAGE: ${CAIRN_BACKUP_STORAGE:-}
    CAIRN_BACKUP_KEY: ${CAIRN_BACKUP_KEY:-}
  volumes:
    - uploads:/uploads
    - backups:/backups
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_started }

services:
  migrate:
    <<: *cairn
    command: cairn migrate
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }
  web:
    <<: *cairn
    ports:
      - "127.0.0.1:8000:8000"
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/health/')"]
      start_period: 60s
  worker:
    <<: *cairn
    command: celery --app=cairn.celery worker --queues=celery --concurrency=2
  deliveries:
    <<: *cairn
    command: celery --app=cairn.celery worker --queues=deliveries --pool=solo
  bedrooms:
    <<: *cairn
    command: celery --app=cairn.celery worker --queues=bedrooms --pool=threads --concurrency=4
  beat:
    <<: *cairn
    command: celery --app=cairn.celery beat
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: cairn
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=cairn]
      interval: 3s
      retries: 20
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""] # it holds nothing that would be missed

volumes:
  database:
  uploads:
  backups:
