# One public server: docker-compose.yml with HTTPS, real mail, and SQLite or AWS DynamoDB.
# Paths are relative to docker-compose.yml.

x-prosa: &prosa
  environment: !override
    TEMPORAL_ADDRESS: temporal:7233
    PROSA_TEMPORAL_UI_URL: http://127.0.0.1:8233
    PROSA_REDIS_URL: redis://redis:6379
    PROSA_PLAYBOOKS: /playbooks
    PROSA_PUBLIC_URL: https://${DOMAIN:?Set DOMAIN in .env}
    PROSA_SMTP_URL: ${PROSA_SMTP_URL:?Set PROSA_SMTP_URL in .env}
    PROSA_MAIL_FROM: ${PROSA_MAIL_FROM:?Set PROSA_MAIL_FROM in .env}
    PROSA_STORE_URL: ${PROSA_STORE_URL:-sqlite:///data/prosa.db}
  depends_on: !override
    temporal-namespace: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

services:
  api:
    <<: *prosa
    command: prosa serve --host 0.0.0.0 --processes ${API_PROCESSES:-2}
  worker:
    <<: *prosa
    command: prosa worker --host 0.0.0.0 --port 8000 --processes ${WORKER_PROCESSES:-2}
  mailpit: !reset null
  dynamodb: !reset null

  caddy:
    image: caddy:2.11.7
    restart: unless-stopped
    logging: {driver: local}
    environment:
      DOMAIN: ${DOMAIN}
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes: ["./deploy/Caddyfile:/etc/caddy/Caddyfile:ro", "caddy:/data"]
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "443"]
      interval: 10s
    networks:
      # So that `prosa` commands in a container reach the public address without leaving the machine.
      default: {aliases: ["${DOMAIN}"]}

volumes:
  caddy:
