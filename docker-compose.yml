# A lab's server. docs/server.md says what to put in .env.

x-npcoder: &npcoder
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    NPCODER_URL: ${NPCODER_URL:?set it in .env to the address that people will type}
    NPCODER_SECRET_KEY: ${NPCODER_SECRET_KEY:?set it in .env to 50 or more random characters}
    NPCODER_TIME_ZONE: ${NPCODER_TIME_ZONE:-UTC}
    # The port is published on loopback alone, so whatever reaches it is this machine's proxy.
    NPCODER_TRUSTED_PROXY: "*"
    DATABASE_URL: postgres://npcoder@db:5432/npcoder
    # Apart from the URL, in which it would need escaping.
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env to a random password}
    REDIS_URL: redis://redis:6379/0

services:
  web:
    <<: *npcoder
    command: ["npcoder", "serve", "--host", "0.0.0.0", "--port", "8000", "--no-worker"]
    ports: ["127.0.0.1:${NPCODER_PORT:-8000}:8000"]
    volumes: ["web:/data"]
    depends_on:
      db: {condition: service_healthy}
      redis: {condition: service_healthy}
    healthcheck:
      test: ["CMD", "python", "-c", "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      timeout: 5s
      start_period: 5m  # it migrates the database first

  worker:
    <<: *npcoder
    command: ["npcoder", "worker"]
    depends_on:
      web: {condition: service_healthy}
    healthcheck:
      test: ["CMD-SHELL", "find \"$$NPCODER_HOME/worker.alive\" -mmin -1 | grep -q ."]
      interval: 30s
      timeout: 5s
      start_period: 1m

  db:
    image: postgres:15
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: npcoder
      POSTGRES_DB: npcoder
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env to a random password}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, because the server that the image starts for its set-up listens on a socket file only.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--port", "5432", "--username", "npcoder"]
      interval: 5s
      timeout: 5s
      retries: 24

  redis:
    image: redis:7.2
    restart: unless-stopped
    # Nothing to keep: a message only points at a job in the database.
    command: ["redis-server", "--save", "", "--appendonly", "no"]
    healthcheck:
      test: ["CMD", "redis-cli", "-p", "6379", "ping"]
      interval: 5s
      timeout: 5s

volumes:
  database:
  web:
